#pragma once

#include <ATen/core/Tensor.h>

namespace hunch {

/// Pictures of one line of writing each, as bytes `[count, height, width]`, redrawn `height` rows high so that the
/// writing always has the same place, size and brightness. The width stays.
at::Tensor normalise_text_lines(const at::Tensor& pictures, std::int64_t height);

} // namespace hunch
