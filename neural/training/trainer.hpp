#pragma once

#include "neural/training/batch.hpp"

#include <boost/random/mersenne_twister.hpp>

#include <optional>

namespace hunch {

struct TrainingOptions {
    Method method;
    /// Without networks, training takes all examples as one batch, and by default goes on until nothing changes.
    std::optional<std::size_t> epochs;
    std::size_t batch = 32;
    std::uint64_t seed = 0;
    std::optional<double> learning_rate;
    /// 0 leaves LibTorch's setting alone.
    int threads = 0;
};

struct Progress {
    std::size_t epoch = 1, epochs = 0;
    /// Examples of this epoch that are done, of all that there are.
    std::size_t done = 0, examples = 0;
    /// The mean over this epoch so far.
    double loss = 0;
    bool finished = false;
};

/// The one training loop. Networks learn by AdamW, and learnable probabilities by expectation maximisation.
/// The caller runs it a stretch at a time, and so decides when to report and when to stop.
class Trainer {
public:
    Trainer(Examples examples, const TrainingOptions& options);

    /// Trains for about this long, and no further than this many examples or the end of the epoch.
    const Progress& advance(double seconds, std::size_t examples);

private:
    struct Learned {
        std::shared_ptr<Distribution> distribution;
        std::vector<double> counts;
    };

    void find_learners();
    void start_distribution(const std::shared_ptr<Distribution>& distribution);
    void begin_epoch();
    void step();
    double fit_distributions(const Batch& batch);
    [[nodiscard]] double schedule() const;

    Examples examples_;
    TrainingOptions options_;
    boost::random::mt19937_64 shuffler_;
    at::Generator noise_;
    bool has_networks_ = false;
    boost::unordered_flat_map<const Distribution*, Learned> learned_;
    std::vector<std::size_t> order_;
    std::size_t steps_done_ = 0, steps_per_epoch_ = 0;
    Progress progress_;
};

} // namespace hunch
