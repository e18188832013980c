#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

namespace hunch {

struct TrainProgress {
    /// Counts from 1.
    std::int64_t epoch = 0;
    std::int64_t epochs = 0;
    /// How many of this epoch's examples are done.
    std::int64_t done = 0;
    std::int64_t examples = 0;
    double loss = 0;
    /// Every number that train/3 gives a monitor, such as `validation` or `revised`.
    std::map<std::string, double> figures;
};

/// The options of train/3. What is left empty keeps its default.
struct TrainOptions {
    std::optional<std::string> method = {};
    std::optional<int> epochs = {};
    std::optional<int> batch = {};
    std::optional<std::int64_t> seed = {};
    std::optional<double> learning_rate = {};
    std::optional<int> threads = {};
    bool progress = false;
    /// Any further options, as Prolog text that shares the goal's variables: "sample(500), revise(nearest(X, W))".
    std::string more = {};
    /// Called after each epoch, and after `every` so many examples. Training goes on while it returns true.
    std::function<bool(const TrainProgress&)> monitor = {};
    std::optional<std::int64_t> every = {};
};

} // namespace hunch
