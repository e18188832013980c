#pragma once

#include "engine/circuit/circuit.hpp"

#include <array>

namespace hunch {

/// Formulas that may be too large to compile. Given probabilities and a width, it compiles them to circuits with at
/// most that many nodes in a layer, which hold in fewer worlds or in more. The nodes that carry the least probability
/// are rounded to false or to true, so both are close, and they meet once the width is large enough.
class Sketch {
public:
    enum Side : std::uint8_t { lower, upper };
    struct Goal {
        std::size_t root;
        Side side;
    };
    struct Result {
        /// One root for each goal. The variable of a layer is the index of its layer in `layout`.
        Circuit circuit;
        std::vector<double> probabilities;
        bool exact = true;
    };

    /// Copies what it needs of the graph. `order` has all their variables, root first.
    Sketch(const Graph& graph, std::span<const Formula> roots, std::span<const Variable> order, std::size_t edge_limit);

    /// No nodes, but a layer for every variable, which says where its probabilities go.
    [[nodiscard]] const Circuit& layout() const { return layout_; }
    /// Throws CircuitTooLarge if the width takes more edges than the limit.
    [[nodiscard]] Result compile(std::span<const Goal> goals, std::span<const double> probabilities,
                                 std::size_t width) const;
    /// Lower bounds of the first two roots, widened until each holds in some world or is known to hold in none.
    [[nodiscard]] Result witnesses(std::span<const double> probabilities, std::size_t width) const;
    [[nodiscard]] std::size_t size() const { return graph_.node_count(); }

private:
    class Copier;

    Graph graph_;             // each atom twice, once for each side, with few derivations of few conjuncts
    std::vector<Side> sides_; // by node
    std::vector<std::array<Formula, 2>> roots_;
    Circuit layout_;
    std::size_t edge_limit_;
};

} // namespace hunch
