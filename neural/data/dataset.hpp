#pragma once

#include "engine/model/input.hpp"

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

#include <span>

namespace hunch {

/// The largest random change to a picture during training.
struct Augmentation {
    double shift = 0;  // pixels
    double rotate = 0; // degrees
    double scale = 0;  // share of the size
    double slant = 0;  // degrees
    double warp = 0;   // pixels, by which each part of the picture moves on its own

    [[nodiscard]] bool any() const { return shift != 0 || rotate != 0 || scale != 0 || slant != 0 || warp != 0; }
};

/// The rows of a tensor. They stay in the type they came in, and are converted a batch at a time.
class Dataset final : public Source {
public:
    /// Whether networks get a row of two dimensions as it is, or as a picture with one channel.
    enum class Grey : std::uint8_t { as_is, add_channel };

    Dataset(std::string name, const at::Tensor& rows, Augmentation augmentation = {}, Grey grey = Grey::as_is);

    [[nodiscard]] std::int64_t size() const override { return rows_.size(0); }
    [[nodiscard]] Array row(std::int64_t index) const override;
    /// Rows as a network reads them: bytes scaled to 0..1, and other numbers unchanged. `random` augments them.
    [[nodiscard]] at::Tensor batch(std::span<const std::int64_t> indices, const at::Generator* random) const;

private:
    at::Tensor rows_;
    Augmentation augmentation_;
    Grey grey_;
};

/// One batch for each of a network's arguments, from `arity` inputs for each call.
std::vector<at::Tensor> gather(std::span<const Input> inputs, std::size_t arity, const at::Generator* random);

} // namespace hunch
