#include "neural/data/text_line.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>

namespace hunch {

namespace {

/// The picture's height, in quartile distances of the ink. That leaves room for ascenders and descenders.
constexpr double window = 5.6;

at::Tensor normalised(const at::Tensor& bytes, std::int64_t height) {
    const auto pictures = bytes.to(at::kFloat);
    const auto ink = pictures.sum(2).add_(1e-3);
    const auto above = ink.cumsum(1) - ink;
    // Quartiles, unlike moments, are hardly moved by a ruled line or a speck.
    const auto row_at = [&](double share) { return (((ink.sum(1, true) * share) - above) / ink).clamp_(0, 1).sum(1); };
    const auto step = ((row_at(0.75) - row_at(0.25)) * (window / static_cast<double>(height))).view({-1, 1, 1});
    const auto offsets = at::arange(height, at::kFloat).add_(0.5 - (static_cast<double>(height) / 2)).view({1, -1, 1});
    const auto sources = row_at(0.5).view({-1, 1, 1}) + (step * offsets);
    // Each new row is a mean of the old rows around its source, weighted by a triangle as wide as the step.
    const auto reach = step.clamp_min(1);
    const auto weights = (1 - ((at::arange(pictures.size(1), at::kFloat).add_(0.5) - sources).abs_() / reach)).relu_();
    const auto lines = (weights / reach).bmm(pictures);
    const auto brightness = lines.square().sum({1, 2}, true) / lines.sum({1, 2}, true).clamp_min_(1);
    return (lines * (160 / brightness.clamp_min(1))).clamp_(0, 255).round_().to(at::kByte);
}

} // namespace

at::Tensor normalise_text_lines(const at::Tensor& pictures, std::int64_t height) {
    if (pictures.dim() != 3 || pictures.scalar_type() != at::kByte) {
        fail("text_line needs grey pictures of bytes");
    }
    std::vector<at::Tensor> parts;
    for (const auto& part : pictures.split(64)) {
        check_interrupt();
        parts.push_back(normalised(part, height));
    }
    return at::cat(parts);
}

} // namespace hunch
