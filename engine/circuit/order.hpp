#pragma once

#include "engine/formula/graph.hpp"

namespace hunch {

/// The variables in the derivations of `atoms`, in an order that tends to keep their decision diagrams small, root
/// first. `atoms` begins with the goal.
std::vector<Variable> order_variables(const Graph& graph, std::span<const Formula> atoms);

} // namespace hunch
