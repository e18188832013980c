#pragma once

#include "engine/team.hpp"
#include "neural/concepts/field.hpp"
#include "neural/network/adam.hpp"

namespace hunch {

struct VariationalOptions {
    std::shared_ptr<RuleSet> rules;
    /// The shares of the task networks' loss, of the logic and of the observed concepts (GBPGR, equation 10).
    double alpha = 1, beta = 1, gamma = 1;
    std::size_t sweeps = 1;
    /// Revised labels are divided by how common each has lately been, so that none takes over.
    bool balance = false;
    /// The deviation of the Gaussian prior on each weight.
    double prior = 2;
};

/// The two steps of variational EM. docs/gbpgr.md gives the losses. In a team, each process has the field of its
/// shard of the batch.
class VariationalEm {
public:
    /// Each is a sum over the scenes.
    struct Losses {
        at::Tensor of_networks, of_weights;
    };
    struct Learner {
        const Head* head;
        /// As Network::teach takes them.
        std::vector<double> concept_means;
    };

    VariationalEm(VariationalOptions options, std::span<const Scene> scenes);

    [[nodiscard]] const std::shared_ptr<RuleSet>& rules() const { return options_.rules; }
    /// The E-step: revises the labels of the field, and says how far the networks and the weights are from them.
    Losses expect(Field& field, Team& team, const Field::Goals& goals);
    /// The networks that the losses reach.
    [[nodiscard]] std::vector<Learner> learners(const Field& field, Team& team) const;
    /// The M-step, on a batch of so many scenes, at this share of the peak rate.
    void maximise(const Losses& losses, std::size_t scenes, double share, Team& team);
    /// Returns a function that makes the weights again what they are now.
    [[nodiscard]] std::function<void()> snapshot() const;
    /// All that later steps depend on, for a checkpoint.
    [[nodiscard]] NamedTensors state() const;
    void resume(const NamedTensors& state);

private:
    enum class Role : std::uint8_t {
        task,
        /// A concept in a rule about a task's label. It learns to predict that label through the rule.
        explanation,
        /// Any other concept. It learns from its own revised labels.
        free_concept,
        coin
    };

    void assign_roles(std::span<const Scene> scenes);
    void revise(Field& field, Team& team, const Field::Goals& goals);
    void balance(Field& field, Team& team, std::size_t family);
    [[nodiscard]] std::vector<double> concept_means(const Field& field, Team& team, std::size_t family) const;
    [[nodiscard]] at::Tensor supervised_loss(const Field& field, const Matrices& revised) const;
    [[nodiscard]] at::Tensor tie_loss(const Field& field) const;
    [[nodiscard]] at::Tensor pseudo_likelihood_loss(const Field& field, const Matrices& logits,
                                                    const Matrices& revised) const;

    VariationalOptions options_;
    std::size_t examples_;
    Adam optimiser_;
    std::vector<Role> roles_;
    std::vector<std::vector<bool>> in_rules_; // by family and column
    Matrices shares_;
};

} // namespace hunch
