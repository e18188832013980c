#pragma once

#include "engine/model/input.hpp"

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <span>

namespace hunch {

/// Identifies the inputs of one network call.
using CallKey = boost::container::small_vector<std::pair<std::uint64_t, std::int64_t>, 2>;
CallKey key_of(std::span<const Input> call);

/// A network's recent outputs. It also guesses what a loop over a data set will ask for next, so that calls made one
/// by one still reach the network in batches.
class PredictionCache {
public:
    /// Empty if the call is not cached. Valid until the next change.
    [[nodiscard]] std::span<const float> find(std::span<const Input> call) const;
    void store(std::span<const Input> call, std::span<const float> logits);
    void clear();

    /// After a miss: appends the inputs of the calls that are likely to follow it.
    void append_likely_calls(std::span<const Input> call, std::vector<Input>& inputs);

private:
    [[nodiscard]] std::vector<std::int64_t> stride_to(std::span<const Input> call) const;

    boost::unordered_flat_map<CallKey, std::uint32_t> offsets_;
    std::vector<float> logits_;
    std::size_t width_ = 0;
    CallKey last_computed_;
};

} // namespace hunch
