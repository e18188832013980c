#pragma once

#include "engine/markov/theory.hpp"

namespace hunch::markov {

/// One loop of a join: over the matching rows of a negated atom, or else over a variable's domain.
struct Step {
    const Node* source = nullptr;
    const Relation::Index* index = nullptr;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> binds; // column, slot
    bool repeats = false;                                       // whether the atom has a new variable twice
    std::uint32_t variable = 0;
    /// The disjuncts that become ground here.
    std::vector<const Node*> tests;
};

/// Orders the loops greedily, fewest expected rows first. The first step has only tests.
std::vector<Step> plan_join(const Rule& rule);

} // namespace hunch::markov
