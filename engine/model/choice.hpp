#pragma once

#include "engine/model/input.hpp"

#include <span>

namespace hunch {

class Classifier;

/// How a neural predicate uses its classifier.
struct Head {
    std::shared_ptr<Classifier> classifier;
    std::uint32_t arity = 1;
    std::uint32_t outcomes = 0;
    /// A neural fact has the outcomes true and false, and takes both from one score.
    bool is_fact = false;
    /// Under CTC a call has many frames, each with `outcomes` probabilities: the blank's, and then the labels'.
    bool is_ctc = false;
    /// The predicate and its place in the source, for errors.
    std::string origin;
    /// Concepts are neural facts that share a classifier, which gives one score for each.
    std::uint32_t column = 0, columns = 1;

    /// Whether one call of the classifier serves both.
    [[nodiscard]] bool shares_scores_with(const Head& other) const {
        return classifier == other.classifier && arity == other.arity && outcomes == other.outcomes &&
               is_fact == other.is_fact && is_ctc == other.is_ctc && columns == other.columns;
    }
    [[nodiscard]] bool batches_with(const Head& other) const {
        return shares_scores_with(other) && column == other.column;
    }
    /// How many scores the classifier gives for a call, or under CTC for a frame.
    [[nodiscard]] std::size_t width() const { return is_fact ? columns : outcomes; }
};

class Classifier {
public:
    Classifier() = default;
    Classifier(const Classifier&) = delete;
    Classifier& operator=(const Classifier&) = delete;
    virtual ~Classifier() = default;

    /// For every `head.arity` inputs, `head.outcomes` probabilities, or under CTC so many for each frame.
    virtual std::vector<double> predict(const Head& head, std::span<const Input> inputs) = 0;
};

/// The probabilities of a probabilistic fact or an annotated disjunction.
struct Distribution {
    std::vector<double> probabilities;
    /// The outcomes that are learned. They share the mass that the others leave.
    std::vector<std::uint32_t> learnable;
    bool trained = false;

    /// Makes the learnable probabilities proportional to their outcomes' counts, and returns the largest change.
    double fit(std::span<const double> counts);
};

/// Where a variable's probabilities come from: a distribution, or else a classifier applied to inputs.
struct Choice {
    std::shared_ptr<Distribution> distribution;
    Head head;
    std::vector<Input> inputs;

    [[nodiscard]] std::uint32_t outcomes() const {
        return distribution ? static_cast<std::uint32_t>(distribution->probabilities.size()) : head.outcomes;
    }
    /// One of the inputs, or what fills its slot.
    [[nodiscard]] const Input& input(std::size_t index, std::span<const Input> slots) const {
        return inputs[index].source ? inputs[index] : slots[static_cast<std::size_t>(inputs[index].row)];
    }
    /// Appends the inputs, with their slots filled.
    void append_inputs(std::span<const Input> slots, std::vector<Input>& result) const {
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            result.push_back(input(index, slots));
        }
    }
};

} // namespace hunch
