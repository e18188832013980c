#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace hunch::markov {

/// One atom of an Alchemy database. `Value = function(Arguments)` has the value as its last argument.
struct Entry {
    std::size_t line = 1;
    /// `!` for false, `?` for unknown, `=` for a function's value, or else 0.
    char mark = 0;
    std::string_view name;
    std::vector<std::string_view> arguments;
};

/// An error names the file and the line.
void read_database(std::string_view text, const std::string& file, const std::function<void(const Entry&)>& visit);

} // namespace hunch::markov
