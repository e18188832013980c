#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace hunch {

using Arc = std::pair<std::uint32_t, std::uint32_t>;

/// The strongly connected components of a graph. Each comes after all the components that it reaches.
std::vector<std::vector<std::uint32_t>> strong_components(std::size_t vertices, std::span<const Arc> arcs);

} // namespace hunch
