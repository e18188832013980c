#include "engine/formula/graph.hpp"

namespace hunch {

Graph::Graph() { derive(add_atom(0), {}); } // node 0 is `always`

Variable Graph::add_variable(std::uint32_t outcomes) {
    const auto variable = static_cast<Variable>(variables_.size());
    variables_.push_back({.first_literal = next_formula(), .outcomes = outcomes});
    nodes_.resize(nodes_.size() + outcomes, {.variable = variable, .owner = 0, .derivations = {}});
    return variable;
}

Formula Graph::add_atom(Owner owner) {
    const Formula atom = next_formula();
    nodes_.push_back({.variable = no_variable, .owner = owner, .derivations = {}});
    return atom;
}

void Graph::derive(Formula atom, std::span<const Formula> conjuncts) {
    if (is_fact(atom)) {
        return;
    }
    auto& words = nodes_[node_of(atom)].derivations;
    if (conjuncts.empty()) {
        words.clear();
    }
    words.push_back(static_cast<Formula>(conjuncts.size()));
    words.insert(words.end(), conjuncts.begin(), conjuncts.end());
}

void Graph::forget_derivations(Formula atom) {
    if (!is_fact(atom)) {
        nodes_[node_of(atom)].derivations.clear();
    }
}

} // namespace hunch
