#include "engine/components.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace hunch {

std::vector<std::vector<std::uint32_t>> strong_components(std::size_t vertices, std::span<const Arc> arcs) {
    const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(),
                                                     vertices);
    std::vector<std::size_t> component_of(vertices);
    const auto count = boost::strong_components(
        graph, boost::make_iterator_property_map(component_of.begin(), get(boost::vertex_index, graph)));
    std::vector<std::vector<std::uint32_t>> components(count);
    for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
        components[component_of[vertex]].push_back(vertex);
    }
    return components;
}

} // namespace hunch
