#include "engine/circuit/assignments.hpp"
#include "engine/circuit/marginals.hpp"
#include "engine/circuit/semiring.hpp"
#include "engine/grounding.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

namespace {

/// A plan with the probabilities for some rows.
struct Evaluation {
    Evaluation(Program& program, Term plan_term, Term rows) : plan(plan_term.shared<Plan>()) {
        {
            const std::shared_lock lock(program.mutex);
            probabilities = plan->probabilities(program.inputs(rows));
        }
        solve();
    }
    Evaluation(Term plan_term, Term weights)
        : plan(plan_term.shared<Plan>()), probabilities(weights.as<std::vector<double>>()) {
        solve();
    }

    void solve() {
        marginals.compute(plan->circuit, probabilities);
        require_possible_evidence(marginals.log_probability(Plan::evidence_root) != log_of_zero);
    }

    std::shared_ptr<const Plan> plan;
    std::vector<double> probabilities;
    Marginals marginals;
};

struct Search {
    Search(Program& program, Term plan, Term rows)
        : evaluation(program, plan, rows),
          assignments(evaluation.plan->circuit, evaluation.probabilities, Plan::first_answer) {}

    Evaluation evaluation;
    Assignments assignments;
};

/// `Number-Probability` for each possible answer, likeliest first.
std::vector<Term> ranked_answers(const Evaluation& evaluation) {
    std::vector<Term> answers;
    for (const auto& [root, probability] : evaluation.plan->ranked_answers(evaluation.marginals)) {
        answers.push_back(compound("-", root, probability));
    }
    return answers;
}

bool unify_plan(Plan made, Term plan, Term size) {
    require_possible_evidence(made.circuit.roots[Plan::evidence_root] != Circuit::false_node);
    return size.unify(made.circuit.edges.size()) && plan.unify(std::make_shared<Plan>(std::move(made)));
}

void define_all(const Definitions& define) {
    define("plan_new", [](Grounding& grounding, Formula evidence, const std::vector<Formula>& answers, Term plan,
                          Term size) { return unify_plan(grounding.make_plan(evidence, answers), plan, size); });
    define("plan_factored",
           [](Grounding& grounding, Formula evidence, const std::vector<Formula>& answers, Term plan, Term size) {
               return unify_plan(grounding.make_factored_plan(evidence, answers), plan, size);
           });
    define("plan_variables", [](Plan& plan, Term result) {
        std::vector<Variable> variables(plan.circuit.layers.size());
        std::ranges::transform(plan.circuit.layers, variables.begin(), &Circuit::Layer::variable);
        return result.unify(variables);
    });
    define("plan_probabilities", [](Program& program, Term plan, Term rows, Term answers) {
        return answers.unify(ranked_answers(Evaluation(program, plan, rows)));
    });

    define("plan_probabilities_under", [](Term plan, Term weights, Term answers) {
        return answers.unify(ranked_answers(Evaluation(plan, weights)));
    });

    define("search_new", [](Program& program, Term plan, Term rows, Term search) {
        return search.unify(std::make_shared<Search>(program, plan, rows));
    });
    define("search_next", [](Search& search, Term answer, Term outcomes, Term probability) {
        const auto found = search.assignments.next();
        const double evidence = search.evaluation.marginals.log_probability(Plan::evidence_root);
        return found && answer.unify(found->root) && outcomes.unify(found->outcomes) &&
               probability.unify(std::min(1.0, std::exp(found->log_probability - evidence)));
    });
}

const Predicates predicates("hunch_core", define_all);

} // namespace

} // namespace hunch::foreign
