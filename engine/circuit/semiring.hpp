#pragma once

#include "engine/circuit/circuit.hpp"
#include "engine/interrupt.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hunch {

constexpr double log_of_zero = -std::numeric_limits<double>::infinity();

struct SumProduct {
    static constexpr double zero = 0;
    static constexpr double one = 1;
    static double plus(double left, double right) { return left + right; }
    static double times(double left, double right) { return left * right; }
    static double ratio(double part, double whole) { return part / whole; }
};

struct LogSumProduct {
    static constexpr double zero = log_of_zero;
    static constexpr double one = 0;
    static double plus(double left, double right) {
        const auto [low, high] = std::minmax(left, right);
        return low == zero ? high : high + std::log1p(std::exp(low - high));
    }
    static double times(double left, double right) { return left + right; }
    static double ratio(double part, double whole) { return std::exp(part - whole); }
};

struct LogMaxProduct {
    static constexpr double zero = log_of_zero;
    static constexpr double one = 0;
    static double plus(double left, double right) { return std::max(left, right); }
    static double times(double left, double right) { return left + right; }
};

/// The value of every node. Each layer's weights must add up to the semiring's one.
template <class Semiring>
void evaluate(const Circuit& circuit, std::span<const double> weights, std::vector<double>& values) {
    values.resize(circuit.node_count());
    values[Circuit::false_node] = Semiring::zero;
    values[Circuit::true_node] = Semiring::one;
    InterruptTimer timer;
    for (std::size_t node = 2; node < values.size(); ++node) {
        timer.tick();
        double sum = Semiring::zero;
        for (const auto& edge : circuit.edges_of(node)) {
            sum = Semiring::plus(sum, Semiring::times(weights[edge.weight], values[edge.child]));
        }
        values[node] = sum;
    }
}

} // namespace hunch
