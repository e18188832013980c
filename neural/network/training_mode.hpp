#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

#include <functional>

namespace hunch {

/// Runs `forward` of a PyTorch module between `set_training(true)` and `set_training(false)`. Layers such as dropout
/// draw from LibTorch's global generator. Meanwhile that has the state of `ours`, so that the seed decides and the
/// host's own random numbers are left as they were. The generator of another device is seeded from `ours`.
at::Tensor in_training_mode(const std::function<void(bool)>& set_training, at::Generator ours,
                            const std::function<at::Tensor()>& forward, at::Device device = at::kCPU);

} // namespace hunch
