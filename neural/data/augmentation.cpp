#include "neural/data/augmentation.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/affine_grid_generator.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/grid_sampler.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/upsample_bilinear2d.h>
#include <ATen/ops/where.h>

#include <numbers>

namespace hunch {

namespace {

/// Moves the knots of a coarse grid at random, and fills in between them.
at::Tensor warped_grid(const at::Tensor& transforms, at::IntArrayRef sizes, double pixels,
                       const at::Generator& random) {
    constexpr std::int64_t spacing = 12;
    const auto height = static_cast<double>(sizes[2]);
    const auto width = static_cast<double>(sizes[3]);
    // The outermost knots lie on the centres of the outermost pixels.
    const auto inset = at::tensor({1 - (1 / width), 1 - (1 / height), 1.0}, at::kFloat);
    const auto knots = at::affine_grid_generator(
        transforms.view({-1, 2, 3}) * inset, {sizes[0], 1, 2 + (sizes[2] / spacing), 2 + (sizes[3] / spacing)}, true);
    const auto moves =
        at::empty(knots.sizes()).uniform_(-2 * pixels, 2 * pixels, random) / at::tensor({width, height}, at::kFloat);
    const auto planes = (knots + moves).permute({0, 3, 1, 2}).contiguous();
    return at::upsample_bilinear2d(planes, sizes.slice(2), true).permute({0, 2, 3, 1});
}

at::Tensor move_pixels(const at::Tensor& pictures, const Augmentation& limits, const at::Generator& random) {
    const auto draw = [&](double limit) { return at::empty({pictures.size(0)}).uniform_(-limit, limit, random); };
    const auto height = static_cast<double>(pictures.size(-2));
    const auto width = static_cast<double>(pictures.size(-1));
    const auto angle = draw(limits.rotate * std::numbers::pi / 180);
    const auto zoom_x = draw(limits.scale).add_(1);
    const auto zoom_y = draw(limits.scale).add_(1);
    const auto lean = limits.slant == 0 ? angle.sin() : angle.sin() + draw(limits.slant * std::numbers::pi / 180).tan();
    // The grid spans -1 to 1 on both axes, so a rotation has to allow for the aspect ratio.
    const auto transforms =
        at::stack({angle.cos().mul_(zoom_x), lean * (-height / width), draw(2 * limits.shift / width),
                   angle.sin().mul_(width / height), angle.cos().mul_(zoom_y), draw(2 * limits.shift / height)},
                  1);
    const auto planes = pictures.view({pictures.size(0), -1, pictures.size(-2), pictures.size(-1)});
    const auto grid = limits.warp == 0 ? at::affine_grid_generator(transforms.view({-1, 2, 3}), planes.sizes(), false)
                                       : warped_grid(transforms, planes.sizes(), limits.warp, random);
    constexpr int bilinear = 0;
    constexpr int repeat_border = 1;
    return at::grid_sampler(planes, grid, bilinear, repeat_border, false).view_as(pictures);
}

at::Tensor flip_half(const at::Tensor& pictures, std::int64_t axis, const at::Generator& random) {
    std::vector<std::int64_t> shape(pictures.dim(), 1);
    shape.front() = pictures.size(0);
    return at::where(at::empty(shape).uniform_(0, 1, random) < 0.5, pictures.flip(axis), pictures);
}

} // namespace

at::Tensor Augmentation::apply(at::Tensor pictures, const at::Generator& random) const {
    if (flip_horizontal) {
        pictures = flip_half(pictures, -1, random);
    }
    if (flip_vertical) {
        pictures = flip_half(pictures, -2, random);
    }
    return moves() ? move_pixels(pictures, *this, random) : pictures;
}

} // namespace hunch
