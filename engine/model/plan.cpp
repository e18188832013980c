#include "engine/model/plan.hpp"

#include "engine/circuit/semiring.hpp"

#include <algorithm>
#include <tuple>

namespace hunch {

namespace {

/// A neural choice of one goal, and the place of its probabilities among the weights.
struct Use {
    const Choice* choice;
    std::span<const Input> slots;
    std::size_t destination;

    [[nodiscard]] const Input& input(std::size_t index) const { return choice->input(index, slots); }
    [[nodiscard]] bool reads_same(const Use& other) const {
        for (std::size_t index = 0; index < choice->inputs.size(); ++index) {
            if (input(index) != other.input(index)) {
                return false;
            }
        }
        return true;
    }
};

/// Neighbours with the same inputs share one row of the call.
void predict(std::span<const Use> uses, std::vector<double>& weights) {
    const Head& head = uses.front().choice->head;
    const auto is_new = [&](std::size_t at) { return at == 0 || !uses[at].reads_same(uses[at - 1]); };
    std::vector<Input> inputs;
    inputs.reserve(uses.size() * head.arity);
    for (std::size_t at = 0; at < uses.size(); ++at) {
        if (is_new(at)) {
            uses[at].choice->append_inputs(uses[at].slots, inputs);
        }
    }
    const auto predicted = head.classifier->predict(head, inputs);
    for (std::size_t at = 0, rows = 0; at < uses.size(); ++at) {
        rows += is_new(at) ? 1 : 0;
        std::copy_n(&predicted[(rows - 1) * head.outcomes], head.outcomes, &weights[uses[at].destination]);
    }
}

} // namespace

std::vector<double> joint_probabilities(std::span<const PlannedGoal> goals) {
    std::vector<double> weights;
    std::vector<std::vector<Use>> calls;
    for (const auto& [plan, slots] : goals) {
        const std::size_t first = weights.size();
        weights.resize(first + plan->circuit.weight_count());
        for (std::size_t layer = 0; layer < plan->choices.size(); ++layer) {
            const Choice& choice = *plan->choices[layer];
            const auto destination = first + plan->circuit.layers[layer].first_weight;
            if (choice.distribution) {
                std::ranges::copy(choice.distribution->probabilities, &weights[destination]);
                continue;
            }
            const auto call = std::ranges::find_if(
                calls, [&](const auto& uses) { return uses.front().choice->head.batches_with(choice.head); });
            (call == calls.end() ? calls.emplace_back() : *call).push_back({&choice, slots, destination});
        }
    }
    for (auto& uses : calls) {
        if (goals.size() > 1) { // rows of one source are fetched together
            std::ranges::stable_sort(
                uses, {}, [](const Use& use) { return std::pair(use.input(0).source->serial(), use.input(0).row); });
        }
        predict(uses, weights);
    }
    return weights;
}

std::vector<double> Plan::probabilities(std::span<const Input> slots) const {
    const PlannedGoal goal{this, slots};
    return joint_probabilities({&goal, 1});
}

std::vector<Plan::Ranked> Plan::ranked_answers(const Marginals& marginals) const {
    std::vector<Ranked> ranking;
    const std::size_t end = conditions.empty() ? circuit.roots.size() : first_answer + conditions.size();
    const auto given = [&](std::size_t root) {
        return conditions.empty() ? evidence_root : conditions[root - first_answer];
    };
    ranking.reserve(end);
    for (std::size_t root = first_answer; root < end; ++root) {
        if (const double probability = marginals.conditional(root, given(root));
            probability > 0 || marginals.log_probability(root) != log_of_zero) {
            ranking.push_back({root, probability});
        }
    }
    // Logarithms order those too small for a float.
    const auto finer = [&](const Ranked& answer) {
        return std::pair(marginals.log_probability(given(answer.root)) - marginals.log_probability(answer.root),
                         answer.root);
    };
    std::ranges::sort(ranking, [&](const Ranked& left, const Ranked& right) {
        return left.probability != right.probability ? left.probability > right.probability
                                                     : finer(left) < finer(right);
    });
    return ranking;
}

} // namespace hunch
