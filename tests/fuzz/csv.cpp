#include "engine/table/table.hpp"
#include "tests/fuzz/input.hpp"

using namespace hunch;

// The first byte chooses the options.
void fuzz(std::string_view bytes) {
    if (bytes.empty()) {
        return;
    }
    const auto choice = static_cast<unsigned char>(bytes.front());
    const std::array<std::vector<ColumnRange>, 4> columns{{{}, {{"a", "b"}}, {{"b", "b"}}, {{1U, 2U}}}};
    const Dialect dialect{.separator = "\0,; "[choice / 4U % 4],
                          .decimal = "\0\0.,"[choice / 16U % 4],
                          .header = choice < 128 ? std::nullopt : std::optional(choice < 192)};
    read_or_refuse(bytes.substr(1), [&](const auto& file) {
        const Table table(file, columns.at(choice % 4), dialect);
        for (std::size_t row = 0; row < table.rows(); ++row) {
            for (std::size_t column = 0; const Cell& cell : table.row(row)) {
                if (!table.find_number(cell, row, column++)) {
                    static_cast<void>(table.text(cell, row));
                }
            }
        }
    });
}
