#include "prolog/foreign/table.hpp"

#include "prolog/foreign/predicate.hpp"

#include <charconv>
#include <cmath>

namespace hunch::foreign {

namespace {

Column column_of(Term term) {
    return PL_is_integer(term.handle()) != 0 ? Column(term.as<std::size_t>()) : Column(term.as<std::string>());
}

bool unify_number(Term term, const Cell& cell, double value) {
    std::int64_t whole = 0;
    if (const auto [end, problem] = std::from_chars(cell.raw.begin(), cell.raw.end(), whole);
        problem == std::errc() && end == cell.raw.end()) {
        return term.unify(whole);
    }
    // A spreadsheet shows 7 and 7.0 alike, and saves either.
    constexpr double exact_integers = 9e15;
    return std::abs(value) < exact_integers && value == std::floor(value) ? term.unify(static_cast<std::int64_t>(value))
                                                                          : term.unify(value);
}

/// An identifier such as 007, or one of twenty digits, would lose something as a number.
bool is_identifier(std::string_view text) {
    constexpr std::size_t most_digits = 18;
    return text.size() > 1 && text.find_first_not_of("0123456789") == std::string_view::npos &&
           (text.front() == '0' || text.size() > most_digits);
}

/// The types `text` and `number` allow only that, and the others both. Under `optional` an empty cell leaves the term
/// free.
bool unify_cell(Term term, const std::string& type, const Table& table, const Cell& cell, std::size_t row,
                std::size_t column) {
    if (cell.raw.empty()) {
        if (type != "optional") {
            table.refuse(row, column, "the cell is empty");
        }
        return true;
    }
    if (type == "number") {
        return unify_number(term, cell, table.number(cell, row, column));
    }
    const auto value = type == "text" || is_identifier(cell.raw) ? std::nullopt : table.find_number(cell, row, column);
    return value ? unify_number(term, cell, *value) : term.unify(table.text(cell, row));
}

void define_all(const Definitions& define) {
    define("csv_open", [](Term description, Term handle, Term rows) {
        const auto table = std::make_shared<Table>(read_table(description));
        return handle.unify(table) && rows.unify(table->rows());
    });
    define("csv_row", [](Table& table, std::size_t row, const std::vector<std::string>& types, Term line, Term values) {
        const auto cells = table.row(row);
        const std::vector<Term> terms(cells.size());
        for (std::size_t column = 0; column < cells.size(); ++column) {
            require(unify_cell(terms[column], types.at(column), table, cells[column], row, column));
        }
        return line.unify(table.line(row)) && values.unify(terms);
    });
}

const Predicates predicates("hunch_core", define_all);

} // namespace

Table read_table(Term term) {
    std::vector<ColumnRange> columns;
    term.argument(2).for_each(
        [&](Term range) { columns.emplace_back(column_of(range.argument(1)), column_of(range.argument(2))); });
    const auto header = term.argument(5).name();
    return {term.argument(1).as<std::filesystem::path>(),
            columns,
            {.separator = static_cast<char>(term.argument(3).as<int>()),
             .decimal = static_cast<char>(term.argument(4).as<int>()),
             .header = header == "open" ? std::nullopt : std::optional(header == "true")}};
}

} // namespace hunch::foreign
