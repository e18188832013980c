#pragma once

#include "neural/network/module.hpp"

#include <filesystem>

namespace hunch {

struct Safetensors {
    NamedTensors tensors;
    std::map<std::string, std::string> metadata;
};

/// Throws Error unless the file is well formed and whole.
Safetensors read_safetensors(const std::filesystem::path& path);

/// Replaces the file atomically.
void write_safetensors(const std::filesystem::path& path, const Safetensors& content);

} // namespace hunch
