#include "neural/network/prediction_cache.hpp"

#include <algorithm>

namespace hunch {

namespace {

constexpr std::size_t most_calls = 100'000;
constexpr std::size_t most_logits = std::size_t{1} << 24U;
constexpr std::int64_t longest_guess = 256;

/// Moves each input some strides on, and says whether all are still rows of their sources.
bool advance(std::span<Input> call, std::span<const std::int64_t> stride, std::int64_t times) {
    bool inside = true;
    for (std::size_t at = 0; at < call.size(); ++at) {
        call[at].row += times * stride[at];
        inside = inside && call[at].row >= 0 && call[at].row < call[at].source->size();
    }
    return inside;
}

} // namespace

CallKey key_of(std::span<const Input> call) {
    CallKey key;
    for (const Input& input : call) {
        key.emplace_back(input.source->serial(), input.row);
    }
    return key;
}

std::span<const float> PredictionCache::find(std::span<const Input> call) const {
    const auto found = offsets_.find(key_of(call));
    return found == offsets_.end() ? std::span<const float>() : std::span(logits_).subspan(found->second, width_);
}

void PredictionCache::store(std::span<const Input> call, std::span<const float> logits) {
    if (offsets_.size() >= most_calls || logits_.size() >= most_logits || logits.size() != width_) {
        clear();
    }
    width_ = logits.size();
    last_computed_ = key_of(call);
    if (offsets_.try_emplace(last_computed_, static_cast<std::uint32_t>(logits_.size())).second) {
        logits_.insert(logits_.end(), logits.begin(), logits.end());
    }
}

void PredictionCache::clear() {
    offsets_.clear();
    logits_.clear();
}

/// One row on, if the previous row is cached: that serves any number of interleaved loops. Otherwise the step from
/// the last call, which serves a loop that runs backwards, skips rows or holds an argument fixed.
std::vector<std::int64_t> PredictionCache::stride_to(std::span<const Input> call) const {
    std::vector<std::int64_t> stride(call.size(), 1);
    std::vector<Input> previous(call.begin(), call.end());
    if ((!advance(previous, stride, -1) || find(previous).empty()) && last_computed_.size() == call.size()) {
        for (std::size_t at = 0; at < call.size(); ++at) {
            stride[at] = call[at].row - last_computed_[at].second;
        }
    }
    return stride;
}

// The guess is as long as the run of cached calls that leads up to the miss. So batches double while a loop goes on,
// a lone call costs one row, and guessing at most doubles the work.
void PredictionCache::append_likely_calls(std::span<const Input> call, std::vector<Input>& inputs) {
    const auto stride = stride_to(call);
    std::vector<Input> cursor(call.begin(), call.end());
    std::int64_t run = 0;
    while (run < longest_guess && advance(cursor, stride, -1) && !find(cursor).empty()) {
        ++run;
    }
    std::ranges::copy(call, cursor.begin());
    for (; run > 1 && advance(cursor, stride, 1) && find(cursor).empty(); --run) {
        inputs.insert(inputs.end(), cursor.begin(), cursor.end());
    }
}

} // namespace hunch
