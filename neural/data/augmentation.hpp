#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

namespace hunch {

/// The largest random change to a picture during training.
struct Augmentation {
    double shift = 0;  // pixels
    double rotate = 0; // degrees
    double scale = 0;  // share of the size
    double slant = 0;  // degrees
    double warp = 0;   // pixels, by which each part of the picture moves on its own
    bool flip_horizontal = false;
    bool flip_vertical = false;

    [[nodiscard]] bool moves() const { return shift != 0 || rotate != 0 || scale != 0 || slant != 0 || warp != 0; }
    [[nodiscard]] bool any() const { return moves() || flip_horizontal || flip_vertical; }
    [[nodiscard]] at::Tensor apply(at::Tensor pictures, const at::Generator& random) const;
};

} // namespace hunch
