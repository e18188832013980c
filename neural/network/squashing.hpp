#pragma once

#include "neural/network/module.hpp"

#include <optional>

namespace hunch {

/// Whether what the module gives came out of a sigmoid or a softmax, found by running it again on these arguments.
/// Nothing if they can't tell.
std::optional<bool> ends_in_squashing(const Module& module, const std::vector<at::Tensor>& arguments);

[[nodiscard]] bool is_within_0_and_1(const at::Tensor& values);

} // namespace hunch
