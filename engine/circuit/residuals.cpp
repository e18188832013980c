#include "engine/circuit/residuals.hpp"

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>

namespace hunch {

class Residuals::Builder {
public:
    Builder(const Graph& graph, std::span<const Variable> steps, Residuals& result) : graph_(graph), result_(result) {
        for (const Variable variable : steps) {
            step_of_.emplace(variable, step_of_.size());
        }
        result.wires_.resize(steps.size());
    }

    std::uint32_t add_root(Formula formula) {
        const auto root = add_gate(false);
        connect(formula, root);
        while (!waiting_.empty()) {
            const Formula atom = waiting_.back();
            waiting_.pop_back();
            add_derivations(atom, gate_of_.at(node_of(atom)));
        }
        return root;
    }

private:
    std::uint32_t add_gate(bool is_or) {
        result_.gates_.push_back({.is_or = is_or, .inputs = {}, .outputs = {}});
        return static_cast<std::uint32_t>(result_.gates_.size() - 1);
    }

    void link(std::uint32_t from, Wire to) {
        result_.gates_[from].outputs.push_back(to);
        result_.gates_[to.gate].inputs.push_back(from);
    }

    void connect(Formula formula, std::uint32_t gate) {
        const Wire wire{.gate = gate, .negated = is_negated(formula)};
        if (graph_.is_literal(formula)) {
            const std::size_t step = step_of_.at(graph_.variable_of(formula));
            result_.wires_[step].push_back({.outcome = graph_.outcome_of(formula), .to = wire});
            result_.gates_[gate].literals_until = std::max(result_.gates_[gate].literals_until, step + 1);
            return;
        }
        const auto [entry, is_new] = gate_of_.try_emplace(node_of(formula));
        if (is_new) {
            entry->second = add_gate(true);
            waiting_.push_back(formula);
        }
        link(entry->second, wire);
    }

    void add_derivations(Formula atom, std::uint32_t gate) {
        graph_.for_each_derivation(atom, [&](std::span<const Formula> conjuncts) {
            auto target = gate;
            if (conjuncts.size() != 1) {
                link(target = add_gate(false), {.gate = gate, .negated = false});
            }
            for (const Formula conjunct : conjuncts) {
                connect(conjunct, target);
            }
        });
    }

    const Graph& graph_;
    Residuals& result_;
    boost::unordered_flat_map<Variable, std::size_t> step_of_;
    boost::unordered_flat_map<std::uint32_t, std::uint32_t> gate_of_;
    std::vector<Formula> waiting_;
};

/// Keeps this true of every open gate: its inputs that are not open have the value that leaves it undecided.
class Residuals::Propagation {
public:
    Propagation(const Residuals& residuals, Gates open, std::size_t steps_done)
        : gates_(residuals.gates_), state_{.open = std::move(open), .value = {}}, unsettled_(state_.open),
          steps_done_(steps_done) {}

    /// Inputs that are decided together go through `force` first, and then all through `check`.
    void force(Wire wire, bool value) {
        if ((value != wire.negated) == gates_[wire.gate].is_or) {
            decide(wire.gate, gates_[wire.gate].is_or);
        }
    }

    void check(std::uint32_t index) {
        const Gate& gate = gates_[index];
        if (unsettled_[index] && gate.literals_until <= steps_done_ &&
            std::ranges::none_of(gate.inputs, [&](std::uint32_t input) { return state_.open[input]; })) {
            decide(index, !gate.is_or);
        }
    }

    State finish() && {
        for (std::size_t next = 0; next < decided_.size(); ++next) { // NOLINT(modernize-loop-convert): the list grows
            const auto [index, value] = decided_[next];
            const auto& outputs = gates_[index].outputs;
            if (outputs.empty()) {
                return {.open = {}, .value = value};
            }
            state_.open.reset(index);
            for (const Wire wire : outputs) {
                force(wire, value);
            }
            for (const Wire wire : outputs) {
                check(wire.gate);
            }
        }
        close_irrelevant();
        return std::move(state_);
    }

private:
    void decide(std::uint32_t gate, bool value) {
        if (unsettled_.test_set(gate, false)) {
            decided_.emplace_back(gate, value);
        }
    }

    void close_irrelevant() {
        while (!decided_.empty()) {
            const Gate& closed = gates_[decided_.back().first];
            decided_.pop_back();
            for (const std::uint32_t input : closed.inputs) {
                if (state_.open[input] &&
                    std::ranges::none_of(gates_[input].outputs, [&](Wire wire) { return state_.open[wire.gate]; })) {
                    state_.open.reset(input);
                    decided_.emplace_back(input, false);
                }
            }
        }
    }

    const std::vector<Gate>& gates_;
    State state_;
    Gates unsettled_; // open, and not yet in `decided_`
    std::size_t steps_done_;
    boost::container::small_vector<std::pair<std::uint32_t, bool>, 64> decided_;
};

Residuals::Residuals(const Graph& graph, std::span<const Formula> roots, std::span<const Variable> steps) {
    Builder builder(graph, steps, *this);
    std::vector<std::uint32_t> root_gates(roots.size());
    std::ranges::transform(roots, root_gates.begin(), [&](Formula root) { return builder.add_root(root); });
    for (const std::uint32_t root : root_gates) {
        Gates below(gates_.size());
        std::vector<std::uint32_t> found{root};
        below.set(root);
        for (std::size_t next = 0; next < found.size(); ++next) { // NOLINT(modernize-loop-convert): the list grows
            std::ranges::copy_if(gates_[found[next]].inputs, std::back_inserter(found),
                                 [&](std::uint32_t input) { return !below.test_set(input); });
        }
        Propagation constants(*this, below, 0);
        for (const std::uint32_t gate : found) {
            constants.check(gate);
        }
        starts_.push_back(std::move(constants).finish());
    }
}

bool Residuals::reads(const Gates& open, std::size_t step) const {
    return std::ranges::any_of(wires_[step], [&](const LiteralWire& wire) { return open[wire.to.gate]; });
}

Residuals::State Residuals::assign(const Gates& open, std::size_t step, std::uint32_t outcome) const {
    Propagation propagation(*this, open, step + 1);
    for (const LiteralWire& wire : wires_[step]) {
        propagation.force(wire.to, wire.outcome == outcome);
    }
    for (const LiteralWire& wire : wires_[step]) {
        propagation.check(wire.to.gate);
    }
    return std::move(propagation).finish();
}

} // namespace hunch
