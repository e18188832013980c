// prolog/hunch/concepts/compile.pl describes the terms that these read.

#include "prolog/foreign/neural/concepts.hpp"

#include "engine/circuit/marginals.hpp"
#include "engine/interrupt.hpp"
#include "neural/concepts/field.hpp"
#include "neural/concepts/ranking.hpp"
#include "neural/network/network.hpp"
#include "prolog/foreign/predicate.hpp"

#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>

namespace hunch::foreign {

std::vector<Input> InputReader::operator()(Term list) {
    std::vector<Input> inputs;
    list.for_each([&](Term term) {
        const Input input = program_.input(term);
        const bool is_constant = dynamic_cast<const Constant*>(input.source.get()) != nullptr;
        inputs.push_back(is_constant ? constants_.try_emplace(term.written(), input).first->second : input);
    });
    return inputs;
}

Scene scene_of(InputReader& inputs, const Plan& plan, Term term) {
    Scene scene;
    term.argument(1).for_each([&](Term atom) {
        const Term layer = atom.argument(4);
        scene.atoms.push_back({.family = atom.argument(1).as<std::size_t>(),
                               .column = atom.argument(2).as<std::size_t>(),
                               .inputs = inputs(atom.argument(3)),
                               .first_weight = std::nullopt,
                               .fixed = std::nullopt});
        if (PL_is_integer(layer.handle()) != 0) {
            scene.atoms.back().first_weight = plan.circuit.layers.at(layer.as<std::size_t>()).first_weight;
        } else if (layer.name() == "fixed") {
            scene.atoms.back().fixed = layer.argument(1).as<std::size_t>();
        }
    });
    term.argument(2).for_each(
        [&](Term pair) { scene.groundings.push_back({pair.argument(1).as<std::size_t>(), inputs(pair.argument(2))}); });
    return scene;
}

namespace {

at::Tensor floats(Term list) { return at::tensor(list.as<std::vector<double>>()).to(at::kFloat); }

std::vector<double> numbers(const at::Tensor& tensor) {
    const auto values = tensor.detach().to(at::kDouble).contiguous();
    return {values.const_data_ptr<double>(), values.const_data_ptr<double>() + values.numel()};
}

RuleSet::Family family_of(const Program& program, Term term) {
    const auto arity = term.argument(2).as<std::uint32_t>();
    if (term.argument(1).name() == "coin") {
        return {.head = {.classifier = nullptr, .arity = arity, .outcomes = 2, .is_fact = true, .origin = {}}};
    }
    const Head head = program.head(term.argument(1), arity);
    return {.head = head, .exclusive = !head.is_fact, .is_concept = term.argument(3).as<bool>()};
}

RuleSet::Group group_of(const RuleSet& rules, Term term) {
    RuleSet::Group group;
    term.argument(1).for_each([&](Term pair) {
        auto& slot = group.slots.emplace_back();
        slot.family = pair.argument(1).as<std::size_t>();
        slot.arguments = pair.argument(2).as<std::vector<std::size_t>>();
    });
    term.argument(2).for_each([&](Term clause) {
        group.rules.push_back(clause.argument(1).as<std::int64_t>());
        group.weights.push_back(clause.argument(2).as<std::int64_t>());
        auto slot = group.slots.begin();
        clause.argument(3).for_each([&](Term factor) {
            factor.for_each([&](Term entry) {
                const Term column = entry.argument(1);
                slot->columns.push_back(PL_is_integer(column.handle()) != 0 ? column.as<std::int64_t>()
                                                                            : rules.families[slot->family].columns());
                slot->coefficients.push_back(static_cast<float>(entry.argument(2).as<double>()));
            });
            slot->first.push_back(slot->columns.size());
            ++slot;
        });
    });
    return group;
}

/// The settled field of one goal's scene.
struct Estimate {
    Estimate(const std::shared_ptr<const RuleSet>& rules, const Scene* scene, at::Tensor rule_weights,
             InputReader reader)
        : field(rules, {&scene, 1}, nullptr), weights(std::move(rule_weights)), inputs(std::move(reader)) {}

    /// `priors` are the weights of the plan, which get the field's probabilities. False if it has not converged.
    bool settle(const Plan& plan, std::span<double> priors, std::size_t iterations) {
        constexpr double tolerance = 1e-5;
        const bool has_evidence = plan.circuit.roots[Plan::evidence_root] != Circuit::true_node;
        Marginals marginals;
        std::vector<double> posteriors(priors.size());
        const Field::Goals evidence = [&] {
            field.write_priors(0, priors);
            if (has_evidence) {
                marginals.compute(plan.circuit, priors);
                marginals.posterior(Plan::evidence_root, posteriors);
                field.read_posteriors(0, priors, posteriors);
            }
        };
        field.observe(evidence, true);
        double last = 1, damping = 0;
        for (std::size_t sweep = 0; sweep < iterations; ++sweep) {
            check_interrupt();
            const double change = field.sweep(evidence, weights, damping);
            if (change <= tolerance * (1 - damping)) {
                field.consult(evidence);
                return true;
            }
            // Variables that are updated together can swing for ever.
            if (change > 0.9 * std::exchange(last, change)) {
                damping = std::min(damping + 0.25, 0.75);
            }
        }
        field.consult(evidence);
        return false;
    }

    Field field;
    at::Tensor weights;
    InputReader inputs;
};

void define_rule_sets(const Definitions& define) {
    define("rule_set_new", [](Program& program, Term families, Term groups, Term ties, Term weights, Term result) {
        const std::shared_lock lock(program.mutex);
        const auto rules = std::make_shared<RuleSet>();
        families.for_each([&](Term family) { rules->families.push_back(family_of(program, family)); });
        groups.for_each([&](Term group) { rules->groups.push_back(group_of(*rules, group)); });
        ties.for_each([&](Term tie) {
            rules->ties.push_back({.task = tie.argument(1).as<std::size_t>(),
                                   .concepts = tie.argument(2).as<std::size_t>(),
                                   .labels = at::tensor(tie.argument(3).as<std::vector<std::int64_t>>()),
                                   .columns = at::tensor(tie.argument(4).as<std::vector<std::int64_t>>())});
        });
        rules->weights = floats(weights.argument(1));
        rules->learnable = floats(weights.argument(2));
        rules->initial = floats(weights.argument(3));
        return result.unify(rules);
    });
    define("rule_set_weights", [](RuleSet& rules, Term list) { return list.unify(numbers(rules.weights)); });
    define("is_taught", [](Program& program, Term head_term) {
        const std::shared_lock lock(program.mutex);
        const Head head = program.head(head_term, 1);
        return dynamic_cast<Network&>(*head.classifier).base_rate(head).has_value();
    });
}

void define_estimates(const Definitions& define) {
    // `question` is Plan-Scene, `settings` is settings(Iterations, WeightsLeftOut), and `result` is
    // estimate(Handle, Converged, WeightsOfThePlan).
    define("estimate_new", [](Program& program, Term rules_term, Term question, Term settings, Term result) {
        const std::shared_lock lock(program.mutex);
        const c10::NoGradGuard no_gradients;
        const auto rules = rules_term.shared<RuleSet>();
        const Term plan_term = question.argument(1);
        const Plan& plan = plan_term.object<Plan>();
        InputReader inputs(program);
        const Scene scene = scene_of(inputs, plan, question.argument(2));
        const auto left_out = at::tensor(settings.argument(2).as<std::vector<std::int64_t>>());
        const auto estimate =
            std::make_shared<Estimate>(rules, &scene, rules->weights.index_fill(0, left_out, 0), std::move(inputs));
        std::vector<double> priors(plan.circuit.weight_count());
        for (std::size_t layer = 0; layer < plan.choices.size(); ++layer) {
            if (const auto& distribution = plan.choices[layer]->distribution) {
                std::ranges::copy(distribution->probabilities, &priors[plan.circuit.layers[layer].first_weight]);
            }
        }
        const bool converged = estimate->settle(plan, priors, settings.argument(1).as<std::size_t>());
        return result.unify(compound("estimate", estimate, converged, priors));
    });
    define("estimate_row", [](Program& program, Estimate& estimate, std::size_t family, Term inputs, Term list) {
        const std::shared_lock lock(program.mutex);
        const auto row = estimate.field.row(family, estimate.inputs(inputs));
        return row && list.unify(numbers(estimate.field.beliefs()[family][*row]));
    });
    // For `variable(Family, Inputs, Column, Rival)`, lists `Rule-Grounding-Amount`.
    define("estimate_pushes", [](Program& program, Estimate& estimate, Term variable, Term list) {
        const std::shared_lock lock(program.mutex);
        const auto family = variable.argument(1).as<std::size_t>();
        std::vector<Term> terms;
        if (const auto row = estimate.field.row(family, estimate.inputs(variable.argument(2)))) {
            for (const auto& [rule, grounding, amount] :
                 estimate.field.pushes(family, *row, variable.argument(3).as<std::int64_t>(),
                                       variable.argument(4).as<std::int64_t>(), estimate.weights)) {
                terms.push_back(compound("-", compound("-", rule, grounding), amount));
            }
        }
        return list.unify(terms);
    });
}

void define_classes(const Definitions& define) {
    // From `Head-Outcome` for each concept, and for each body a list of `Concept-Negated`.
    define("classes_new", [](Program& program, Term concepts, Term bodies, Term result) {
        const std::shared_lock lock(program.mutex);
        const auto classes = std::make_shared<Classes>();
        concepts.for_each([&](Term term) {
            classes->concepts.push_back({program.head(term.argument(1), 1), term.argument(2).as<std::size_t>()});
        });
        bodies.for_each([&](Term conditions) {
            auto& body = classes->bodies.emplace_back();
            conditions.for_each(
                [&](Term pair) { body.push_back({pair.argument(1).as<std::size_t>(), pair.argument(2).as<bool>()}); });
        });
        return result.unify(classes);
    });
    // `given` has `Concept-Probability` in place of predictions.
    define("classes_scores", [](Program& program, Classes& classes, Term input, Term given, Term scores) {
        const std::shared_lock lock(program.mutex);
        auto probabilities = classes.predict(program.input(input));
        given.for_each(
            [&](Term pair) { probabilities.at(pair.argument(1).as<std::size_t>()) = pair.argument(2).as<double>(); });
        return scores.unify(classes.scores(probabilities));
    });
}

void define_all(const Definitions& define) {
    define_rule_sets(define);
    define_estimates(define);
    define_classes(define);
}

const Predicates predicates("hunch_neural", define_all);

} // namespace

} // namespace hunch::foreign
