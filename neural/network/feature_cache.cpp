#include "neural/network/feature_cache.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"
#include "neural/data/dataset.hpp"

#include <ATen/ops/stack.h>

#include <map>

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
        ++batches_;
        for (std::size_t index = 0; index < batch.size(); ++index) {
            rows[missing[first + index]] = computed[index];
            if (is_steady(batch[index])) {
                keep(batch[index], computed[index], {batches_, std::ssize(batch), static_cast<std::int64_t>(index)});
            }
        }
    }
    lock.unlock();
    return at::stack(rows);
}

FeatureCache::Layout FeatureCache::layout(std::uint64_t revision) {
    const std::scoped_lock lock(mutex_);
    forget_stale(revision);
    Layout layout;
    for (const auto& [serial, rows] : by_source_) {
        if (const auto source = rows.source.lock()) {
            for (const auto& [row, kept] : rows.features) {
                layout.emplace_back(Input{source, row}, kept.second);
            }
        }
    }
    return layout;
}

void FeatureCache::refill(Layout layout, std::uint64_t revision, const Compute& compute) {
    const std::scoped_lock lock(mutex_);
    forget_stale(revision);
    std::map<std::pair<std::int64_t, std::int64_t>, Layout> batches;
    for (auto& [input, place] : layout) {
        if (place.position < 0 || place.position >= place.size || std::cmp_greater(place.size, largest_batch) ||
            input.row < 0 || input.row >= input.source->size()) {
            fail("{} can't have been computed", input.name());
        }
        batches[{place.batch, place.size}].emplace_back(std::move(input), place);
    }
    for (const auto& [key, rows] : batches) {
        check_interrupt();
        // Any row can stand in for one that was not kept.
        std::vector<Input> batch(static_cast<std::size_t>(key.second), rows.front().first);
        for (const auto& [input, place] : rows) {
            batch[static_cast<std::size_t>(place.position)] = input;
        }
        const auto computed = compute(batch);
        ++batches_;
        for (const auto& [input, place] : rows) {
            keep(input, computed[place.position], {batches_, place.size, place.position});
        }
    }
}

at::Tensor FeatureCache::find(const Input& input) const {
    const auto rows = by_source_.find(input.source->serial());
    if (rows == by_source_.end()) {
        return {};
    }
    const auto found = rows->second.features.find(input.row);
    return found == rows->second.features.end() ? at::Tensor() : found->second.first;
}

void FeatureCache::keep(const Input& input, const at::Tensor& features, Place place) {
    const auto cost = static_cast<std::int64_t>(features.nbytes()) + bytes_per_tensor;
    // A source of one row is a query's own tensor or numbers, and will not come again.
    if (bytes_ + cost > limit_ || input.source->size() == 1) {
        return;
    }
    Rows& rows = by_source_[input.source->serial()];
    rows.source = input.source;
    if (rows.features.try_emplace(input.row, features.clone(), place).second) {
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
