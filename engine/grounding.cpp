#include "engine/grounding.hpp"

#include "engine/formula/independence.hpp"

#include <algorithm>

namespace hunch {

void Grounding::allow(std::size_t steps, std::size_t edges) {
    steps_left_ = steps;
    edge_limit_ = edges;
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

Formula Grounding::both(Formula answer, Formula evidence) {
    if (evidence == always) {
        return answer;
    }
    const Formula atom = graph_.add_atom(graph_.owner_of(answer));
    graph_.derive(atom, std::array{answer, evidence});
    return atom;
}

Formula Grounding::any_of(std::span<const Formula> roots) {
    const Formula atom = graph_.add_atom(0);
    for (const Formula root : roots) {
        if (root != always) {
            graph_.derive(atom, {&root, 1});
        }
    }
    return atom;
}

Plan Grounding::plan_of(Circuit circuit) const {
    Plan plan{.circuit = std::move(circuit), .choices = {}, .sketch = {}, .conditions = {}};
    plan.choices.reserve(plan.circuit.layers.size());
    for (const auto& layer : plan.circuit.layers) {
        plan.choices.push_back(choices_[layer.variable]);
    }
    return plan;
}

Plan Grounding::make_plan(Formula evidence, std::span<const Formula> answers) {
    std::vector<Formula> roots{evidence};
    for (const Formula answer : answers) {
        roots.push_back(both(answer, evidence));
    }
    return compiled(roots);
}

Plan Grounding::make_factored_plan(Formula evidence, std::span<const Formula> answers) {
    if (answers.size() < 2 || evidence == always) {
        return make_plan(evidence, answers);
    }
    const auto relevant = relevant_evidence(graph_, evidence, answers);
    std::vector<Formula> roots{evidence};
    std::vector<std::size_t> conditions;
    for (std::size_t index = 0; index < answers.size(); ++index) {
        roots.push_back(both(answers[index], relevant[index]));
        conditions.push_back(Plan::first_answer + answers.size() + index);
    }
    roots.insert(roots.end(), relevant.begin(), relevant.end());
    Plan plan = compiled(roots);
    plan.conditions = std::move(conditions);
    return plan;
}

Plan Grounding::compiled(std::span<const Formula> roots) {
    if (roots.size() > Plan::first_answer + 1 || roots[Plan::evidence_root] != always) {
        compiler_.plan_order(any_of(roots));
    }
    std::vector<Diagrams::Id> diagrams(roots.size());
    std::ranges::transform(roots, diagrams.begin(), [&](Formula root) { return compiler_.compile(root); });
    return plan_of(compiler_.flatten(diagrams));
}

Plan Grounding::make_sketch(Formula evidence, Formula answer) {
    const std::array roots{evidence, both(answer, evidence), both(negation(answer), evidence)};
    Compiler orderer(graph_);
    if (!orderer.plan_order(any_of(roots))) {
        return make_plan(evidence, {&answer, 1});
    }
    auto sketch = std::make_shared<const Sketch>(graph_, roots, orderer.order(), edge_limit_);
    Plan plan = plan_of(sketch->layout());
    plan.sketch = std::move(sketch);
    return plan;
}

} // namespace hunch
