#pragma once

#include <ATen/core/Tensor.h>

namespace hunch {

/// From `cpu`, `cuda` or `cuda:1`. Throws Error unless it is there.
at::Device device_named(const std::string& name);

/// Moves the numbers and keeps the handles, so all that holds one of these tensors follows. Tensors that were the same
/// memory still are.
void move_in_place(const std::vector<at::Tensor>& tensors, at::Device device);

} // namespace hunch
