#include "engine/grounding.hpp"

#include <algorithm>

namespace hunch {

void Grounding::allow(std::size_t steps, std::size_t edges) {
    steps_left_ = steps;
    steps_by_owner_.clear();
    compiler_.diagrams().allow_edges(edges);
    tests_.diagrams().allow_edges(edges);
}

void Grounding::spend(Owner owner, std::size_t steps) {
    if (owner >= steps_by_owner_.size()) {
        steps_by_owner_.resize(owner + 1);
    }
    steps_by_owner_[owner] += steps;
    if (steps > steps_left_) {
        steps_left_ = 0;
        throw GroundingTooLarge(
            static_cast<Owner>(std::ranges::max_element(steps_by_owner_) - steps_by_owner_.begin()));
    }
    steps_left_ -= steps;
}

Variable Grounding::add_choice(Choice choice) {
    const Variable variable = graph_.add_variable(choice.outcomes());
    choices_.push_back(std::make_shared<const Choice>(std::move(choice)));
    return variable;
}

Plan Grounding::make_plan(Formula evidence, std::span<const Formula> answers) {
    std::vector<Formula> roots{evidence};
    for (const Formula answer : answers) {
        roots.push_back(answer);
        if (evidence != always) {
            roots.back() = graph_.add_atom(graph_.owner_of(answer));
            graph_.derive(roots.back(), std::array{answer, evidence});
        }
    }
    if (answers.size() > 1 || evidence != always) {
        const Formula any_root = graph_.add_atom(0);
        for (const Formula root : roots) {
            if (root != always) {
                graph_.derive(any_root, {&root, 1});
            }
        }
        compiler_.plan_order(any_root);
    }

    std::vector<Diagrams::Id> diagrams;
    diagrams.reserve(roots.size());
    for (const Formula root : roots) {
        diagrams.push_back(compiler_.compile(root));
    }
    Plan plan{.circuit = compiler_.flatten(diagrams), .choices = {}};
    plan.choices.reserve(plan.circuit.layers.size());
    for (const auto& layer : plan.circuit.layers) {
        plan.choices.push_back(choices_[layer.variable]);
    }
    return plan;
}

} // namespace hunch
