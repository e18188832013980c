#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <span>

namespace hunch {

/// Scans of dark writing on light paper, as bytes `[count, height, width]` in which 0 is paper. Each is scaled to fit
/// with its proportions kept, and is set at the left, in the middle of the height.
at::Tensor read_scans(std::span<const std::filesystem::path> files, std::int64_t height, std::int64_t width);

} // namespace hunch
