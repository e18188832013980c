#include "engine/circuit/sketch.hpp"

#include "engine/circuit/compiler.hpp"
#include "engine/circuit/semiring.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <numeric>
#include <ranges>

namespace hunch {

namespace {

std::vector<double> weights_of(const Circuit& circuit, const Circuit& layout, std::span<const double> probabilities) {
    std::vector<double> weights;
    for (const auto& layer : circuit.layers) {
        std::ranges::copy(layout.layers[layer.variable].slice(probabilities), std::back_inserter(weights));
    }
    return weights;
}

std::uint32_t end_of_layer(const Circuit& circuit, std::size_t layer) {
    return layer + 1 < circuit.layers.size() ? circuit.layers[layer + 1].first_node
                                             : static_cast<std::uint32_t>(circuit.node_count());
}

/// Which nodes to keep: from the root down, those of each layer whose loss would move the most probability.
std::vector<bool> widest_nodes(const Circuit& circuit, std::vector<double> weights, Sketch::Side side,
                               std::size_t width) {
    std::ranges::transform(weights, weights.begin(), [](double weight) { return std::log(weight); });
    std::vector<double> stake;
    evaluate<LogSumProduct>(circuit, weights, stake);
    if (side == Sketch::upper) {
        std::ranges::transform(stake, stake.begin(),
                               [](double value) { return std::log(std::max(0.0, -std::expm1(value))); });
    }
    std::vector<double> reach(circuit.node_count(), log_of_zero);
    reach[circuit.roots.front()] = 0;
    std::vector<bool> kept(circuit.node_count());
    std::vector<std::uint32_t> nodes;
    for (std::size_t layer = circuit.layers.size(); layer-- > 0;) {
        nodes.resize(end_of_layer(circuit, layer) - circuit.layers[layer].first_node);
        std::iota(nodes.begin(), nodes.end(), circuit.layers[layer].first_node);
        if (nodes.size() > width) {
            std::ranges::nth_element(nodes, nodes.begin() + static_cast<std::ptrdiff_t>(width), std::greater(),
                                     [&](std::uint32_t node) { return reach[node] + stake[node]; });
            nodes.resize(width);
        }
        for (const auto node : nodes) {
            kept[node] = true;
            for (const auto& edge : circuit.edges_of(node)) {
                reach[edge.child] = LogSumProduct::plus(reach[edge.child], reach[node] + weights[edge.weight]);
            }
        }
    }
    return kept;
}

Diagrams::Id rebuild(Diagrams& diagrams, const Circuit& circuit, const std::vector<bool>& kept, Diagrams::Id filler) {
    std::vector<Diagrams::Id> ids(circuit.node_count(), filler);
    ids[Circuit::false_node] = Diagrams::bottom;
    ids[Circuit::true_node] = Diagrams::top;
    std::vector<Diagrams::Edge> edges;
    for (std::size_t index = 0; index < circuit.layers.size(); ++index) {
        const auto& layer = circuit.layers[index];
        for (auto node = layer.first_node; node < end_of_layer(circuit, index); ++node) {
            if (!kept[node]) {
                continue;
            }
            edges.clear();
            for (const auto& edge : circuit.edges_of(node)) {
                if (ids[edge.child] != Diagrams::bottom) {
                    edges.push_back({.outcome = edge.weight - layer.first_weight, .child = ids[edge.child]});
                }
            }
            ids[node] = diagrams.make_node(layer.variable + 1, edges);
        }
    }
    return ids[circuit.roots.front()];
}

bool is_wider(const Circuit& circuit, std::size_t width) {
    return std::ranges::any_of(std::views::iota(std::size_t{0}, circuit.layers.size()), [&](std::size_t layer) {
        return end_of_layer(circuit, layer) - circuit.layers[layer].first_node > width;
    });
}

} // namespace

/// Rounding happens at atoms, so long conjunctions and disjunctions become trees of small atoms.
class Sketch::Copier {
public:
    Copier(const Graph& source, Sketch& sketch) : source_(source), sketch_(sketch) {}

    void add_variable(Variable variable) {
        variables_[variable] = sketch_.graph_.add_variable(source_.outcomes(variable));
    }

    /// A lower bound of a negation negates an upper bound.
    Formula copy(Formula formula, Side side) {
        const Formula sign = formula & 1U;
        if (node_of(formula) == node_of(always)) {
            return formula;
        }
        if (source_.is_literal(formula)) {
            return sketch_.graph_.literal(variables_.at(source_.variable_of(formula)), source_.outcome_of(formula)) ^
                   sign;
        }
        const Key key{formula ^ sign, static_cast<Side>(side ^ sign)};
        const auto [entry, is_new] = atoms_.try_emplace(key);
        if (is_new) {
            entry->second = add_atom(key);
            waiting_.push_back(key);
        }
        return entry->second ^ sign;
    }

    void finish() {
        while (!waiting_.empty()) {
            const Key key = waiting_.back();
            waiting_.pop_back();
            std::vector<Formula> disjuncts;
            source_.for_each_derivation(key.first, [&](std::span<const Formula> body) {
                std::vector<Formula> conjuncts(body.size());
                std::ranges::transform(body, conjuncts.begin(),
                                       [&](Formula conjunct) { return copy(conjunct, key.second); });
                disjuncts.push_back(tree(key, conjuncts, true));
            });
            const Formula body = tree(key, disjuncts, false);
            sketch_.graph_.derive(atoms_.at(key), {&body, 1});
        }
    }

private:
    using Key = std::pair<Formula, Side>;

    Formula add_atom(const Key& key) {
        const Formula atom = sketch_.graph_.add_atom(source_.owner_of(key.first));
        sketch_.sides_.resize(sketch_.graph_.node_count(), key.second);
        return atom;
    }

    Formula tree(const Key& key, std::span<const Formula> parts, bool is_conjunction) {
        if (parts.size() < 2) {
            const Formula neutral = is_conjunction ? always : never;
            return parts.empty() ? neutral : parts.front();
        }
        const std::array halves{tree(key, parts.first(parts.size() / 2), is_conjunction),
                                tree(key, parts.subspan(parts.size() / 2), is_conjunction)};
        const Formula atom = add_atom(key);
        sketch_.graph_.derive(atom, std::span(halves).first(is_conjunction ? 2 : 1));
        if (!is_conjunction) {
            sketch_.graph_.derive(atom, std::span(halves).last(1));
        }
        return atom;
    }

    const Graph& source_;
    Sketch& sketch_;
    boost::unordered_flat_map<Variable, Variable> variables_;
    boost::unordered_flat_map<Key, Formula> atoms_;
    std::vector<Key> waiting_;
};

Sketch::Sketch(const Graph& graph, std::span<const Formula> roots, std::span<const Variable> order,
               std::size_t edge_limit)
    : edge_limit_(edge_limit) {
    Copier copier(graph, *this);
    for (const Variable variable : order | std::views::reverse) {
        copier.add_variable(variable);
        layout_.layers.push_back({.variable = variable,
                                  .outcomes = graph.outcomes(variable),
                                  .first_weight = static_cast<std::uint32_t>(layout_.weight_count()),
                                  .first_node = 2});
    }
    for (const Formula root : roots) {
        roots_.push_back({copier.copy(root, lower), copier.copy(root, upper)});
    }
    copier.finish();
}

Sketch::Result Sketch::compile(std::span<const Goal> goals, std::span<const double> probabilities,
                               std::size_t width) const {
    Result result;
    Graph graph = graph_; // threads share the sketch
    Compiler compiler(graph);
    compiler.diagrams().allow_edges(edge_limit_);
    for (Variable variable = 0; variable < graph_.variable_count(); ++variable) {
        compiler.rank_variable(variable);
    }
    compiler.round_atoms([&](Formula atom, Diagrams::Id id) {
        const Circuit circuit = compiler.flatten({&id, 1});
        if (!is_wider(circuit, width)) {
            return id;
        }
        result.exact = false;
        const Side side = sides_[node_of(atom)];
        const auto kept = widest_nodes(circuit, weights_of(circuit, layout_, probabilities), side, width);
        return rebuild(compiler.diagrams(), circuit, kept, side == lower ? Diagrams::bottom : Diagrams::top);
    });
    std::vector<Diagrams::Id> roots;
    for (const Goal& goal : goals) {
        roots.push_back(compiler.compile(roots_[goal.root][goal.side]));
    }
    result.circuit = compiler.flatten(roots);
    result.probabilities = weights_of(result.circuit, layout_, probabilities);
    return result;
}

Sketch::Result Sketch::witnesses(std::span<const double> probabilities, std::size_t width) const {
    constexpr std::array<Goal, 2> goals{{{.root = 0, .side = lower}, {.root = 1, .side = lower}}};
    constexpr std::size_t least_width = 16;
    for (width = std::max(width, least_width);; width *= 4) {
        auto bound = compile(goals, probabilities, width);
        if (bound.exact || std::ranges::count(bound.circuit.roots, Circuit::false_node) == 0) {
            return bound;
        }
    }
}

} // namespace hunch
