#include "engine/model/targets.hpp"

#include "engine/circuit/assignments.hpp"
#include "engine/interrupt.hpp"
#include "engine/lexicon/search.hpp"

#include <algorithm>
#include <cmath>

namespace hunch {

Lesson reading_targets(Method method, const Reading& reading, const LabelShares& shares,
                       std::span<const double> probabilities, std::span<double> targets, std::span<double> baseline) {
    const Recognition recognition = reading.recognition(probabilities);
    if (reading.word) {
        std::ranges::copy(probabilities, baseline.begin());
        return {.loss = -recognition.add_targets(*reading.word, 1, targets), .verdict = reading.verdict};
    }
    const Lexicon& lexicon = *reading.lexicon;
    const Breadth limited = method.soft ? soft_breadth : Breadth{.count = method.assignments};
    const bool by_likelihood = method.soft && !recognition.is_ctc;
    const auto likelihoods = by_likelihood ? shares.likelihoods(reading, probabilities) : std::vector<double>();
    const auto candidates =
        likeliest_entries(lexicon, by_likelihood ? reading.recognition(likelihoods) : recognition,
                          method.assignments == 0 ? Breadth::everything(lexicon) : limited, method.length_bonus);
    if (candidates.empty()) {
        return {.loss = 0, .verdict = Verdict::rejected};
    }
    const Word best = lexicon.word(candidates.front().entry);
    const double log_best = recognition.log_probability(best);
    if (log_best < std::log(method.threshold)) {
        return {.loss = 0, .verdict = Verdict::rejected};
    }
    std::ranges::copy(probabilities, baseline.begin());
    add_targets(lexicon, recognition, candidates, targets);
    // The candidates' scores may be no probabilities, so they count only relative to the best.
    return {.loss = candidates.front().log_probability - total_log_probability(candidates) - log_best,
            .verdict = best == recognition.plain_reading() ? Verdict::accepted : Verdict::revised};
}

double Targets::compute(Method method, const Plan& plan, std::span<const double> probabilities,
                        std::span<double> targets, std::span<double> baseline) {
    return plan.sketch ? from_sketch(method, *plan.sketch, probabilities, targets, baseline)
                       : from_circuit(method, plan.circuit, probabilities, targets, baseline);
}

double Targets::from_circuit(Method method, const Circuit& circuit, std::span<const double> probabilities,
                             std::span<double> targets, std::span<double> baseline) {
    marginals_.compute(circuit, probabilities);
    log_evidence_ = marginals_.log_probability(Plan::evidence_root);
    if (circuit.roots[Plan::evidence_root] == Circuit::true_node) {
        std::ranges::copy(probabilities, baseline.begin());
    } else {
        marginals_.posterior(Plan::evidence_root, baseline);
    }
    const double log_goal = marginals_.log_probability(Plan::first_answer);
    if (method.assignments == 0 || !std::isfinite(log_goal)) {
        marginals_.posterior(Plan::first_answer, targets);
        return log_evidence_ - log_goal;
    }

    std::ranges::fill(targets, 0);
    Assignments assignments(circuit, probabilities, Plan::first_answer, Assignments::Kind::partial);
    InterruptTimer timer;
    double log_best = 0;
    double mass = 0; // relative to the best
    for (std::size_t count = 0; count < method.assignments; ++count) {
        const auto found = assignments.next();
        if (!found) {
            break;
        }
        timer.tick();
        log_best = count == 0 ? found->log_probability : log_best;
        const double share = std::exp(found->log_probability - log_best);
        mass += share;
        for (std::size_t layer = 0; layer < found->outcomes.size(); ++layer) {
            const auto& place = circuit.layers[layer];
            if (const auto outcome = found->outcomes[layer]; outcome != Assignments::open) {
                place.slice(targets)[outcome] += share;
            } else {
                std::ranges::transform(place.slice(targets), place.slice(probabilities), place.slice(targets).begin(),
                                       [&](double sum, double prior) { return sum + (share * prior); });
            }
        }
    }
    // A guess among near-equal assignments teaches little, and taken at face value it locks in an early mistake.
    const double log_taken = log_best + std::log(mass);
    const double trust = method.assignments == 1 ? std::exp(2 * (log_taken - log_goal)) : 1;
    std::ranges::transform(targets, baseline, targets.begin(),
                           [&](double count, double prior) { return prior + (trust * ((count / mass) - prior)); });
    return log_evidence_ - log_taken;
}

double Targets::from_sketch(Method method, const Sketch& sketch, std::span<const double> probabilities,
                            std::span<double> targets, std::span<double> baseline) {
    const auto bound = sketch.witnesses(probabilities, method.assignments);
    return from_circuit(method, bound.circuit, probabilities, targets, baseline);
}

} // namespace hunch
