#pragma once

#include "neural/network/module.hpp"

#include <filesystem>

namespace hunch {

/// A scripted or traced module, with its tensors named as in its `state_dict`.
Module load_torchscript(const std::filesystem::path& path);

} // namespace hunch
