#pragma once

#include "engine/formula/graph.hpp"

namespace hunch {

/// Gives the atoms of a cycle derivations that mean the same and have no cycle, by Gaussian elimination from the last
/// member to the first. Does nothing, and returns false, unless every derivation uses at most one member and does not
/// negate it, or if the result would be far larger than the cycle.
bool break_linear_cycle(Graph& graph, std::span<const Formula> members);

} // namespace hunch
