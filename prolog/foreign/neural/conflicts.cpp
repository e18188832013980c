// How probable examples are under the present model, for the report of training.

#include "engine/circuit/marginals.hpp"
#include "engine/circuit/semiring.hpp"
#include "engine/lexicon/search.hpp"
#include "engine/model/examples.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

namespace {

constexpr std::size_t explanations_of_a_sketch = 16;

/// A plan with the choices of all examples end to end, so that each network runs once for all of them.
Plan joined(const Examples& examples) {
    Plan all;
    for (std::size_t example = 0; example < examples.size(); ++example) {
        if (examples.reading(example) != nullptr) {
            continue;
        }
        for (const auto& choice : examples.plan(example).choices) {
            const auto filled = std::make_shared<Choice>(*choice);
            filled->inputs.clear();
            choice->append_inputs(examples.slots(example), filled->inputs);
            all.circuit.layers.push_back({.variable = 0,
                                          .outcomes = choice->outcomes(),
                                          .first_weight = static_cast<std::uint32_t>(all.circuit.weight_count()),
                                          .first_node = 0});
            all.choices.push_back(filled);
        }
    }
    return all;
}

/// `Logarithm-IsExact`. One that is not exact counts only the likeliest explanations.
Term score(double log_probability, bool is_exact) {
    return compound("-", std::max(log_probability, std::numeric_limits<double>::lowest()), is_exact);
}

Term score(const Reading& reading) {
    const auto probabilities = reading.probabilities();
    const auto recognition = reading.recognition(probabilities);
    if (reading.word) {
        return score(recognition.log_probability(*reading.word), true);
    }
    const auto entries = likeliest_entries(*reading.lexicon, recognition, soft_breadth);
    return score(entries.empty() ? log_of_zero : total_log_probability(entries), false);
}

Term score(const Circuit& circuit, std::span<const double> probabilities, bool is_exact) {
    Marginals marginals;
    marginals.compute(circuit, probabilities);
    const double joint = marginals.log_probability(Plan::first_answer);
    return score(joint == log_of_zero ? joint : joint - marginals.log_probability(Plan::evidence_root), is_exact);
}

void define_all(const Definitions& define) {
    define("examples_scores", [](Program& program, Examples& examples, Term list) {
        const std::shared_lock lock(program.mutex);
        const auto probabilities = joined(examples).probabilities({});
        auto rest = std::span(probabilities);
        std::vector<Term> scores;
        for (std::size_t example = 0; example < examples.size(); ++example) {
            if (const Reading* reading = examples.reading(example)) {
                scores.push_back(score(*reading));
                continue;
            }
            const Plan& plan = examples.plan(example);
            const auto own = rest.first(plan.circuit.weight_count());
            rest = rest.subspan(own.size());
            scores.push_back(plan.sketch
                                 ? score(plan.sketch->witnesses(own, explanations_of_a_sketch).circuit, own, false)
                                 : score(plan.circuit, own, true));
        }
        return list.unify(scores);
    });
}

const Predicates predicates("hunch_neural", define_all);

} // namespace

} // namespace hunch::foreign
