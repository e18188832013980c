#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>
#include <hunch/network_options.hpp>

#include <functional>
#include <map>
#include <string>

namespace hunch {

using NamedTensors = std::map<std::string, at::Tensor>;
using RowShape = std::vector<std::int64_t>;

/// What a network computes, and the tensors that it learns.
struct Module {
    /// Logits for a batch, given one tensor for each argument. `random` is null except in training.
    std::function<at::Tensor(const std::vector<at::Tensor>& arguments, const at::Generator* random)> forward;
    /// Parameters are the tensors that require a gradient. The rest is saved with them.
    NamedTensors tensors;

    /// Only for a model that is no network. It learns once an epoch, from inputs and the target of each label.
    std::function<void(const std::vector<at::Tensor>& arguments, const at::Tensor& targets)> fit = {};
    /// For such a model, returns a function that brings back its present state.
    std::function<std::function<void()>()> checkpoint = {};
    /// It ends in a sigmoid, which neural facts must not apply a second time.
    bool squashes = false;
    /// It has a sigmoid or a softmax somewhere in machine code, where nobody can watch it.
    bool hides_squashing = false;
    NetworkOptions options = {};
    /// Where it was loaded from, for messages.
    std::string file = {};
    /// In training, what it gives for a row depends on the other rows.
    bool normalises_batches = false;
    /// What else `forward` reads, which has to be on the same device.
    std::vector<at::Tensor> constants = {};
    /// Where its arguments must be.
    at::Device device = at::kCPU;
};

/// Those whose names begin with the prefix, without it.
NamedTensors under(std::string_view prefix, const NamedTensors& tensors);

/// The same module, sharing its tensors.
Module with_options(Module module, const NetworkOptions& options);

/// Makes a module with fresh weights, for arguments whose rows have these shapes.
using ModuleFactory = std::function<Module(const std::vector<RowShape>& arguments, const at::Generator& random)>;

} // namespace hunch
