#pragma once

#include "neural/network/prediction_cache.hpp"

#include <ATen/core/Tensor.h>

#include <functional>
#include <mutex>

namespace hunch {

/// What a frozen backbone has made of rows. It keeps the first that it meets, up to a limit: epochs visit every row
/// once, so to replace older ones would gain nothing. Threads may use it at once.
class FeatureCache {
public:
    using Compute = std::function<at::Tensor(std::span<const Input>)>;

    /// One row for each input. All is forgotten when `revision` changes. In `training`, augmented rows are not kept.
    at::Tensor features(std::span<const Input> inputs, std::uint64_t revision, bool training, const Compute& compute);
    void set_limit(std::int64_t bytes) { limit_ = bytes; }

    /// Where a row was computed. LibTorch's rounding depends on the size of the batch, and on the place in it.
    struct Place {
        std::int64_t batch, size, position;
    };
    using Layout = std::vector<std::pair<Input, Place>>;
    /// Of all rows that are kept.
    Layout layout(std::uint64_t revision);
    /// Computes and keeps these rows, each to the last bit as it was.
    void refill(Layout layout, std::uint64_t revision, const Compute& compute);

private:
    struct Rows {
        std::weak_ptr<const Source> source;
        boost::unordered_flat_map<std::int64_t, std::pair<at::Tensor, Place>> features;
        std::int64_t bytes = 0;
    };
    [[nodiscard]] at::Tensor find(const Input& input) const;
    void keep(const Input& input, const at::Tensor& features, Place place);
    void forget_stale(std::uint64_t revision);

    std::int64_t batches_ = 0;
    std::mutex mutex_;
    boost::unordered_flat_map<std::uint64_t, Rows> by_source_;
    std::uint64_t revision_ = 0;
    std::int64_t bytes_ = 0, limit_ = std::int64_t{1} << 30U;
};

} // namespace hunch
