#include "neural/network/feature_cache.hpp"

#include "engine/interrupt.hpp"
#include "neural/data/dataset.hpp"

#include <ATen/ops/stack.h>

namespace hunch {

namespace {

/// The activations of a large network for this many pictures take some hundred megabytes.
constexpr std::size_t largest_batch = 32;
constexpr std::int64_t bytes_per_tensor = 256;

bool is_augmented(const Input& input) {
    const auto* dataset = dynamic_cast<const Dataset*>(input.source.get());
    return dataset != nullptr && dataset->is_augmented();
}

} // namespace

at::Tensor FeatureCache::features(std::span<const Input> inputs, std::uint64_t revision, bool training,
                                  const Compute& compute) {
    const auto is_steady = [&](const Input& input) { return !training || !is_augmented(input); };
    std::vector<at::Tensor> rows(inputs.size());
    std::vector<std::size_t> missing;
    std::unique_lock lock(mutex_);
    forget_stale(revision);
    for (std::size_t at = 0; at < inputs.size(); ++at) {
        rows[at] = is_steady(inputs[at]) ? find(inputs[at]) : at::Tensor();
        if (!rows[at].defined()) {
            missing.push_back(at);
        }
    }
    for (std::size_t first = 0; first < missing.size(); first += largest_batch) {
        lock.unlock();
        check_interrupt();
        std::vector<Input> batch;
        for (const std::size_t at :
             std::span(missing).subspan(first, std::min(largest_batch, missing.size() - first))) {
            batch.push_back(inputs[at]);
        }
        const auto computed = compute(batch).unbind();
        lock.lock();
        for (std::size_t index = 0; index < batch.size(); ++index) {
            rows[missing[first + index]] = computed[index];
            if (is_steady(batch[index])) {
                keep(batch[index], computed[index]);
            }
        }
    }
    lock.unlock();
    return at::stack(rows);
}

at::Tensor FeatureCache::find(const Input& input) const {
    const auto rows = by_source_.find(input.source->serial());
    if (rows == by_source_.end()) {
        return {};
    }
    const auto found = rows->second.features.find(input.row);
    return found == rows->second.features.end() ? at::Tensor() : found->second;
}

void FeatureCache::keep(const Input& input, const at::Tensor& features) {
    const auto cost = static_cast<std::int64_t>(features.nbytes()) + bytes_per_tensor;
    // A source of one row is a query's own tensor or numbers, and will not come again.
    if (bytes_ + cost > limit_ || input.source->size() == 1) {
        return;
    }
    Rows& rows = by_source_[input.source->serial()];
    rows.source = input.source;
    if (rows.features.try_emplace(input.row, features.clone()).second) {
        rows.bytes += cost;
        bytes_ += cost;
    }
}

void FeatureCache::forget_stale(std::uint64_t revision) {
    const bool changed = std::exchange(revision_, revision) != revision;
    erase_if(by_source_, [&](const auto& entry) {
        const bool stale = changed || entry.second.source.expired();
        bytes_ -= stale ? entry.second.bytes : 0;
        return stale;
    });
}

} // namespace hunch
