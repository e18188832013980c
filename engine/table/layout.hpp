#pragma once

#include "engine/table/table.hpp"

namespace hunch {

/// How a table lies in its file.
struct Layout {
    char separator = ',';
    std::vector<std::string> header; // empty if there is none
    std::size_t width = 0;
    std::size_t first_line = 0; // the one that gave the width
    Records::Place body;
    std::vector<std::size_t> chosen; // counting from 0
};

/// Finds the separator and the header from the first lines of the file `name`, and passes over titles.
Layout find_layout(const std::string& name, std::string_view text, std::span<const ColumnRange> columns,
                   const Dialect& dialect);

/// Throws Error unless `text`, from this line of the file `name`, is UTF-8.
void require_utf8(const std::string& name, std::size_t line, std::string_view text);

} // namespace hunch
