#pragma once

#include "engine/model/choice.hpp"

namespace hunch {

/// Classes that rules define as conjunctions of concepts.
struct Classes {
    struct Concept {
        Head head;
        std::size_t outcome = 0;
    };
    struct Condition {
        std::size_t concept_index = 0;
        bool negated = false;
    };

    std::vector<Concept> concepts;
    std::vector<std::vector<Condition>> bodies;

    /// The probability of each concept.
    [[nodiscard]] std::vector<double> predict(const Input& input) const;
    /// For each body, the geometric mean over its conditions of how many times likelier each is now than
    /// it was in training. A plain product would favour short bodies and common concepts.
    [[nodiscard]] std::vector<double> scores(std::span<const double> probabilities) const;
};

} // namespace hunch
