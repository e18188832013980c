#pragma once

#include "neural/network/module.hpp"

namespace hunch {

/// One item of `layers([...])`, checked and with its defaults filled in: `conv` has filters, kernel, stride and
/// padding; `linear` its width; `max_pool` and `avg_pool` their size; `dropout` its share; `lstm` its
/// width; `tensor` its outputs, slices and rank; `slice` its first feature and their number. A second kernel and
/// padding, or a second size, are those across the picture.
struct LayerSpec {
    std::string name;
    std::vector<double> arguments;

    [[nodiscard]] bool has_weights() const {
        return name == "conv" || name == "linear" || name == "tensor" || name == "batch_norm" || name.ends_with("lstm");
    }
};

/// A chain of layers whose input sizes follow from the data. Several arguments are joined along their first axis.
/// Tensors are named as in PyTorch's `Sequential`.
ModuleFactory layer_chain(std::vector<LayerSpec> layers);

} // namespace hunch
