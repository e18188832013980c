#include "engine/markov/database.hpp"
#include "tests/fuzz/input.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace {

std::string entries_in(std::string_view text) {
    std::string found;
    try {
        hunch::markov::read_database(text, "a.db", [&](const hunch::markov::Entry& entry) {
            found +=
                fmt::format("{} {:d} {} {}\n", entry.line, entry.mark, entry.name, fmt::join(entry.arguments, ","));
        });
    } catch (const hunch::Error& error) {
        found += error.what();
    }
    return found;
}

} // namespace

// The kind of line end must make no difference.
void fuzz(std::string_view bytes) {
    const auto found = entries_in(bytes);
    std::string other(bytes);
    std::ranges::replace(other, '\n', '\r');
    if (bytes.find('\r') == std::string_view::npos && entries_in(other) != found) {
        std::abort();
    }
}
