#pragma once

#include "engine/circuit/marginals.hpp"
#include "engine/model/label_shares.hpp"
#include "engine/model/plan.hpp"

namespace hunch {

/// Training methods differ only in the targets that they draw from an example.
struct Method {
    /// 0 for each choice's posterior given that the goal holds. Otherwise the targets come from this many of the
    /// likeliest assignments that make it hold.
    std::size_t assignments = 0;
    /// Where one assignment is asked for, a reading takes the few likeliest entries of its lexicon instead. If
    /// it is segmented, they are weighed as LabelShares explains.
    bool soft = false;
    /// Under CTC, what each symbol adds to an entry's log probability. A weak network finds short words likelier than
    /// long ones whatever it sees, and training on those would make that worse until it reads nothing else.
    double length_bonus = 0;
    /// A reading is rejected if its likeliest entry is less probable than this.
    double threshold = 0;
};

struct Lesson {
    double loss;
    Verdict verdict;
};

/// Sets `targets` and `baseline` as Targets::compute does. For a rejected example both stay zero.
Lesson reading_targets(Method method, const Reading& reading, const LabelShares& shares,
                       std::span<const double> probabilities, std::span<double> targets, std::span<double> baseline);

/// Finds what the choices of an example should have predicted.
class Targets {
public:
    /// `plan` has one answer. Sets `targets` for each weight of its circuit, and `baseline` to the posterior given
    /// the evidence alone. Returns the loss, whose gradient with respect to the logits is `baseline - targets`.
    double compute(Method method, const Plan& plan, std::span<const double> probabilities, std::span<double> targets,
                   std::span<double> baseline);

    /// The probability of the evidence in the last example.
    [[nodiscard]] double log_evidence() const { return log_evidence_; }

private:
    double from_circuit(Method method, const Circuit& circuit, std::span<const double> probabilities,
                        std::span<double> targets, std::span<double> baseline);
    double from_sketch(Method method, const Sketch& sketch, std::span<const double> probabilities,
                       std::span<double> targets, std::span<double> baseline);

    Marginals marginals_;
    double log_evidence_ = 0;
};

} // namespace hunch
