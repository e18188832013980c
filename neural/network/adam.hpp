#pragma once

#include "neural/network/module.hpp"

namespace hunch {

/// The AdamW optimiser of one module.
class Adam {
public:
    /// Starts with no history, over those of the tensors that require a gradient.
    explicit Adam(const NamedTensors& tensors);

    [[nodiscard]] const std::vector<at::Tensor>& parameters() const { return parameters_; }
    /// The tensors themselves, not copies, so that a model file can be read into them.
    [[nodiscard]] const NamedTensors& state() const { return state_; }
    /// Takes one gradient for each parameter. An undefined one leaves its parameter alone.
    void step(const std::vector<at::Tensor>& gradients, double learning_rate, double weight_decay);

private:
    std::vector<at::Tensor> parameters_, means_, squares_, steps_;
    NamedTensors state_;
};

} // namespace hunch
