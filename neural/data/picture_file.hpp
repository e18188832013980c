#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>

namespace hunch {

/// A PNG or JPEG file, whatever its name, turned as its EXIF orientation says. The result is bytes
/// `[channels, height, width]`: grey, grey with alpha, RGB or RGBA. Throws Error for a file that is cut or damaged.
at::Tensor read_picture(const std::filesystem::path& file);

} // namespace hunch
