#pragma once

#include "engine/markov/network.hpp"

namespace hunch::markov {

enum class Method : std::uint8_t { automatic, exact, mean_field, mc_sat, annealing };

struct Estimate {
    Method method = Method::exact;
    /// By atom.
    std::vector<double> probabilities;
    bool converged = true;
};

} // namespace hunch::markov
