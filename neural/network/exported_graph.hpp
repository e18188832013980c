#pragma once

#include "neural/network/module.hpp"

#include <nlohmann/json_fwd.hpp>

namespace hunch {

/// A graph of torch.export: a list of ATen operators, which run through LibTorch's dispatcher. LibTorch as it is
/// packaged has no runtime of its own for these.
class ExportedGraph {
public:
    explicit ExportedGraph(const nlohmann::json& graph);
    ExportedGraph(const ExportedGraph&) = delete;
    ExportedGraph& operator=(const ExportedGraph&) = delete;
    ~ExportedGraph();

    /// `inputs` has the weights too. Threads may run at once.
    [[nodiscard]] at::Tensor run(const NamedTensors& inputs) const;
    [[nodiscard]] bool ends_in_sigmoid() const;

private:
    struct Node;
    void add_nodes(const nlohmann::json& graph);

    std::vector<Node> nodes_;
    std::string output_;
};

/// From the number that the format gives a type.
at::ScalarType exported_type(int code);

} // namespace hunch
