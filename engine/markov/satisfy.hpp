#pragma once

#include "engine/markov/network.hpp"

#include <exception>
#include <random>

namespace hunch::markov {

using Random = std::mt19937_64;

/// Uniform in [0, 1), and the same with every standard library.
inline double uniform(Random& random) { return static_cast<double>(random() >> 11U) * 0x1p-53; }

struct Unsatisfiable : std::exception {
    explicit Unsatisfiable(std::size_t culprit) : hard_clause(culprit) {}
    /// One that takes part in the contradiction, counted among the hard clauses.
    std::size_t hard_clause;
};

struct Satisfaction {
    World world;
    /// Some of the literals that hold in every such world, with all that follows from them by unit propagation.
    std::vector<Literal> forced;
};

/// A world, chosen at random, in which all hard clauses hold. Throws Unsatisfiable if there is none.
Satisfaction satisfy(const Network& network, Random& random);

} // namespace hunch::markov
