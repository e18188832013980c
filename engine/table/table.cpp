#include "engine/table/table.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"
#include "engine/table/layout.hpp"
#include "engine/table/numbers.hpp"

#include <algorithm>
#include <fstream>

namespace hunch {

namespace {

constexpr std::uintmax_t largest_file = std::uintmax_t{16} << 30U;

std::string content_of(const std::filesystem::path& path) {
    std::error_code problem;
    const auto size = file_size(path, problem);
    std::ifstream file(path, std::ios::binary);
    if (problem || !file) {
        fail("{}: {}", path.string(), problem ? problem.message() : std::generic_category().message(errno));
    }
    if (size > largest_file) {
        fail("{}: too large: the limit for a text table is 16 GiB; save it as a NumPy file", path.string());
    }
    constexpr std::uintmax_t chunk = 1U << 24U;
    std::string text;
    text.reserve(size);
    while (text.size() < size) {
        check_interrupt();
        const std::size_t at = text.size();
        text.resize(std::min(size, at + chunk));
        if (!file.read(&text[at], static_cast<std::streamsize>(text.size() - at))) {
            fail("{}: can't read the file", path.string());
        }
    }
    return text;
}

} // namespace

Table::Table(const std::filesystem::path& file, std::span<const ColumnRange> columns, Dialect dialect)
    : name_(file.string()), text_(content_of(file)), dialect_(dialect) {
    Layout layout = find_layout(name_, text_, columns, dialect);
    dialect_.separator = layout.separator;
    header_ = std::move(layout.header);
    width_ = layout.width;
    first_line_ = layout.first_line;
    chosen_ = std::move(layout.chosen);
    index_rows(layout.body);
    if (dialect_.decimal == 0) {
        find_decimal_mark();
    }
}

void Table::index_rows(Records::Place start) {
    // Files that were joined repeat their header.
    const auto is_header = [&](Records::Place place) {
        std::vector<Cell> cells;
        return !header_.empty() &&
               text_.substr(place.offset, header_[0].size() + 8).find(header_[0]) != std::string::npos &&
               !parse_number(header_.back(), '.') && Records(text_, dialect_.separator, place).read(cells) &&
               std::ranges::equal(cells, header_, {}, &Cell::text);
    };
    Records records(text_, dialect_.separator, start);
    InterruptTimer timer;
    try {
        while (records.skip()) {
            timer.tick();
            if (!is_header(records.place())) {
                rows_.push_back(records.place());
            }
        }
    } catch (const Error& error) {
        fail("{}:{}: {}", name_, records.place().line, error.what());
    }
    if (rows_.empty()) {
        fail("{}: there are no rows under the header on line {}", name_, first_line_);
    }
}

/// The first cell that is a number in only one reading decides. If none does, the mark stays open.
void Table::find_decimal_mark() {
    for (std::size_t index = 0; index < rows(); ++index) {
        check_interrupt();
        for (const Cell& cell : row(index)) {
            if (cell.raw.find_first_of(".,") == std::string_view::npos) {
                continue;
            }
            const bool point = parse_number(cell.raw, '.').has_value(), comma = parse_number(cell.raw, ',').has_value();
            if (point != comma) {
                dialect_.decimal = point ? '.' : ',';
                return;
            }
        }
    }
}

std::vector<Cell> Table::row(std::size_t index) const {
    std::vector<Cell> cells;
    cells.reserve(width_);
    Records(text_, dialect_.separator, rows_[index]).read(cells);
    while (cells.size() > width_ && cells.back().raw.empty()) {
        cells.pop_back();
    }
    if (cells.size() != width_) {
        fail("{}:{}: this row has {} cell{}, and line {} has {}{}", name_, line(index), cells.size(),
             cells.size() == 1 ? "" : "s", first_line_, width_,
             cells.size() > width_ && dialect_.separator == ',' ? "; a cell with a comma in it needs quotes" : "");
    }
    std::vector<Cell> chosen(chosen_.size());
    std::ranges::transform(chosen_, chosen.begin(), [&](std::size_t position) { return cells[position]; });
    return chosen;
}

std::optional<double> Table::find_number(const Cell& cell, std::size_t row, std::size_t column) const {
    const char mark = dialect_.decimal == ',' ? ',' : '.';
    const auto value = parse_number(cell.raw, mark);
    if (value && dialect_.decimal != 0) {
        return value;
    }
    const auto other = parse_number(cell.raw, mark == '.' ? ',' : '.');
    if (!value && other) {
        refuse(row, column, fmt::format("{} is no number in a file whose decimal mark is '{}'", cell.raw, mark));
    }
    // Spreadsheets choose semicolons where the decimal mark is a comma. Elsewhere 1.234 is what it seems.
    if (value != other && (dialect_.separator == ';' || cell.raw.find(',') != std::string_view::npos)) {
        refuse(
            row, column,
            fmt::format("{} may have decimals or thousands; give the option decimal('.') or decimal(',')", cell.raw));
    }
    return value;
}

double Table::number(const Cell& cell, std::size_t row, std::size_t column) const {
    if (const auto value = find_number(cell, row, column)) {
        return *value;
    }
    refuse(row, column,
           cell.raw.empty() ? "the cell is empty" : fmt::format("\"{:.100}\" is not a finite number", text(cell, row)));
}

std::string Table::text(const Cell& cell, std::size_t row) const {
    require_utf8(name_, line(row), cell.raw);
    return cell.text();
}

void Table::refuse(std::size_t row, std::size_t column, std::string_view problem) const {
    const std::size_t position = chosen_[column];
    if (header_.empty() || header_[position].empty()) {
        fail("{}:{}: column {}: {}", name_, line(row), position + 1, problem);
    }
    require_utf8(name_, first_line_, header_[position]);
    fail("{}:{}: column {}: {}", name_, line(row), header_[position], problem);
}

} // namespace hunch
