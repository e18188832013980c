#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hunch {

/// A node of a Graph, or its negation: twice the node's number, plus one if negated.
using Formula = std::uint32_t;
using Variable = std::uint32_t;
/// Whom to blame for an atom in an error. The grounder numbers its predicates.
using Owner = std::uint32_t;

constexpr Formula always = 0;
constexpr Formula never = 1;

constexpr Formula negation(Formula formula) { return formula ^ 1U; }
constexpr bool is_negated(Formula formula) { return (formula & 1U) != 0; }
constexpr std::uint32_t node_of(Formula formula) { return formula / 2; }

/// What grounding records. A literal says that a many-valued variable has one outcome. An atom holds if one of its
/// derivations does, and a derivation is a conjunction of formulas. Atoms may form cycles.
class Graph {
public:
    Graph();

    Variable add_variable(std::uint32_t outcomes);
    Formula add_atom(Owner owner);
    void derive(Formula atom, std::span<const Formula> conjuncts);
    void forget_derivations(Formula atom);

    [[nodiscard]] Formula literal(Variable variable, std::uint32_t outcome) const {
        return variables_[variable].first_literal + (2 * outcome);
    }
    [[nodiscard]] std::uint32_t outcomes(Variable variable) const { return variables_[variable].outcomes; }
    [[nodiscard]] std::size_t variable_count() const { return variables_.size(); }
    [[nodiscard]] std::size_t node_count() const { return nodes_.size(); }

    [[nodiscard]] bool is_literal(Formula formula) const { return node(formula).variable != no_variable; }
    [[nodiscard]] Variable variable_of(Formula literal) const { return node(literal).variable; }
    [[nodiscard]] std::uint32_t outcome_of(Formula literal) const {
        return node_of(literal) - node_of(variables_[variable_of(literal)].first_literal);
    }
    [[nodiscard]] Owner owner_of(Formula atom) const { return node(atom).owner; }
    /// Whether the atom has a derivation without conditions.
    [[nodiscard]] bool is_fact(Formula atom) const {
        const auto& words = node(atom).derivations;
        return !words.empty() && words.front() == 0;
    }

    template <class Visit>
    void for_each_derivation(Formula atom, const Visit& visit) const {
        const std::span<const Formula> words = node(atom).derivations;
        for (std::size_t at = 0; at < words.size(); at += words[at] + 1) {
            visit(words.subspan(at + 1, words[at]));
        }
    }

    template <class Visit>
    void for_each_conjunct(Formula atom, const Visit& visit) const {
        for_each_derivation(atom, [&](std::span<const Formula> conjuncts) {
            for (const Formula conjunct : conjuncts) {
                visit(conjunct);
            }
        });
    }

private:
    static constexpr Variable no_variable = ~Variable{0};

    struct Node {
        Variable variable = no_variable;
        Owner owner = 0;
        std::vector<Formula> derivations; // each is its length, then its conjuncts
    };
    struct Domain {
        Formula first_literal;
        std::uint32_t outcomes;
    };

    [[nodiscard]] const Node& node(Formula formula) const { return nodes_[node_of(formula)]; }
    [[nodiscard]] Formula next_formula() const { return static_cast<Formula>(2 * nodes_.size()); }

    std::vector<Node> nodes_;
    std::vector<Domain> variables_;
};

} // namespace hunch
