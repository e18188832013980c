#include "neural/network/exported_graph.hpp"
#include "neural/storage/json.hpp"
#include "tests/fuzz/input.hpp"

// The graph is only read. To run it would be to run a program.
void fuzz(std::string_view bytes) {
    try {
        const hunch::ExportedGraph graph(hunch::parse_json(bytes));
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): load_module reports any with the file's name
    }
}
