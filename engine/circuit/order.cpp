// A diagram's width at some point of the order is exponential in how many atoms and variables tie the derivations
// before that point to those after it. So derivations are swept in an order that keeps this frontier small, and a
// variable is placed when the sweep first meets it. Grids want a broad sweep and trees a deep one, so both are
// tried, as is the order in which Prolog met the derivations.

#include "engine/circuit/order.hpp"

#include "engine/interrupt.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <ranges>
#include <tuple>

namespace hunch {

namespace {

using Index = std::uint32_t;
using Sweep = std::vector<Index>;

/// Vertices are atoms and variables. Each derivation is an edge over its head, which comes first, and its conjuncts.
struct Hypergraph {
    struct Vertex {
        Formula formula;
        std::vector<Index> edges;
    };
    std::vector<Vertex> vertices;
    std::vector<std::vector<Index>> edges;
};

Hypergraph make_hypergraph(const Graph& graph, std::span<const Formula> atoms) {
    Hypergraph result;
    boost::unordered_flat_map<std::uint32_t, Index> vertex_of;
    InterruptTimer timer;
    const auto attach = [&](Formula formula) {
        timer.tick();
        if (graph.is_literal(formula)) {
            formula = graph.literal(graph.variable_of(formula), 0);
        }
        const auto [entry, is_new] = vertex_of.try_emplace(node_of(formula), result.vertices.size());
        if (is_new) {
            result.vertices.push_back({.formula = formula, .edges = {}});
        }
        auto& incident = result.vertices[entry->second].edges;
        const auto edge = static_cast<Index>(result.edges.size() - 1);
        if (incident.empty() || incident.back() != edge) {
            incident.push_back(edge);
            result.edges.back().push_back(entry->second);
        }
    };
    for (const Formula atom : atoms) {
        graph.for_each_derivation(atom, [&](std::span<const Formula> conjuncts) {
            result.edges.emplace_back();
            attach(atom);
            std::ranges::for_each(conjuncts, attach);
            // Derivations that differ only in outcomes tie the same vertices.
            if (const auto count = result.edges.size(); count > 1 && result.edges.back() == result.edges[count - 2]) {
                for (const Index vertex : result.edges.back()) {
                    result.vertices[vertex].edges.pop_back();
                }
                result.edges.pop_back();
            }
        });
    }
    return result;
}

Sweep depth_first_sweep(const Hypergraph& graph) {
    Sweep sweep;
    std::vector<bool> expanded(graph.vertices.size());
    std::vector<Index> stack;
    const auto expand = [&](Index vertex) {
        if (!expanded[vertex]) {
            expanded[vertex] = true;
            for (const Index edge : graph.vertices[vertex].edges | std::views::reverse) {
                if (graph.edges[edge].front() == vertex) {
                    stack.push_back(edge);
                }
            }
        }
    };
    InterruptTimer timer;
    for (expand(0); !stack.empty(); timer.tick()) {
        sweep.push_back(stack.back());
        stack.pop_back();
        std::ranges::for_each(graph.edges[sweep.back()] | std::views::reverse, expand);
    }
    return sweep;
}

/// Always takes the edge that widens the frontier least. `age_sign` says whether old or new edges win ties.
Sweep greedy_sweep(const Hypergraph& graph, std::int64_t age_sign) {
    std::vector<std::int64_t> growth(graph.edges.size());
    std::vector<std::int64_t> age(graph.edges.size());
    std::vector<bool> taken(graph.edges.size());
    std::vector<std::size_t> left;
    for (const auto& vertex : graph.vertices) {
        left.push_back(vertex.edges.size());
        for (const Index edge : vertex.edges) {
            growth[edge] += vertex.edges.size() > 1 ? 1 : 0;
        }
    }

    using Candidate = std::tuple<std::int64_t, std::int64_t, Index>;
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
    std::int64_t clock = 0;
    const auto favour_edges_of = [&](Index vertex) {
        ++clock;
        for (const Index edge : graph.vertices[vertex].edges) {
            if (!taken[edge]) {
                age[edge] = age[edge] == 0 ? clock * age_sign : std::min(age[edge], clock * age_sign);
                candidates.emplace(--growth[edge], age[edge], edge);
            }
        }
    };

    Sweep sweep;
    std::vector<bool> opened(graph.vertices.size());
    opened[0] = true;
    // The goal's own edges wait until something else touches them. A goal with many answers would scatter the sweep.
    for (const Index edge : graph.vertices[0].edges) {
        candidates.emplace(std::numeric_limits<std::int64_t>::max(), --growth[edge], edge);
    }
    for (InterruptTimer timer; !candidates.empty(); timer.tick()) {
        const Index edge = std::get<2>(candidates.top());
        candidates.pop();
        if (taken[edge]) {
            continue;
        }
        taken[edge] = true;
        sweep.push_back(edge);
        for (const Index vertex : graph.edges[edge]) {
            if (!opened[vertex]) {
                opened[vertex] = true;
                favour_edges_of(vertex);
            }
            if (--left[vertex] == 1) {
                favour_edges_of(vertex);
            }
        }
    }
    return sweep;
}

/// The logarithm of the diagram's likely size.
double cost_of(const Hypergraph& graph, const Sweep& sweep) {
    std::vector<std::size_t> seen(graph.vertices.size());
    double cost = 0;
    double frontier = 0;
    InterruptTimer timer;
    for (const Index edge : sweep) {
        timer.tick();
        for (const Index vertex : graph.edges[edge]) {
            frontier += seen[vertex]++ == 0 ? 1 : 0;
            frontier -= seen[vertex] == graph.vertices[vertex].edges.size() ? 1 : 0;
        }
        cost = std::max(cost, frontier) + std::log2(1 + std::exp2(-std::abs(cost - frontier)));
    }
    return cost;
}

} // namespace

std::vector<Formula> sweep_order(const Graph& graph, std::span<const Formula> atoms) {
    const Hypergraph hypergraph = make_hypergraph(graph, atoms);
    if (hypergraph.edges.empty()) {
        return {};
    }
    const Sweep best =
        std::ranges::min({depth_first_sweep(hypergraph), greedy_sweep(hypergraph, 1), greedy_sweep(hypergraph, -1)}, {},
                         [&](const Sweep& sweep) { return cost_of(hypergraph, sweep); });

    std::vector<Formula> order;
    std::vector<bool> placed(hypergraph.vertices.size());
    for (const Index edge : best) {
        for (const Index vertex : hypergraph.edges[edge]) {
            if (!placed[vertex]) {
                placed[vertex] = true;
                order.push_back(hypergraph.vertices[vertex].formula);
            }
        }
    }
    return order;
}

} // namespace hunch
