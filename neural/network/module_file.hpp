#pragma once

#include "neural/network/module.hpp"

#include <filesystem>

namespace hunch {

struct ModuleFile {
    Module module;
    /// For model files. If the module's weights are out of reach, this tells it from every other.
    std::string architecture = "file";
};

/// Loads a TorchScript file, or a package of torch.export or AOTInductor, whatever its name. These are programs.
/// Only TorchScript has tensors that learn.
ModuleFile load_module(const std::filesystem::path& path);

} // namespace hunch
