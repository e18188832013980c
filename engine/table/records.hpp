#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace hunch {

/// A cell without its quotes and the blanks around it. A quote inside it is still doubled.
struct Cell {
    std::string_view raw;
    bool quoted = false;

    [[nodiscard]] std::string text() const;
};

/// Splits delimited text as RFC 4180 does, with any kind of line end. The separator ' ' stands for any run of blanks.
class Records {
public:
    struct Place {
        std::size_t offset = 0;
        std::size_t line = 1;
    };

    Records(std::string_view text, char separator, Place start) : text_(text), separator_(separator), next_(start) {}

    /// Moves to the next record that has something in a cell. Throws Error, without a place, for a stray quote.
    bool read(std::vector<Cell>& cells);
    /// The same, for a caller that does not need the cells.
    bool skip();

    /// Where the present record starts.
    [[nodiscard]] Place place() const { return place_; }
    /// Where the one after it starts.
    [[nodiscard]] Place end() const { return next_; }

private:
    [[nodiscard]] std::string_view rest_of_line() const;
    [[nodiscard]] bool at_line_end() const;
    [[nodiscard]] bool is_separator(char letter) const;
    void pass_blanks();
    void pass_line_end();
    Cell quoted_cell();
    Cell plain_cell();

    std::string_view text_;
    char separator_;
    Place place_, next_;
};

} // namespace hunch
