#pragma once

#include "engine/formula/graph.hpp"

namespace hunch {

/// `atoms`, which begins with the goal, and one literal of each variable in their derivations, in an order that tends
/// to keep their decision diagrams small, root first.
std::vector<Formula> sweep_order(const Graph& graph, std::span<const Formula> atoms);

} // namespace hunch
