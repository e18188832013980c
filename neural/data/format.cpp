#include "neural/data/format.hpp"

#include "engine/error.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_upsample_bilinear2d_aa.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/full_like.h>
#include <fmt/ranges.h>

#include <cmath>

namespace hunch {

namespace {

constexpr double most_pixels = 250e6;

at::Tensor with_channels(const at::Tensor& pictures, std::int64_t wanted, double background) {
    const std::int64_t present = pictures.size(1);
    if (present == wanted) {
        return pictures;
    }
    if (present > 4) {
        fail("a picture has 1 to 4 channels, and this has {}; if they come last, give the option channels_last(true)",
             present);
    }
    const bool bytes = pictures.scalar_type() == at::kByte, has_alpha = present % 2 == 0;
    const double white = bytes ? 255 : 1;
    const auto stored = [&](const at::Tensor& values) { return bytes ? values.round().to(at::kByte) : values; };
    auto colours = pictures.narrow(1, 0, has_alpha ? present - 1 : present);
    const auto alpha = pictures.narrow(1, present - 1, 1);
    if (wanted == 4) {
        return at::cat({colours.expand({-1, 3, -1, -1}), has_alpha ? alpha : at::full_like(alpha, white)}, 1);
    }
    if (has_alpha) {
        const auto cover = alpha / white;
        colours = stored((colours * cover) + ((1 - cover) * (background * white / 255)));
    }
    if (wanted == 1 && colours.size(1) == 3) { // the luma of ITU-R BT.601
        const auto planes = colours.split(1, 1);
        return stored((planes[0] * 0.299) + (planes[1] * 0.587) + (planes[2] * 0.114));
    }
    return colours.expand({-1, wanted, -1, -1});
}

at::Tensor resized(const at::Tensor& pictures, std::vector<std::int64_t> size) {
    const std::int64_t height = pictures.size(2), width = pictures.size(3);
    if (size.size() == 1) {
        const std::int64_t shorter = std::min(height, width);
        size = {size[0] * height / shorter, size[0] * width / shorter};
    }
    if (static_cast<double>(size[0]) * static_cast<double>(size[1]) > most_pixels) {
        fail("resized to {} x {}, it would be past the limit of {:.0f} pixels", size[0], size[1], most_pixels);
    }
    return size == std::vector{height, width} ? pictures : at::_upsample_bilinear2d_aa(pictures, size, false);
}

at::Tensor centre(const at::Tensor& pictures, std::int64_t height, std::int64_t width) {
    if (pictures.size(2) < height || pictures.size(3) < width) {
        fail("it is {} high and {} wide, which is less than crop({}, {}); resize it first", pictures.size(2),
             pictures.size(3), height, width);
    }
    // Halves round to even, as in torchvision.
    const auto margin = [](std::int64_t spare) { return std::lrint(static_cast<double>(spare) / 2); };
    return pictures.narrow(2, margin(pictures.size(2) - height), height)
        .narrow(3, margin(pictures.size(3) - width), width);
}

} // namespace

at::Tensor Format::apply(at::Tensor pictures) const {
    if (!any()) {
        return pictures;
    }
    if (pictures.dim() != 3 && pictures.dim() != 4) {
        fail("its options are for pictures, and a row has the shape [{}]", fmt::join(pictures.sizes().slice(1), ","));
    }
    const bool is_flat = pictures.dim() == 3;
    if (is_flat) {
        pictures = pictures.unsqueeze(1);
    } else if (channels_last) {
        pictures = pictures.permute({0, 3, 1, 2});
    } else if (pictures.size(1) > 4 && pictures.size(3) <= 4) {
        fail("a row of the shape [{}] seems to have its channels last; give the option channels_last(true)",
             fmt::join(pictures.sizes().slice(1), ","));
    }
    if (pictures.scalar_type() != at::kByte) {
        pictures = pictures.to(at::kFloat);
    }
    if (channels != 0) {
        pictures = with_channels(pictures, channels, background);
    }
    if (!resize.empty()) {
        pictures = resized(pictures, resize);
    }
    if (!crop.empty()) {
        pictures = centre(pictures, crop[0], crop[1]);
    }
    return (is_flat && channels == 0 ? pictures.squeeze(1) : pictures).contiguous();
}

} // namespace hunch
