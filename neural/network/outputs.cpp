#include "neural/network/outputs.hpp"

#include "engine/error.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace hunch {

namespace {

/// Probabilities in a table have been rounded, perhaps to two places.
constexpr double rounding = 0.05;

double sum_of(std::span<const float> row) { return std::reduce(row.begin(), row.end(), 0.0); }

/// The index of the first row of `width` numbers that is not probabilities, if there is one.
std::optional<std::size_t> first_improper(std::span<const float> values, std::size_t width, double tolerance) {
    for (std::size_t first = 0; first < values.size(); first += width) {
        const auto row = values.subspan(first, width);
        if (!std::ranges::all_of(row, [](float value) { return value >= 0 && value <= 1 + 1e-5; }) ||
            (width > 1 && std::abs(sum_of(row) - 1) > tolerance)) {
            return first / width;
        }
    }
    return std::nullopt;
}

} // namespace

at::Tensor as_logits(const at::Tensor& output, const NetworkOptions& options, bool squashed, bool suspect,
                     const Head& head, std::span<const Input> inputs) {
    const std::span values(output.const_data_ptr<float>(), static_cast<std::size_t>(output.numel()));
    const std::size_t width = head.is_fact ? 1 : head.width();
    if (options.probabilities) {
        if (const auto index = first_improper(values, width, rounding)) {
            const auto row = values.subspan(*index * width, width);
            fail("gives {} for {}, and these are not probabilities{}", row.first(std::min<std::size_t>(width, 10)),
                 inputs[*index * width / output.size(1) * head.arity].name(),
                 width > 1 ? fmt::format(" that add up to 1: their sum is {:.3g}", sum_of(row)) : "");
        }
        // Never zero, so that logic can revise even a certain mistake.
        return head.is_fact ? output.clamp_max(1).logit(1e-7) : output.add(1e-30).log();
    }
    if (head.is_fact) {
        return squashed ? output.logit(1e-7) : output;
    }
    // A second softmax would flatten every prediction without a word. A few rows of logits may be near one by chance.
    constexpr std::size_t enough_rows = 8;
    const double tolerance = values.size() >= enough_rows * width ? rounding : 1e-5;
    if (suspect && width > 1 && (squashed || !first_improper(values, width, tolerance))) {
        fail("gives probabilities, and hunch expects logits: leave out its final {}, or say so with "
             "outputs(probabilities), scores(probabilities), or in C++ {{.probabilities = true}}",
             first_improper(values, width, rounding) ? "sigmoid" : "softmax");
    }
    return output;
}

} // namespace hunch
