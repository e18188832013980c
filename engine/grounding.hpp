#pragma once

#include "engine/circuit/replay.hpp"
#include "engine/formula/tables.hpp"
#include "engine/model/plan.hpp"

namespace hunch {

struct GroundingTooLarge : std::exception {
    explicit GroundingTooLarge(Owner culprit) : owner(culprit) {}
    Owner owner;
};

/// All that is known about some related goals: their ground program, and what has been compiled of it.
class Grounding {
public:
    Grounding() = default;
    Grounding(const Grounding&) = delete;
    Grounding& operator=(const Grounding&) = delete;

    /// Gives the next goal its budget of grounding steps and circuit edges.
    void allow(std::size_t steps, std::size_t edges);
    /// Charges steps to a predicate. Past the budget, throws GroundingTooLarge for the one that spent most.
    void spend(Owner owner, std::size_t steps);

    Variable add_choice(Choice choice);
    Plan make_plan(Formula evidence, std::span<const Formula> answers);
    /// For probabilities alone. Many answers then cost no more than their own evidence each.
    Plan make_factored_plan(Formula evidence, std::span<const Formula> answers);
    /// Compiles exactly after all if the answer has cycles that can't be broken.
    Plan make_sketch(Formula evidence, Formula answer);

    /// Replays nest: an inner one ends before the outer one goes on.
    void begin_replay() { replays_.emplace_back(tests_); }
    void end_replay() { replays_.pop_back(); }
    Replay& replay() { return replays_.back(); }

    Graph& graph() { return graph_; }
    Tables& tables() { return tables_; }
    [[nodiscard]] const std::shared_ptr<const Choice>& choice(Variable variable) const { return choices_[variable]; }
    std::size_t edge_count() { return compiler_.diagrams().edge_count() + tests_.diagrams().edge_count(); }

private:
    Formula both(Formula answer, Formula evidence);
    Formula any_of(std::span<const Formula> roots);
    Plan compiled(std::span<const Formula> roots);
    [[nodiscard]] Plan plan_of(Circuit circuit) const;

    Graph graph_;
    Tables tables_{graph_};
    std::vector<std::shared_ptr<const Choice>> choices_;
    Compiler compiler_{graph_};
    // Tests during grounding can't wait for a good variable order, so they must not fix the final one.
    Compiler tests_{graph_};
    std::vector<Replay> replays_;
    std::size_t steps_left_ = ~std::size_t{0};
    std::size_t edge_limit_ = std::size_t{1} << 31U;
    std::vector<std::size_t> steps_by_owner_;
};

} // namespace hunch
