#pragma once

#include "neural/network/module.hpp"

#include <filesystem>

namespace hunch {

/// Returns a function that copies the `state_dict` in a safetensors file into a module. That throws Error, and changes
/// nothing, unless the names and the shapes agree.
std::function<void(const Module&)> weights_in(const std::filesystem::path& path);

/// Writes the module's `state_dict` as a safetensors file.
void save_weights(const std::filesystem::path& path, const Module& module);

} // namespace hunch
