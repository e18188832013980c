#include "engine/table/records.hpp"

#include "engine/error.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>

namespace hunch {

namespace {

constexpr std::string_view no_break_space = "\u00a0";

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space))) {
        text.remove_prefix(is_blank(text.front()) ? 1 : no_break_space.size());
    }
    while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space))) {
        text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
    }
    return text;
}

} // namespace

std::string Cell::text() const {
    return quoted ? boost::replace_all_copy(std::string(raw), "\"\"", "\"") : std::string(raw);
}

std::string_view Records::rest_of_line() const {
    // In pieces, as a file has only one kind of line end, and a search for the other would run to its end.
    constexpr std::size_t piece = 1024;
    for (std::size_t at = next_.offset; at < text_.size(); at += piece) {
        const auto part = text_.substr(at, piece);
        if (const auto end = std::min(part.find('\n'), part.find('\r')); end != std::string_view::npos) {
            return text_.substr(next_.offset, at + end - next_.offset);
        }
    }
    return text_.substr(next_.offset);
}

bool Records::at_line_end() const {
    return next_.offset == text_.size() || text_[next_.offset] == '\n' || text_[next_.offset] == '\r';
}

bool Records::is_separator(char letter) const { return separator_ == ' ' ? is_blank(letter) : letter == separator_; }

void Records::pass_blanks() {
    while (!at_line_end() && is_blank(text_[next_.offset]) && (separator_ != '\t' || text_[next_.offset] == ' ')) {
        ++next_.offset;
    }
}

void Records::pass_line_end() {
    next_.offset = std::min(text_.size(), next_.offset + (text_.substr(next_.offset).starts_with("\r\n") ? 2 : 1));
    ++next_.line;
}

Cell Records::quoted_cell() {
    const std::size_t first = ++next_.offset;
    while (!text_.substr(next_.offset).starts_with('"') || text_.substr(next_.offset).starts_with("\"\"")) {
        if (next_.offset == text_.size()) {
            fail("a quote opens here and is never closed");
        }
        if (at_line_end()) {
            pass_line_end();
        } else {
            next_.offset += text_[next_.offset] == '"' ? 2 : 1;
        }
    }
    const Cell cell{.raw = trimmed(text_.substr(first, next_.offset++ - first)), .quoted = true};
    if (separator_ != ' ') {
        pass_blanks();
    }
    if (!at_line_end() && !is_separator(text_[next_.offset])) {
        fail("text follows the closing quote of a cell; a quote inside a cell must be doubled");
    }
    return cell;
}

Cell Records::plain_cell() {
    const std::size_t first = next_.offset;
    while (!at_line_end() && !is_separator(text_[next_.offset])) {
        ++next_.offset;
    }
    return {.raw = trimmed(text_.substr(first, next_.offset - first))};
}

bool Records::read(std::vector<Cell>& cells) {
    while (next_.offset < text_.size()) {
        place_ = next_;
        cells.clear();
        for (bool more = true; more; next_.offset += more ? 1 : 0) {
            pass_blanks();
            if (!at_line_end()) {
                cells.push_back(text_[next_.offset] == '"' ? quoted_cell() : plain_cell());
            } else if (separator_ != ' ') {
                cells.emplace_back();
            }
            more = !at_line_end();
        }
        pass_line_end();
        if (std::ranges::any_of(cells, [](const Cell& cell) { return !cell.raw.empty(); })) {
            return true;
        }
    }
    return false;
}

bool Records::skip() {
    const auto line = rest_of_line();
    if (line.find('"') != std::string_view::npos || line.find_first_of("0123456789") == std::string_view::npos) {
        std::vector<Cell> cells;
        return read(cells);
    }
    place_ = next_;
    next_.offset += line.size();
    pass_line_end();
    return true;
}

} // namespace hunch
