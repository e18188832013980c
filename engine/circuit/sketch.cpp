#include "engine/circuit/sketch.hpp"

#include "engine/circuit/compiler.hpp"
#include "engine/circuit/semiring.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <numeric>

namespace hunch {

/// The search for one root. At each step, a state is known by its index. The first two stand for false and true.
class Sketch::Beam {
public:
    /// State `i + 2` of a step leads to the states `targets[first[i]]` up to `targets[first[i + 1]]` of the next: one
    /// for each outcome, or just one if it does not read the variable.
    struct Moves {
        std::vector<std::uint32_t> first{0}, targets;
    };

    Beam(const Sketch& sketch, std::size_t root, std::span<const double> probabilities, std::size_t width)
        : sketch_(sketch) {
        start = place(Residuals::State(sketch.residuals_.start(root)), 0);
        std::size_t edges = 0;
        const auto& layers = sketch.layout_.layers;
        for (std::size_t step = 0; step < layers.size(); ++step) {
            advance(step, layers[layers.size() - 1 - step].slice(probabilities));
            narrow(width);
            constexpr std::size_t gates_per_edge = 64; // take as much memory
            edges += steps.back().targets.size();
            if (edges + (states_.size() * sketch.size() / gates_per_edge) > sketch.edge_limit_) {
                throw CircuitTooLarge(sketch.owner_);
            }
        }
    }

    std::uint32_t start;
    std::vector<Moves> steps;
    double log_dropped = log_of_zero;

private:
    struct Weighted {
        Residuals::Gates open;
        double log_mass;
    };

    std::uint32_t place(Residuals::State&& state, double log_mass) {
        if (state.value) {
            return *state.value ? Circuit::true_node : Circuit::false_node;
        }
        const auto [entry, is_new] = index_of_.try_emplace(state.open, static_cast<std::uint32_t>(states_.size()));
        if (is_new) {
            states_.push_back({.open = std::move(state).open, .log_mass = log_of_zero});
        }
        states_[entry->second].log_mass = LogSumProduct::plus(states_[entry->second].log_mass, log_mass);
        return entry->second + 2;
    }

    void advance(std::size_t step, std::span<const double> probabilities) {
        index_of_.clear();
        Moves& moves = steps.emplace_back();
        for (Weighted& from : std::exchange(states_, {})) {
            check_interrupt(); // each costs as much as the ground program is large
            if (sketch_.residuals_.reads(from.open, step)) {
                for (std::uint32_t outcome = 0; outcome < probabilities.size(); ++outcome) {
                    moves.targets.push_back(place(sketch_.residuals_.assign(from.open, step, outcome),
                                                  from.log_mass + std::log(probabilities[outcome])));
                }
            } else {
                moves.targets.push_back(place({.open = std::move(from.open), .value = {}}, from.log_mass));
            }
            moves.first.push_back(static_cast<std::uint32_t>(moves.targets.size()));
        }
    }

    void narrow(std::size_t width) {
        if (states_.size() <= width) {
            return;
        }
        std::vector<std::uint32_t> ranking(states_.size());
        std::iota(ranking.begin(), ranking.end(), 0);
        std::ranges::nth_element(ranking, ranking.begin() + static_cast<std::ptrdiff_t>(width), std::greater(),
                                 [&](std::uint32_t index) { return states_[index].log_mass; });
        std::vector<std::uint32_t> renumbered(states_.size() + 2, Circuit::false_node);
        renumbered[Circuit::true_node] = Circuit::true_node;
        std::vector<Weighted> kept;
        for (const auto index : ranking) {
            if (kept.size() < width) {
                renumbered[index + 2] = static_cast<std::uint32_t>(kept.size() + 2);
                kept.push_back(std::move(states_[index]));
            } else {
                log_dropped = LogSumProduct::plus(log_dropped, states_[index].log_mass);
            }
        }
        states_ = std::move(kept);
        for (auto& target : steps.back().targets) {
            target = renumbered[target];
        }
    }

    const Sketch& sketch_;
    std::vector<Weighted> states_;
    boost::unordered_flat_map<Residuals::Gates, std::uint32_t> index_of_;
};

namespace {

/// Adds the nodes for one step to the circuit's last layer. `nodes` has the node of each state of the next step.
template <class Moves>
std::vector<std::uint32_t> add_nodes(Circuit& circuit, const Moves& moves, const std::vector<std::uint32_t>& nodes) {
    std::vector<std::uint32_t> earlier{Circuit::false_node, Circuit::true_node};
    for (std::size_t state = 0; state + 1 < moves.first.size(); ++state) {
        const auto targets =
            std::span(moves.targets).subspan(moves.first[state], moves.first[state + 1] - moves.first[state]);
        if (std::ranges::all_of(targets,
                                [&](std::uint32_t target) { return nodes[target] == nodes[targets.front()]; })) {
            earlier.push_back(nodes[targets.front()]);
            continue;
        }
        for (std::uint32_t outcome = 0; outcome < targets.size(); ++outcome) {
            if (const auto child = nodes[targets[outcome]]; child != Circuit::false_node) {
                circuit.edges.push_back({.weight = circuit.layers.back().first_weight + outcome, .child = child});
            }
        }
        earlier.push_back(static_cast<std::uint32_t>(circuit.node_count()));
        circuit.first_edge.push_back(static_cast<std::uint32_t>(circuit.edges.size()));
    }
    return earlier;
}

} // namespace

// The search starts far from the roots. There, what has been assigned decides whole atoms, so states merge.
Sketch::Sketch(const Graph& graph, std::span<const Formula> roots, std::span<const Variable> order,
               std::size_t edge_limit)
    : residuals_(graph, roots, std::vector(order.rbegin(), order.rend())), edge_limit_(edge_limit),
      owner_(graph.owner_of(roots.back())) {
    for (const Variable variable : order) {
        layout_.layers.push_back({.variable = variable,
                                  .outcomes = graph.outcomes(variable),
                                  .first_weight = static_cast<std::uint32_t>(layout_.weight_count()),
                                  .first_node = 2});
    }
}

bool Sketch::Result::is_exact() const {
    return std::ranges::all_of(log_dropped, [](double mass) { return mass == log_of_zero; });
}

Sketch::Result Sketch::compile(std::span<const std::size_t> roots, std::span<const double> probabilities,
                               std::size_t width) const {
    Result result;
    std::vector<Beam> beams;
    for (const std::size_t root : roots) {
        result.log_dropped.push_back(beams.emplace_back(*this, root, probabilities, width).log_dropped);
    }
    Circuit& circuit = result.circuit;
    std::vector<std::vector<std::uint32_t>> nodes(beams.size(), {Circuit::false_node, Circuit::true_node});
    for (const auto& layer : layout_.layers) {
        circuit.layers.push_back(layer);
        circuit.layers.back().first_node = static_cast<std::uint32_t>(circuit.node_count());
        for (std::size_t at = 0; at < beams.size(); ++at) {
            nodes[at] = add_nodes(circuit, beams[at].steps.back(), nodes[at]);
            beams[at].steps.pop_back();
        }
    }
    for (std::size_t at = 0; at < beams.size(); ++at) {
        circuit.roots.push_back(nodes[at][beams[at].start]);
    }
    return result;
}

Sketch::Result Sketch::witnesses(std::span<const double> probabilities, std::size_t width) const {
    constexpr std::size_t least_width = 16;
    for (width = std::max(width, least_width);; width *= 4) {
        auto found = compile(std::array<std::size_t, 2>{0, 1}, probabilities, width);
        if (found.is_exact() || std::ranges::count(found.circuit.roots, Circuit::false_node) == 0) {
            return found;
        }
    }
}

} // namespace hunch
