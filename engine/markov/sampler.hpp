#pragma once

#include "engine/markov/estimate.hpp"
#include "engine/markov/satisfy.hpp"

namespace hunch::markov {

/// Marginals from several chains that start in different worlds. It has converged if they agree.
Estimate mc_sat(const Network& network, std::size_t samples, Random& random, const Progress& progress);

/// The best world that a slowly cooled chain meets.
World anneal(const Network& network, std::size_t steps, Random& random, const Progress& progress);

} // namespace hunch::markov
