#pragma once

#include <ATen/core/Tensor.h>

namespace hunch {

/// `relu(max_pool2d(conv2d(input, weight, bias), 2))`, with its gradient. Several times faster for thin layers.
at::Tensor conv_pool_relu(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& bias);

} // namespace hunch
