#pragma once

#include "engine/formula/graph.hpp"

namespace hunch {

/// Decision diagrams as flat arrays. Node 0 is false and node 1 is true. The others come in layers, one for each
/// variable, and their edges lead to earlier layers. Weights are one array with an entry for every outcome of every
/// layer. A layer's weights sum to 1, so an edge may skip layers.
struct Circuit {
    struct Layer {
        Variable variable;
        std::uint32_t outcomes, first_weight, first_node;

        template <class T>
        [[nodiscard]] std::span<T> slice(std::span<T> weights) const {
            return weights.subspan(first_weight, outcomes);
        }
    };
    struct Edge {
        std::uint32_t weight, child;
    };

    static constexpr std::uint32_t false_node = 0;
    static constexpr std::uint32_t true_node = 1;

    std::vector<Layer> layers;
    std::vector<std::uint32_t> first_edge{0, 0, 0};
    std::vector<Edge> edges;
    std::vector<std::uint32_t> roots;

    [[nodiscard]] std::size_t node_count() const { return first_edge.size() - 1; }
    [[nodiscard]] std::size_t weight_count() const {
        return layers.empty() ? 0 : layers.back().first_weight + layers.back().outcomes;
    }
    [[nodiscard]] std::span<const Edge> edges_of(std::size_t node) const {
        return std::span(edges).subspan(first_edge[node], first_edge[node + 1] - first_edge[node]);
    }
};

} // namespace hunch
