#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>

namespace hunch {

/// Reads an IDX file, gzipped or not. Throws Error unless it holds exactly what its header promises.
at::Tensor read_idx(const std::filesystem::path& path);

} // namespace hunch
