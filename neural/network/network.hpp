#pragma once

#include "engine/model/choice.hpp"
#include "neural/network/adam.hpp"
#include "neural/network/prediction_cache.hpp"

#include <mutex>
#include <optional>

namespace hunch {

/// A neural network as a classifier. Threads may predict at once, but everything else needs it to itself.
class Network final : public Classifier {
public:
    /// All that a network learns.
    struct State {
        std::vector<RowShape> arguments;
        Module module;
        Adam optimiser;
    };

    /// Makes its module from the first inputs that it sees. `architecture` identifies it in model files.
    Network(std::string name, std::string architecture, ModuleFactory factory);
    /// Uses a module as it is, and never resets its weights.
    Network(std::string name, std::string architecture, Module module);

    std::vector<double> predict(const Head& head, std::span<const Input> inputs) override;

    /// Logits, one row for each call. `random` is null except in training.
    at::Tensor forward(const Head& head, std::span<const Input> inputs, const at::Generator* random);
    /// The gradient of each parameter, from the gradients of some results of `forward`.
    [[nodiscard]] std::vector<at::Tensor> backward(const std::vector<at::Tensor>& logits,
                                                   const std::vector<at::Tensor>& gradients) const;
    /// One step, at this share of the peak learning rate.
    void update(const std::vector<at::Tensor>& gradients, double share, std::optional<double> peak);
    /// Whether the model learns by `fit` and not from gradients.
    [[nodiscard]] bool is_fitted() const { return state_ && state_->module.fit; }
    /// `targets` has the same number of values for each call.
    void fit(std::span<const Input> inputs, std::size_t arity, std::span<const float> targets);
    /// Returns a function that makes the network again what it is now.
    [[nodiscard]] std::function<void()> checkpoint();
    /// Draws the initial weights from this seed, unless the network has learned something.
    void seed_if_untrained(std::uint64_t seed);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& architecture() const { return architecture_; }
    /// Null for a network that has only its random initial weights.
    [[nodiscard]] const State* learned() const { return trained_ ? state_.get() : nullptr; }
    /// A state for a model file to fill. A given module's tensors are shared with it, not copied.
    [[nodiscard]] std::unique_ptr<State> blank_state(const std::vector<RowShape>& arguments) const;
    /// Null makes the network untrained.
    void restore(std::unique_ptr<State> state);

private:
    void compute(const Head& head, std::span<const Input> inputs, std::span<const std::size_t> calls,
                 std::span<const Input> guesses, std::vector<double>& probabilities);

    std::string name_, architecture_;
    ModuleFactory factory_;
    bool given_ = false, trained_ = false;
    std::uint64_t seed_ = 0;
    std::unique_ptr<State> state_;
    PredictionCache cache_;
    std::mutex mutex_; // of the cache, and of making the state
};

/// How many probabilities come from so many logits.
std::size_t probability_count(const Head& head, std::size_t logits);

/// Softmax, of each frame under CTC, or for a neural fact the sigmoid and its complement.
/// Throws Error unless the logits give probabilities.
void to_probabilities(const Head& head, std::span<const Input> call, std::span<const float> logits,
                      std::span<double> result);

} // namespace hunch
