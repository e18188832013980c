#include "neural/data/dataset.hpp"

#include "engine/error.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/affine_grid_generator.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/grid_sampler.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/upsample_bilinear2d.h>
#include <fmt/ranges.h>

#include <algorithm>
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

at::Tensor distort(const at::Tensor& pictures, const Augmentation& limits, const at::Generator& random) {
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

at::Tensor batch_of(const Source& source, std::span<const std::int64_t> rows, const at::Generator* random) {
    if (const auto* dataset = dynamic_cast<const Dataset*>(&source)) {
        return dataset->batch(rows, random);
    }
    std::vector<at::Tensor> tensors;
    for (const auto index : rows) {
        const Array row = source.row(index);
        tensors.push_back(at::tensor(row.values, at::kFloat).view(row.shape));
    }
    return at::stack(tensors);
}

} // namespace

Dataset::Dataset(std::string name, const at::Tensor& rows, Augmentation augmentation, Grey grey)
    : Source(std::move(name)), augmentation_(augmentation), grey_(grey) {
    if (!rows.defined() || rows.dim() == 0) {
        fail("the tensor for {} has no rows", this->name());
    }
    if (augmentation.any() && rows.dim() < 3) {
        fail("data set {} can't be augmented: its rows are not pictures", this->name());
    }
    rows_ = rows.detach().contiguous();
}

Array Dataset::row(std::int64_t index) const {
    const auto shape = rows_.sizes().slice(1);
    const auto count = rows_.numel() / size();
    Array array{.shape = shape.vec(), .values = {}, .integral = !rows_.is_floating_point()};
    if (rows_.scalar_type() == at::kByte) { // labels are read one by one, and a tensor operation costs microseconds
        const auto* first = rows_.const_data_ptr<std::uint8_t>() + (index * count);
        array.values.assign(first, first + count);
    } else {
        const auto numbers = rows_[index].to(at::kDouble);
        array.values.assign(numbers.const_data_ptr<double>(), numbers.const_data_ptr<double>() + count);
    }
    return array;
}

at::Tensor Dataset::batch(std::span<const std::int64_t> indices, const at::Generator* random) const {
    auto batch = rows_.index_select(0, at::tensor(at::IntArrayRef(indices.data(), indices.size())));
    if (batch.scalar_type() == at::kByte) {
        batch = batch.to(at::kFloat).div_(255);
    } else if (batch.is_floating_point() || augmentation_.any()) {
        batch = batch.to(at::kFloat);
    }
    if (grey_ == Grey::add_channel && batch.dim() == 3) {
        batch = batch.unsqueeze(1);
    }
    return random != nullptr && augmentation_.any() ? distort(batch, augmentation_, *random) : batch;
}

std::vector<at::Tensor> gather(std::span<const Input> inputs, std::size_t arity, const at::Generator* random) {
    std::vector<at::Tensor> arguments;
    std::vector<std::int64_t> rows;
    for (std::size_t argument = 0; argument < arity; ++argument) {
        std::vector<at::Tensor> runs;
        for (std::size_t at = argument; at < inputs.size();) {
            const Input& first = inputs[at];
            for (rows.clear(); at < inputs.size() && inputs[at].source == first.source; at += arity) {
                rows.push_back(inputs[at].row);
            }
            runs.push_back(batch_of(*first.source, rows, random));
            const auto shape = runs.back().sizes().slice(1);
            if (const auto expected = runs.front().sizes().slice(1); shape != expected) {
                fail("{} has the shape [{}] and {} has [{}], but one network reads both", inputs[argument].name(),
                     fmt::join(expected, ","), first.name(), fmt::join(shape, ","));
            }
        }
        arguments.push_back(runs.size() == 1 ? runs.front() : at::cat(runs));
    }
    return arguments;
}

} // namespace hunch
