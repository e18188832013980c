#include "engine/model/choice.hpp"

#include <algorithm>
#include <cmath>

namespace hunch {

double Distribution::fit(std::span<const double> counts) {
    // An outcome that reached zero could never come back, and would make later examples impossible.
    constexpr double least_share = 1e-100;
    double mass = 0;
    double total = 0;
    for (const auto outcome : learnable) {
        mass += probabilities[outcome];
        total += counts[outcome];
    }
    double change = 0;
    if (total > 0) {
        for (const auto outcome : learnable) {
            const double fitted = mass * std::max(counts[outcome] / total, least_share);
            change = std::max(change, std::abs(fitted - std::exchange(probabilities[outcome], fitted)));
        }
    }
    return change;
}

} // namespace hunch
