#pragma once

#include <optional>
#include <string_view>

namespace hunch {

/// The finite number that a cell shows, where `decimal` is '.' or ','. Thousands may be grouped by the other of the
/// two, by a space or by an apostrophe.
std::optional<double> parse_number(std::string_view text, char decimal);

} // namespace hunch
