#include "engine/circuit/nearest.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hunch {

namespace {

/// Fewer changes come first, and then less surprise. What is impossible is infinite in both.
struct Cost {
    double changes, surprise;

    Cost operator+(const Cost& other) const { return {changes + other.changes, surprise + other.surprise}; }
    Cost operator-(const Cost& other) const { return {changes - other.changes, surprise - other.surprise}; }
    auto operator<=>(const Cost&) const = default;
};

constexpr Cost impossible{std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};

} // namespace

std::optional<Assignment> nearest_assignment(const Circuit& circuit, std::span<const double> probabilities,
                                             std::span<const std::int32_t> changes, std::size_t first_root) {
    std::vector<Cost> weights(probabilities.size());
    std::ranges::transform(probabilities, changes, weights.begin(), [](double probability, double count) {
        return probability > 0 ? Cost{count, -std::log(probability)} : impossible;
    });

    // A layer that is skipped takes its cheapest outcome, so the costs of edges are relative to that.
    Assignment found{.root = first_root, .outcomes = {}, .log_probability = 0};
    for (const auto& layer : circuit.layers) {
        const auto own = layer.slice(std::span(weights));
        const auto cheapest = std::ranges::min_element(own);
        found.outcomes.push_back(static_cast<std::uint32_t>(cheapest - own.begin()));
        found.log_probability -= cheapest->surprise;
        std::ranges::transform(own, own.begin(), [least = *cheapest](const Cost& cost) { return cost - least; });
    }

    std::vector<Cost> costs(circuit.node_count(), impossible);
    costs[Circuit::true_node] = {0, 0};
    const auto through = [&](const Circuit::Edge& edge) { return weights[edge.weight] + costs[edge.child]; };
    const auto best_edge = [&](std::size_t node) { return std::ranges::min(circuit.edges_of(node), {}, through); };
    for (std::size_t node = Circuit::true_node + 1; node < costs.size(); ++node) {
        costs[node] = through(best_edge(node));
    }

    const auto roots = std::span(circuit.roots).subspan(first_root);
    const auto root = std::ranges::min_element(roots, {}, [&](std::uint32_t node) { return costs[node]; });
    if (root == roots.end() || costs[*root] == impossible) {
        return std::nullopt;
    }
    found.root += static_cast<std::size_t>(root - roots.begin());
    found.log_probability -= costs[*root].surprise;
    std::uint32_t node = *root;
    for (std::size_t layer = circuit.layers.size(); layer-- > 0;) {
        if (node >= circuit.layers[layer].first_node) {
            const auto edge = best_edge(node);
            found.outcomes[layer] = edge.weight - circuit.layers[layer].first_weight;
            node = edge.child;
        }
    }
    return found;
}

} // namespace hunch
