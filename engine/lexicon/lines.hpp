#pragma once

#include "engine/lexicon/lexicon.hpp"

#include <filesystem>
#include <functional>

namespace hunch {

/// Calls `visit` with the characters and the number of each line of a UTF-8 file that is not blank. White space
/// around a line is no part of it, and neither is a byte-order mark.
void read_lines(const std::filesystem::path& path, const std::function<void(const Word&, std::size_t)>& visit);

} // namespace hunch
