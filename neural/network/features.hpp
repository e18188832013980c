#pragma once

#include "engine/model/choice.hpp"
#include "neural/network/prediction_cache.hpp"

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

#include <map>

namespace hunch {

class Network;

/// What the networks of one pass read: rows, or what a backbone makes of them. Each backbone runs once, on each
/// distinct input, however many networks and arguments read it.
class Features {
public:
    /// `random` is null except in training.
    explicit Features(const at::Generator* random) : random_(random) {}

    /// All inputs must be announced before any is asked for.
    void expect(const Network& reader, std::span<const Input> inputs);
    /// One batch for each of the reader's arguments.
    std::vector<at::Tensor> arguments(const Network& reader, const Head& head, std::span<const Input> inputs);
    [[nodiscard]] const at::Generator* random() const { return random_; }

private:
    struct Output {
        std::vector<Input> inputs;
        boost::unordered_flat_map<CallKey, std::int64_t> rows;
        at::Tensor features;
    };

    const at::Generator* random_;
    std::map<const Network*, Output> outputs_;
};

} // namespace hunch
