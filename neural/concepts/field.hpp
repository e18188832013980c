#pragma once

#include "engine/model/scene.hpp"
#include "neural/concepts/contraction.hpp"
#include "neural/network/features.hpp"

#include <functional>

namespace hunch {

/// The mean-field posterior over the variables of some scenes (GBPGR, equation 8). A variable's logits are the sum of
/// three parts: its network's scores, the messages of the rules, and the message of its scene's goal.
class Field {
public:
    /// What one grounding of a rule adds to the log odds of an outcome.
    struct Push {
        std::int64_t rule;
        std::size_t grounding; // counts in the scene
        double amount;
    };
    /// Lets each goal revise its variables: calls `write_priors`, solves the circuit, and calls `read_posteriors`.
    using Goals = std::function<void()>;

    /// Runs each network once. `random` is null except in training.
    Field(std::shared_ptr<const RuleSet> rules, std::span<const Scene* const> scenes, const at::Generator* random);

    /// The first step: finds out what the goals leave open, and which clauses still matter.
    void observe(const Goals& goals, bool with_rules);
    /// Updates all variables at once, and returns the largest change of a probability.
    double sweep(const Goals& goals, const at::Tensor& weights, double damping);
    /// Has the goals revise their variables once more.
    void consult(const Goals& goals);
    /// Adds to a family's logits.
    void tilt(std::size_t family, const at::Tensor& logits) { messages_[family] = messages_[family].add(logits); }

    /// What is believed of the scene's atoms apart from its goal, as weights of its circuit.
    void write_priors(std::size_t scene, std::span<double> weights);
    void read_posteriors(std::size_t scene, std::span<const double> priors, std::span<const double> posteriors);

    [[nodiscard]] const RuleSet& rules() const { return *rules_; }
    [[nodiscard]] const Matrices& scores() const { return scores_; }
    /// The probabilities from all three parts, or without the rules' part.
    [[nodiscard]] Matrices beliefs(bool with_rules = true) const;
    /// 1 for each variable that its goal leaves no choice. An exclusive family has a single column.
    [[nodiscard]] const Matrices& observed() const { return observed_; }
    [[nodiscard]] bool has_hidden(std::size_t family) const { return has_hidden_[family]; }
    [[nodiscard]] Matrices messages(const Matrices& beliefs, const at::Tensor& weights) const;
    /// Adds the logits of tied concepts to those of their labels.
    [[nodiscard]] Matrices joined(Matrices logits) const;
    [[nodiscard]] at::Tensor probabilities(std::size_t family, const at::Tensor& logits) const;
    /// Whether a goal reads this column of a family.
    [[nodiscard]] bool is_read(std::size_t family, std::size_t column) const { return read_[family][column]; }

    /// These serve a field of one scene. The row is absent if neither the goal nor a rule reads it.
    [[nodiscard]] std::optional<std::int64_t> row(std::size_t family, std::span<const Input> inputs) const;
    /// From the ground rules that name the column or its rival.
    [[nodiscard]] std::vector<Push> pushes(std::size_t family, std::int64_t row, std::int64_t column,
                                           std::int64_t rival, const at::Tensor& weights) const;

private:
    struct Rows {
        std::vector<Input> inputs;
        boost::unordered_flat_map<CallKey, std::int64_t> of_scene;
        std::int64_t count = 0;
    };
    struct Groundings {
        std::vector<std::vector<std::int64_t>> rows; // by slot
        std::vector<std::size_t> numbers;
        std::optional<Contraction> contraction;
    };
    struct Link {
        std::size_t family, first_entry, first_weight;
    };
    struct Fixed {
        std::size_t family, row, column, outcome;
    };

    void add(const Scene& scene);
    std::int64_t add_row(std::size_t family, std::span<const Input> inputs);
    void run_networks(const at::Generator* random);
    [[nodiscard]] Matrices zeros() const;
    [[nodiscard]] Matrices normalised(const Matrices& logits) const;

    std::shared_ptr<const RuleSet> rules_;
    std::vector<std::size_t> row_owner_; // tied families have the same rows
    std::vector<Rows> rows_;
    std::vector<Groundings> groundings_;
    std::vector<std::vector<Link>> links_;
    std::vector<std::vector<bool>> read_;
    std::vector<Fixed> fixed_;
    Matrices scores_, messages_, from_goals_, given_, priors_, observed_;
    std::vector<bool> has_hidden_;
    bool goals_are_open_ = false;
};

} // namespace hunch
