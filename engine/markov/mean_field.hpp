#pragma once

#include "engine/markov/estimate.hpp"

namespace hunch::markov {

/// Fits independent variables to a network without hard clauses. Variables are updated in turn, so that each update
/// raises the evidence lower bound and none can oscillate. Bundles pull on all atoms at once, with damping.
Estimate mean_field(Network& network, std::size_t iterations, const Progress& progress);

} // namespace hunch::markov
