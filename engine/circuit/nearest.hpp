#pragma once

#include "engine/circuit/assignments.hpp"

namespace hunch {

/// Among the possible assignments that make a root from `first_root` on true, the likeliest of those with the fewest
/// changes. `changes` says for each weight how many its outcome counts as. Takes one pass over the circuit.
std::optional<Assignment> nearest_assignment(const Circuit& circuit, std::span<const double> probabilities,
                                             std::span<const std::int32_t> changes, std::size_t first_root);

} // namespace hunch
