#pragma once

#include "engine/circuit/marginals.hpp"
#include "engine/circuit/sketch.hpp"
#include "engine/model/choice.hpp"

namespace hunch {

/// A compiled question, which serves every goal of one shape. Its first root is the evidence, and each of the others
/// is one answer together with the evidence.
struct Plan {
    static constexpr std::size_t evidence_root = 0;
    static constexpr std::size_t first_answer = 1;

    Circuit circuit;
    std::vector<std::shared_ptr<const Choice>> choices; // one for each layer
    /// If this is set, the question has one answer and is not compiled: `circuit` is only the sketch's layout. The
    /// sketch has a third root, for the evidence without the answer.
    std::shared_ptr<const Sketch> sketch;
    /// If this is not empty, each answer is together with only the evidence that bears on it. That has a root of its
    /// own, which is listed here and comes after the answers. Such a plan serves for `ranked_answers` alone.
    std::vector<std::size_t> conditions;

    /// The circuit's weights for these inputs, from one call of each classifier.
    [[nodiscard]] std::vector<double> probabilities(std::span<const Input> slots) const;

    struct Ranked {
        std::size_t root;
        double probability; // given the evidence
    };
    /// The answers that are possible, likeliest first.
    [[nodiscard]] std::vector<Ranked> ranked_answers(const Marginals& marginals) const;
};

struct PlannedGoal {
    const Plan* plan;
    std::span<const Input> slots;
};

/// The weights of each goal's circuit in turn, from one call of each classifier for them all.
std::vector<double> joint_probabilities(std::span<const PlannedGoal> goals);

} // namespace hunch
