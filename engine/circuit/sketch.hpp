#pragma once

#include "engine/circuit/circuit.hpp"
#include "engine/circuit/residuals.hpp"

namespace hunch {

/// Formulas that may be too large to compile. Given probabilities and a width, a beam search compiles the likeliest
/// part of each: it assigns the variables in turn, merges the assignments that leave the same formula, and keeps the
/// likeliest `width` of those. The probability that it drops is the gap between a lower and an upper bound.
class Sketch {
public:
    struct Result {
        /// The layout, with a root for each formula that was asked for. A root implies its formula.
        Circuit circuit;
        std::vector<double> log_dropped;

        [[nodiscard]] bool is_exact() const;
    };

    /// The roots must have no cycle below them. `order` has all their variables, those nearest the roots first.
    Sketch(const Graph& graph, std::span<const Formula> roots, std::span<const Variable> order, std::size_t edge_limit);

    /// No nodes, but a layer for every variable, which says where its probabilities go.
    [[nodiscard]] const Circuit& layout() const { return layout_; }
    /// Throws CircuitTooLarge if the width takes more than the limit.
    [[nodiscard]] Result compile(std::span<const std::size_t> roots, std::span<const double> probabilities,
                                 std::size_t width) const;
    /// The first two roots, widened until each holds in some world or is known to hold in none.
    [[nodiscard]] Result witnesses(std::span<const double> probabilities, std::size_t width) const;
    [[nodiscard]] bool is_true(std::size_t root) const { return residuals_.start(root).value == true; }
    [[nodiscard]] std::size_t size() const { return residuals_.size(); }

private:
    class Beam;

    Residuals residuals_;
    Circuit layout_;
    std::size_t edge_limit_;
    Owner owner_;
};

} // namespace hunch
