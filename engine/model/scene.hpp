#pragma once

#include "engine/model/input.hpp"

#include <optional>

namespace hunch {

/// The part of the rules over concepts that matters to one goal. Families and groups are those of a RuleSet.
struct Scene {
    /// A variable that the goal asks about.
    struct Atom {
        std::size_t family = 0, column = 0;
        std::vector<Input> inputs;
        /// Where its probabilities go among the weights of the goal's circuit, if the goal depends on it.
        std::optional<std::size_t> first_weight;
        /// The outcome that it is given, whatever its network says. A fact's first outcome is true.
        std::optional<std::size_t> fixed;
    };
    /// One input for each variable of a group's clauses.
    struct Grounding {
        std::size_t group = 0;
        std::vector<Input> inputs;
    };

    std::vector<Atom> atoms;
    std::vector<Grounding> groundings;
};

} // namespace hunch
