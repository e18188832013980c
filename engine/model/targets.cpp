#include "engine/model/targets.hpp"

#include "engine/circuit/assignments.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hunch {

double Targets::compute(Method method, const Plan& plan, std::span<const double> probabilities,
                        std::span<double> targets, std::span<double> baseline) {
    marginals_.compute(plan.circuit, probabilities);
    log_evidence_ = 0;
    if (plan.has_evidence()) {
        log_evidence_ = marginals_.log_probability(Plan::evidence_root);
        marginals_.posterior(Plan::evidence_root, baseline);
    } else {
        std::ranges::copy(probabilities, baseline.begin());
    }

    if (method == Method::exact) {
        marginals_.posterior(Plan::first_answer, targets);
        return log_evidence_ - marginals_.log_probability(Plan::first_answer);
    }
    const auto best = Assignments(plan.circuit, probabilities, Plan::first_answer).next();
    if (!best) {
        return std::numeric_limits<double>::infinity();
    }
    // A guess among near-equal assignments teaches little, and taken at face value it locks in an early mistake.
    const double confidence = std::exp(best->log_probability - marginals_.log_probability(Plan::first_answer));
    const double trust = confidence * confidence;
    std::ranges::transform(baseline, targets.begin(), [&](double share) { return (1 - trust) * share; });
    for (std::size_t layer = 0; layer < best->outcomes.size(); ++layer) {
        plan.circuit.layers[layer].slice(targets)[best->outcomes[layer]] += trust;
    }
    return log_evidence_ - best->log_probability;
}

} // namespace hunch
