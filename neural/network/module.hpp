#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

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
};

/// Makes a module with fresh weights, for arguments whose rows have these shapes.
using ModuleFactory = std::function<Module(const std::vector<RowShape>& arguments, const at::Generator& random)>;

} // namespace hunch
