#pragma once

#include "engine/model/choice.hpp"
#include "neural/network/adam.hpp"
#include "neural/network/feature_cache.hpp"
#include "neural/network/features.hpp"

#include <atomic>
#include <mutex>
#include <optional>

namespace hunch {

/// A neural network as a classifier. Threads may predict at once, but everything else needs it to itself.
class Network final : public Classifier {
public:
    static constexpr double untaught = -1;

    /// All that a network learns.
    struct State {
        std::vector<RowShape> arguments;
        Module module;
        Adam optimiser;
        /// For a network of concepts, how common each has been in training, or `untaught`. Empty if that is unknown.
        std::vector<double> base_rates = {};
    };

    /// Makes its module from the first inputs that it sees. `architecture` identifies it in model files.
    Network(std::string name, std::string architecture, ModuleFactory factory, bool pretrained = false);
    /// Uses a module as it is, and never resets its weights.
    Network(std::string name, std::string architecture, Module module);

    std::vector<double> predict(const Head& head, std::span<const Input> inputs) override;

    /// From now on it reads, in place of each input, what another network makes of it. `find` gives that network
    /// afresh each time, since it may be declared later or replaced.
    void put_on(std::function<std::shared_ptr<Network>()> find) { find_backbone_ = std::move(find); }
    /// The network that this one reads, the one that that reads, and so on.
    [[nodiscard]] std::vector<std::shared_ptr<Network>> backbones() const;

    /// The module's output as it is, with one row for each call.
    at::Tensor run(const Head& head, std::span<const Input> inputs, Features& features);
    /// The same for the networks that read it. If nothing can change that, each row is computed only once.
    at::Tensor run_as_backbone(const Head& head, std::span<const Input> inputs, Features& features);
    void keep_features_up_to(std::int64_t bytes) { features_.set_limit(bytes); }
    /// These let a checkpoint bring back the features that are kept, without holding them.
    FeatureCache::Layout feature_layout() { return features_.layout(revision()); }
    void refill_features(FeatureCache::Layout layout);
    /// Logits that suit the head, one row for each call.
    at::Tensor forward(const Head& head, std::span<const Input> inputs, Features& features);
    /// Those that learn. There are none before the first call.
    [[nodiscard]] std::vector<at::Tensor> parameters() const;
    /// Notes, before a step, the mean probability of each concept that it teaches. The others are `untaught`.
    void teach(std::span<const double> means);
    /// Nothing while the column's score comes from random initial weights.
    [[nodiscard]] std::optional<double> base_rate(const Head& head) const;
    /// One step, at this share of the peak learning rate.
    void update(const std::vector<at::Tensor>& gradients, double share, std::optional<double> peak);
    /// Whether the model learns by `fit` and not from gradients.
    [[nodiscard]] bool is_fitted() const { return state_ && state_->module.fit; }
    /// `targets` has the same number of values for each call.
    void fit(std::span<const Input> inputs, std::size_t arity, std::span<const float> targets);
    /// Returns a function that makes the network again what it is now.
    [[nodiscard]] std::function<void()> snapshot();
    /// Makes the module, if it is still waiting for the shapes of its first inputs.
    void prepare(const std::vector<RowShape>& arguments);
    /// From now on it computes there. Its logits still arrive on the CPU. A module without tensors stays where it is.
    void move_to(at::Device device);
    /// Draws the initial weights from this seed, unless the network has learned something.
    void seed_if_untrained(std::uint64_t seed);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& architecture() const { return architecture_; }
    /// Null for a network that has only its random initial weights.
    [[nodiscard]] const State* learned() const { return trained_ ? state_.get() : nullptr; }
    /// Null until it has seen an input, if its shapes follow from that.
    [[nodiscard]] const State* state() const { return state_.get(); }
    /// A state for a model file to fill. A given module's tensors are shared with it, not copied.
    [[nodiscard]] std::unique_ptr<State> blank_state(const std::vector<RowShape>& arguments) const;
    /// Null makes the network untrained.
    void restore(std::unique_ptr<State> state);

private:
    static std::uint64_t next_revision();
    /// Changes whenever the network or one of its backbones does.
    [[nodiscard]] std::uint64_t revision() const;
    [[nodiscard]] bool is_frozen();
    FeatureCache::Compute feature_pass(const Head& head, const at::Generator* random);
    /// Its name, and its file if it has one.
    [[nodiscard]] std::string described() const;
    /// Whether these outputs for these inputs, and so all others, have been through a sigmoid or a softmax.
    [[nodiscard]] bool is_squashed(const at::Tensor& outputs, const Head& head, std::span<const Input> inputs);
    void compute(const Head& head, std::span<const Input> inputs, std::span<const std::size_t> calls,
                 std::span<const Input> guesses, std::vector<double>& probabilities);

    std::string name_, architecture_;
    ModuleFactory factory_;
    bool given_ = false, trained_ = false;
    std::atomic<std::optional<bool>> squashes_{std::nullopt};
    std::uint64_t seed_ = 0;
    std::optional<at::Device> device_;
    std::unique_ptr<State> state_;
    std::function<std::shared_ptr<Network>()> find_backbone_;
    std::uint64_t revision_ = next_revision(), cached_revision_ = 0;
    PredictionCache cache_;
    FeatureCache features_;
    std::mutex mutex_; // of the cache, and of making the state
};

/// How many probabilities come from so many logits.
std::size_t probability_count(const Head& head, std::size_t logits);

/// Softmax, of each frame under CTC, or for a neural fact the sigmoid and its complement.
/// Throws Error unless the logits give probabilities.
void to_probabilities(const Head& head, std::span<const Input> call, std::span<const float> logits,
                      std::span<double> result);

} // namespace hunch
