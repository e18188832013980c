#include "engine/table/layout.hpp"

#include "engine/error.hpp"
#include "engine/table/numbers.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace hunch {

namespace {

constexpr std::size_t sampled_records = 50;
/// A comma may be a decimal mark and a blank may be part of a cell, so the others go first.
constexpr std::string_view separators = "\t;|, ";

struct Record {
    std::vector<Cell> cells;
    Records::Place place, end;

    [[nodiscard]] std::size_t used_width() const {
        return cells.rend() - std::ranges::find_if(cells | std::views::reverse, is_filled);
    }
    [[nodiscard]] auto filled() const { return std::ranges::count_if(cells, is_filled); }
    [[nodiscard]] auto numbers() const {
        return std::ranges::count_if(
            cells, [](const Cell& cell) { return parse_number(cell.raw, '.') || parse_number(cell.raw, ','); });
    }
    static bool is_filled(const Cell& cell) { return !cell.raw.empty(); }
};

struct Sample {
    char separator = ',';
    std::vector<Record> records;

    /// The commonest, and of those the latest.
    [[nodiscard]] std::size_t usual_width() const {
        std::map<std::size_t, int> counts;
        std::size_t usual = 0;
        for (const Record& record : records) {
            const int count = ++counts[record.used_width()];
            usual = count >= counts[usual] ? record.used_width() : usual;
        }
        return usual;
    }
};

Sample sample_of(std::string_view text, char separator) {
    Sample sample{.separator = separator, .records = {}};
    constexpr std::string_view byte_order_mark = "\ufeff";
    Records records(text, separator, {.offset = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0});
    try {
        for (std::vector<Cell> cells; sample.records.size() < sampled_records && records.read(cells);) {
            if (separator == ' ' && cells.size() > 1 && cells[0].raw == "#" && cells[1].raw.front() > '9') {
                cells.erase(cells.begin()); // NumPy writes its header as a comment
            }
            sample.records.push_back({.cells = cells, .place = records.place(), .end = records.end()});
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): if this is the separator, reading the rows reports it
    }
    return sample;
}

/// Headers match whatever their case, spaces and punctuation between words.
std::string key_of(std::string_view name) {
    std::u32string key;
    for (const char32_t letter : boost::locale::conv::utf_to_utf<char32_t>(name.data(), name.data() + name.size())) {
        const auto within = [&](char32_t first, char32_t last) { return letter >= first && letter <= last; };
        const bool capital = within(U'A', U'Z') || within(U'À', U'Þ') || within(U'Α', U'Ω') || within(U'А', U'Я');
        if (std::u32string_view(U" \t\r\n\u00a0_-#").find(letter) == std::u32string_view::npos) {
            key += capital ? letter + 32 : letter;
        }
    }
    return boost::locale::conv::utf_to_utf<char>(key);
}

using Positions = std::multimap<std::string, std::size_t>;

template <class Names>
Positions positions_in(const Names& header) {
    Positions positions;
    for (const auto& column : header) {
        positions.emplace(key_of(column), positions.size());
    }
    return positions;
}

void take_header(Layout& layout, const Record& header) {
    for (const Cell& cell : std::span(header.cells).first(header.used_width())) {
        layout.header.push_back(cell.text());
    }
    layout.width = layout.header.size();
    layout.first_line = header.place.line;
    layout.body = header.end;
}

const Sample& likeliest(const std::vector<Sample>& samples) {
    const auto found = std::ranges::find_if(samples, [](const Sample& sample) { return sample.usual_width() > 1; });
    return found == samples.end() ? samples.front() : *found;
}

/// The header is the first line that has all the names.
Layout layout_by_names(const std::string& name, const std::vector<Sample>& samples,
                       const std::vector<std::string>& wanted) {
    const Record* nearest = nullptr;
    std::vector<std::string> missing = wanted;
    std::vector<const Sample*> order{&likeliest(samples)};
    for (const Sample& sample : samples) {
        order.push_back(&sample);
    }
    for (const Sample* sample : order) {
        for (const Record& record : sample->records) {
            const auto positions = positions_in(record.cells | std::views::transform(&Cell::text));
            auto absent = wanted;
            std::erase_if(absent, [&](const std::string& column) { return positions.contains(key_of(column)); });
            // Split at blanks, a title might have the names among its words.
            const bool is_title = record.used_width() != sample->usual_width() &&
                                  (sample->separator == ' ' || (record.filled() == 1 && sample == order.front()));
            if (absent.empty() && !is_title) {
                Layout layout;
                layout.separator = sample->separator;
                take_header(layout, record);
                return layout;
            }
            if (!is_title && (nearest == nullptr || absent.size() < missing.size())) {
                nearest = &record;
                missing = absent;
            }
        }
    }
    if (nearest == nullptr) {
        fail("{}: no line near the top is a header with the columns {}", name, fmt::join(wanted, ", "));
    }
    const auto names = fmt::to_string(fmt::join(nearest->cells | std::views::transform(&Cell::raw), ", "));
    require_utf8(name, nearest->place.line, names);
    fail("{}:{}: there is no column {}; this line has {:.300}", name, nearest->place.line, fmt::join(missing, ", "),
         names);
}

bool counts_from(std::size_t start, const Record& record) {
    const std::size_t skipped = record.cells.front().raw.empty() ? 1 : 0;
    return record.used_width() > 1 && std::ranges::all_of(std::views::iota(skipped, record.used_width()), [&](auto at) {
               return record.cells[at].raw == std::to_string(start + at - skipped);
           });
}

bool has_fractions(const Record& record) {
    return std::ranges::any_of(record.cells,
                               [](const Cell& cell) { return cell.raw.find_first_of(".,") != std::string_view::npos; });
}

/// The table starts after the titles, and its first line is a header if it has no numbers.
Layout layout_by_content(const std::string& name, const Sample& sample, const Dialect& dialect) {
    const auto has_header = dialect.header;
    const std::size_t width = sample.usual_width();
    const auto is_title = [&](const Record& record) {
        const bool is_comment = record.cells.front().raw.starts_with('#') && record.used_width() != width;
        return is_comment || (record.used_width() != width && record.numbers() * 2 <= record.filled());
    };
    auto first = std::ranges::find_if_not(sample.records, is_title);
    // In a table of one column, or by chance, a title is as wide as the header under it.
    if (sample.records.end() - first > 2 && first[0].numbers() == 0 && first[1].numbers() == 0 &&
        first[2].numbers() == first[2].filled() && first[0].filled() == 1 && !has_header) {
        ++first;
    }
    if (first != sample.records.begin() && sample.separator == ',' && width == 2 && first->numbers() == 2 &&
        first[-1].cells.size() == 1 && dialect.separator == 0 && dialect.decimal == 0) {
        fail("{}:{}: this may be two numbers or one with a decimal comma; give the option separator(',') or "
             "decimal(',')",
             name, first->place.line);
    }
    // What looked like a title over bare numbers is rather a header that does not fit them, which is an error.
    if (first != sample.records.begin() && first->numbers() > 0 && first[-1].filled() > 1 && first[-1].numbers() == 0 &&
        !first[-1].cells.front().raw.starts_with('#') && has_header.value_or(true)) {
        --first;
    }
    // pandas names columns 0, 1, 2, ... unless it is told otherwise, and people name them 1, 2, 3, ...
    const bool may_be_names =
        counts_from(0, *first) || (counts_from(1, *first) && std::any_of(first, sample.records.end(), has_fractions));
    const bool has_row_names = first->cells.front().raw.empty();
    const bool is_all_text =
        first + 1 != sample.records.end() && std::ranges::none_of(first, sample.records.end(), &Record::numbers);
    if (!has_header && ((may_be_names && !has_row_names) || is_all_text)) {
        fail("{}:{}: this may be the header or the first row; give the option header(true) or header(false)", name,
             first->place.line);
    }
    Layout layout;
    layout.separator = sample.separator;
    if (has_header.value_or(may_be_names || first->numbers() == 0)) {
        take_header(layout, *first);
    } else {
        layout.width = first->used_width() == width ? width : first->cells.size();
        layout.first_line = first->place.line;
        layout.body = first->place;
    }
    return layout;
}

void choose(Layout& layout, const std::string& name, std::span<const ColumnRange> columns) {
    const auto positions = positions_in(layout.header);
    const auto position = [&](const Column& column) {
        if (const auto* number = std::get_if<std::size_t>(&column)) {
            if (*number == 0 || *number > layout.width) {
                fail("{}:{}: there is no column {}, as the table has {}", name, layout.first_line, *number,
                     layout.width);
            }
            return *number - 1;
        }
        const auto& wanted = std::get<std::string>(column);
        const auto key = key_of(wanted);
        if (positions.count(key) == 1) {
            return positions.find(key)->second;
        }
        if (std::ranges::count(layout.header, wanted) != 1) {
            fail("{}:{}: several columns are named {}; choose one by its position", name, layout.first_line, wanted);
        }
        return static_cast<std::size_t>(std::ranges::find(layout.header, wanted) - layout.header.begin());
    };
    for (const auto& [from, to] : columns) {
        const std::size_t first = position(from), last = position(to);
        if (last < first) {
            fail("{}:{}: a range of columns runs backwards, from {} to {}", name, layout.first_line, first + 1,
                 last + 1);
        }
        std::ranges::copy(std::views::iota(first, last + 1), std::back_inserter(layout.chosen));
    }
    if (columns.empty()) {
        const std::size_t first = !layout.header.empty() && layout.header.front().empty() ? 1 : 0;
        std::ranges::copy(std::views::iota(first, layout.width), std::back_inserter(layout.chosen));
    }
}

} // namespace

void require_utf8(const std::string& name, std::size_t line, std::string_view text) {
    try {
        boost::locale::conv::utf_to_utf<char32_t>(text.data(), text.data() + text.size(), boost::locale::conv::stop);
        if (text.find('\0') == std::string_view::npos) {
            return;
        }
    } catch (const boost::locale::conv::conversion_error&) { // NOLINT(bugprone-empty-catch): reported below
    }
    fail("{}:{}: this is not UTF-8 text; save the file as CSV in UTF-8", name, line);
}

Layout find_layout(const std::string& name, std::string_view text, std::span<const ColumnRange> columns,
                   const Dialect& dialect) {
    if (const auto start = text.substr(0, 1024); start.find('\0') != std::string_view::npos) {
        require_utf8(name, 1, start);
    }
    std::vector<Sample> samples;
    for (const char separator : dialect.separator == 0 ? separators : std::string_view(&dialect.separator, 1)) {
        if (separator != dialect.decimal || dialect.separator != 0) {
            samples.push_back(sample_of(text, separator));
        }
    }
    std::erase_if(samples, [](const Sample& sample) { return sample.records.empty(); });
    if (samples.empty()) {
        fail("{}: there are no rows: the file is empty, or its first line has a stray quote", name);
    }
    std::vector<std::string> wanted;
    for (const auto& [from, to] : columns) {
        for (const Column& column : {from, to}) {
            const auto* text_name = std::get_if<std::string>(&column);
            if (text_name != nullptr && (wanted.empty() || wanted.back() != *text_name)) {
                wanted.push_back(*text_name);
            }
        }
    }
    Layout layout =
        wanted.empty() ? layout_by_content(name, likeliest(samples), dialect) : layout_by_names(name, samples, wanted);
    choose(layout, name, columns);
    return layout;
}

} // namespace hunch
