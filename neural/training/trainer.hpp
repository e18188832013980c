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
    /// How many examples are drawn afresh for each epoch, beside those that take part in all.
    std::optional<std::size_t> sample;
    std::uint64_t seed = 0;
    std::optional<double> learning_rate;
    /// 0 leaves LibTorch's setting alone.
    int threads = 0;
    /// Its rules are set only for variational EM.
    VariationalOptions variational;
    /// Where the networks and the rules compute. Without one, each network stays where it is.
    std::optional<at::Device> device;
    /// Each of its processes takes a shard of every batch. It must outlive the trainer.
    Team* team = &Team::alone();
};

struct Progress {
    std::size_t epoch = 1, epochs = 0;
    /// Examples of this epoch that are done, of all that there are.
    std::size_t done = 0, examples = 0;
    /// The mean over this epoch so far.
    double loss = 0;
    /// Of this epoch's unlabelled readings so far.
    std::size_t accepted = 0, revised = 0, rejected = 0;
    /// Of this epoch so far: all its time, and the part that went from predictions to targets.
    double seconds = 0, reasoning_seconds = 0;
    bool finished = false;
};

/// The one training loop. Networks learn by AdamW, and learnable probabilities by expectation maximisation.
/// The caller runs it a stretch at a time, and so decides when to report and when to stop.
class Trainer {
public:
    Trainer(Examples examples, const TrainingOptions& options);

    /// Trains for about this long, and no further than this many examples or the end of the epoch.
    const Progress& advance(double seconds, std::size_t examples);
    /// The examples of the epoch that `advance` will work on.
    std::span<const std::size_t> epoch();
    /// Runs the networks on these readings together, so that asking about them one by one finds the results cached.
    void foresee(std::span<const std::size_t> examples) const;
    /// Sets the word that a reading is trained on from now. Without one, it is rejected.
    void revise(std::size_t example, std::optional<Word> word);
    /// Returns a function that makes all that is being trained again what it is now.
    [[nodiscard]] std::function<void()> snapshot() const;

    [[nodiscard]] const Progress& progress() const { return progress_; }
    /// Whether a shard has drawn random numbers, which are then not those that a single process would draw.
    [[nodiscard]] bool has_own_noise() const { return has_own_noise_; }
    /// Throws Error if something that learns can't be written to a file.
    void require_saveable() const;
    /// All that the rest of training depends on, apart from the model.
    [[nodiscard]] NamedTensors state() const;
    /// From the state of a trainer with the same examples and options.
    void resume(const NamedTensors& state);

private:
    /// What a model that is fitted has been taught in this epoch.
    struct Lessons {
        std::vector<Input> inputs;
        std::vector<float> targets;
        std::size_t arity = 1;
    };
    struct Learned {
        std::shared_ptr<Distribution> distribution;
        std::vector<double> counts;
    };

    void find_learners();
    void start_network(const Head& head);
    void start_distribution(const std::shared_ptr<Distribution>& distribution);
    void begin_epoch();
    void step();
    /// Adds the batch's loss to the total, and returns the largest change of a learned probability.
    double train_on(std::span<const std::size_t> members, double& total_loss);
    void update_networks(const Batch& batch, Team& team);
    double fit_distributions(const Batch& batch, Team& team);
    void end_epoch();
    [[nodiscard]] double schedule() const;

    Examples examples_;
    TrainingOptions options_;
    boost::random::mt19937_64 shuffler_;
    at::Generator noise_;
    LabelShares label_shares_;
    std::optional<VariationalEm> em_;
    std::vector<std::shared_ptr<Network>> networks_;
    boost::unordered_flat_map<const Classifier*, Lessons> lessons_;
    std::vector<Learned> learned_;
    boost::unordered_flat_map<const Distribution*, std::size_t> learned_index_;
    std::vector<std::size_t> pool_, order_; // all examples, and those of this epoch
    std::size_t steps_done_ = 0, steps_per_epoch_ = 0;
    Progress progress_;
    bool has_own_noise_ = false;
};

} // namespace hunch
