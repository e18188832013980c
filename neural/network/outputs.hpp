#pragma once

#include "engine/model/choice.hpp"
#include "neural/network/module.hpp"

namespace hunch {

/// Logits from what a module gives for these calls: contiguous floats, a row for each. Throws Error if they are not
/// what the module says they are. Only a module that hunch did not make itself is `suspect`.
at::Tensor as_logits(const at::Tensor& output, const NetworkOptions& options, bool squashed, bool suspect,
                     const Head& head, std::span<const Input> inputs);

} // namespace hunch
