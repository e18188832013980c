#pragma once

#include "engine/model/examples.hpp"
#include "engine/model/targets.hpp"
#include "engine/team.hpp"
#include "neural/concepts/variational.hpp"
#include "neural/network/network.hpp"

namespace hunch {

/// Some examples on their way from inputs to gradients. Making one runs each network once, on each distinct input,
/// and draws the targets from the circuits and the lexicons.
class Batch {
public:
    struct Gradient {
        Network* network;
        std::vector<at::Tensor> of_parameters;
        /// For a network of concepts, what Network::teach takes.
        std::vector<double> concept_means = {};
        /// How many predictions each of those is the mean of. Empty if they already are those of the whole batch.
        std::vector<double> concept_counts = {};
    };

    /// With `em`, the networks run in a field, and the circuits revise what it believes. In a team, which
    /// must be no larger than the batch, this is one process's shard of it, and its losses and gradients are summands.
    Batch(const Examples& examples, std::span<const std::size_t> all, Method method, const at::Generator& random,
          LabelShares& shares, VariationalEm* em = nullptr, Team& team = Team::alone());

    [[nodiscard]] double total_loss() const;
    [[nodiscard]] const VariationalEm::Losses& variational_losses() const { return losses_; }
    /// Of the whole batch.
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t count(Verdict verdict) const;
    /// The time that went from predictions to targets.
    [[nodiscard]] double reasoning_seconds() const { return reasoning_seconds_; }
    /// Calls `visit` with the inputs and the targets of each call of a model that is fitted, unless it was rejected.
    void for_each_fitted(
        const std::function<void(const Head&, std::span<const Input>, std::span<const double>)>& visit) const;
    /// Of the mean loss.
    [[nodiscard]] std::vector<Gradient> gradients() const;
    /// Calls `visit` with the expected count of each outcome, for each use of a learnable distribution.
    void count_outcomes(const std::function<void(const Distribution&, std::span<const double>)>& visit) const;

private:
    struct Use {
        const Head* head;
        std::size_t row, first_weight;
    };
    /// The calls that go to a network together.
    struct Calls {
        const Head* head;
        std::vector<Input> inputs;
        boost::unordered_flat_map<CallKey, std::size_t> rows;
        std::vector<Use> uses;
        at::Tensor logits;
    };
    struct Member {
        const Plan* plan; // or else
        const Reading* reading;
        std::size_t first_weight = 0, weight_count = 0;
        double loss = 0, log_evidence = 0;
        Verdict verdict = Verdict::none;
    };
    struct Call {
        std::size_t group, row;
    };

    Call add_call(const Choice& choice, std::span<const Input> slots);
    void add_member(const Plan& plan, std::span<const Input> slots);
    void run_networks(const at::Generator& random);
    void run_field(std::span<const Scene* const> scenes, const at::Generator& random, const LabelShares& shares);
    /// Makes room for the readings' probabilities, whose number depends on what the networks gave.
    void place_readings(std::span<const Call> parts);
    void fill_probabilities(const Calls& calls);
    void observe_labels(const Examples& examples, std::span<const std::size_t> all, LabelShares& shares);
    void draw_targets(Method method, const LabelShares& shares);
    void average_concepts(const Calls& calls, Gradient& gradient) const;
    [[nodiscard]] at::Tensor logit_gradient(const Calls& calls) const;

    VariationalEm* em_;
    Team* team_;
    std::size_t size_;
    VariationalEm::Losses losses_;
    std::vector<VariationalEm::Learner> learners_;
    std::vector<Member> members_;
    std::vector<Calls> calls_;
    std::vector<double> probabilities_, targets_, baseline_; // the weights of all members, end to end
    double reasoning_seconds_ = 0;
};

} // namespace hunch
