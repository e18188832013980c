#pragma once

#include "engine/table/records.hpp"

#include <filesystem>
#include <optional>
#include <span>
#include <variant>

namespace hunch {

/// A header's name, or a position that counts from 1.
using Column = std::variant<std::string, std::size_t>;
/// The columns from one to another, which may be the same.
using ColumnRange = std::pair<Column, Column>;

/// What is left open here is taken from the file.
struct Dialect {
    char separator = 0;
    char decimal = 0;
    std::optional<bool> header = {};
};

/// Chosen columns of a text table, as programs and spreadsheets save it. Every error names the file and the line.
/// Threads may read rows at once.
class Table {
public:
    /// Without `columns` it has them all, but for a first one of row names, which has an empty header.
    Table(const std::filesystem::path& file, std::span<const ColumnRange> columns, Dialect dialect);

    [[nodiscard]] std::size_t rows() const { return rows_.size(); }
    [[nodiscard]] std::size_t columns() const { return chosen_.size(); }
    /// A cell for each chosen column.
    [[nodiscard]] std::vector<Cell> row(std::size_t index) const;
    [[nodiscard]] std::size_t line(std::size_t row) const { return rows_[row].line; }

    /// Empty for a cell that is no number however it is read. Throws Error where it is unclear which number it is.
    [[nodiscard]] std::optional<double> find_number(const Cell& cell, std::size_t row, std::size_t column) const;
    [[nodiscard]] double number(const Cell& cell, std::size_t row, std::size_t column) const;
    /// Throws Error unless it is UTF-8.
    [[nodiscard]] std::string text(const Cell& cell, std::size_t row) const;
    [[noreturn]] void refuse(std::size_t row, std::size_t column, std::string_view problem) const;

private:
    void index_rows(Records::Place start);
    void find_decimal_mark();

    std::string name_, text_;
    Dialect dialect_;
    std::vector<std::string> header_;
    std::size_t width_ = 0, first_line_ = 0;
    std::vector<std::size_t> chosen_;
    std::vector<Records::Place> rows_;
};

} // namespace hunch
