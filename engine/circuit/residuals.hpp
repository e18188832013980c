#pragma once

#include "engine/formula/graph.hpp"

#include <boost/dynamic_bitset.hpp>

#include <optional>

namespace hunch {

/// Formulas without cycles as AND and OR gates, which variables are assigned to one after another. What is left of a
/// formula is the set of its gates that are open: neither decided nor irrelevant. Equal sets are equal formulas.
class Residuals {
public:
    using Gates = boost::dynamic_bitset<>;
    /// `value` is set once the formula is decided.
    struct State {
        Gates open;
        std::optional<bool> value;
    };

    /// `steps` has all the variables below the roots, in the order in which they will be assigned.
    Residuals(const Graph& graph, std::span<const Formula> roots, std::span<const Variable> steps);

    [[nodiscard]] const State& start(std::size_t root) const { return starts_[root]; }
    [[nodiscard]] bool reads(const Gates& open, std::size_t step) const;
    [[nodiscard]] State assign(const Gates& open, std::size_t step, std::uint32_t outcome) const;
    [[nodiscard]] std::size_t size() const { return gates_.size(); }

private:
    class Builder;
    class Propagation;

    struct Wire {
        std::uint32_t gate;
        bool negated;
    };
    struct LiteralWire {
        std::uint32_t outcome;
        Wire to;
    };
    struct Gate {
        bool is_or;
        std::size_t literals_until = 0; // the steps before this one feed it
        std::vector<std::uint32_t> inputs;
        std::vector<Wire> outputs; // a root has none
    };

    std::vector<Gate> gates_;
    std::vector<std::vector<LiteralWire>> wires_; // by step
    std::vector<State> starts_;
};

} // namespace hunch
