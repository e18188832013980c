#pragma once

#include <ATen/core/Tensor.h>

namespace hunch {

/// The channels and the size that a data set gives its pictures. What is left empty stays as it is.
struct Format {
    bool channels_last = false;            // rows come as [height, width, channels]
    std::int64_t channels = 0;             // 1, 3 or 4
    double background = 255;               // the grey behind transparent parts
    std::vector<std::int64_t> resize = {}; // the height and the width, or only the shorter side
    std::vector<std::int64_t> crop = {};   // the height and the width of the centre

    [[nodiscard]] bool any() const { return channels_last || channels != 0 || !resize.empty() || !crop.empty(); }
    /// For `[count, channels, height, width]` or `[count, height, width]`. Bytes stay bytes, and the rest become
    /// floats.
    [[nodiscard]] at::Tensor apply(at::Tensor pictures) const;
};

} // namespace hunch
