#pragma once

#include "engine/circuit/circuit.hpp"
#include "engine/markov/relation.hpp"

#include <deque>
#include <exception>
#include <optional>

namespace hunch::markov {

/// A formula whose negations are all at its leaves.
struct Node {
    enum class Kind : std::uint8_t { atom, equal, any, all, exists, forall };

    Kind kind = Kind::any;
    bool negated = false;
    const Relation* relation = nullptr;
    /// A leaf's arguments, or the variable that a quantifier binds.
    std::vector<std::uint32_t> slots;
    std::vector<Node> parts;

    [[nodiscard]] bool is_leaf() const { return kind == Kind::atom || kind == Kind::equal; }
    /// Whether the evidence may leave it uncertain.
    [[nodiscard]] bool is_open() const;
    /// Of a leaf.
    [[nodiscard]] Literal value(Relation::Binding binding) const {
        Literal literal = falsity;
        if (kind == Kind::atom) {
            literal = relation->at(slots, binding);
        } else if (binding[slots[0]] == binding[slots[1]]) {
            literal = truth;
        }
        return negated ? opposite(literal) : literal;
    }
};

struct Rule {
    /// Tells the caller's rules apart in results and errors.
    std::uint32_t source = 0;
    std::vector<Node> disjuncts;
    /// The first slots of a binding are the free variables, the next are the quantified ones, and the rest hold the
    /// rule's constants. Each variable has a domain.
    std::uint32_t free_variables = 0;
    Domains domains;
    std::vector<Constant> constants;

    double weight = hard;
    /// -1 if the disjuncts state the opposite of the caller's rule.
    double sign = 1;
    bool learnable = false;
    /// The values of these slots may have a weight of their own.
    std::vector<std::uint32_t> key_slots;
    std::map<std::vector<Constant>, double> keyed_weights;

    [[nodiscard]] std::vector<Constant> key(Relation::Binding binding) const;
    /// Without the sign.
    [[nodiscard]] double weight_at(Relation::Binding binding) const;
};

/// Whom to blame for a failure: a rule and the values of its free variables.
struct Culprit : std::exception {
    enum class Problem : std::uint8_t { broken, unsatisfiable, too_large, contradicted };
    static constexpr std::uint32_t no_rule = ~std::uint32_t{0};

    Culprit(Problem found, std::uint32_t rule, Relation::Binding values = {})
        : problem(found), source(rule), binding(values.begin(), values.end()) {}

    Problem problem;
    std::uint32_t source;
    std::vector<Constant> binding;
};

enum class Observation : std::uint8_t { no, yes, unobserved };

/// A predicate that is unknown for every tuple of its columns, unless it was observed.
struct Unknown {
    std::uint32_t source = 0;
    Domains columns;
    /// By column. For each tuple of the other columns, exactly one tuple of these is true.
    std::vector<bool> exclusive;
    /// Its observed atoms stay variables, so that learning can ask what else they might have been.
    bool is_target = false;
    Observation otherwise = Observation::unobserved;
    /// Each is within the columns.
    std::vector<Constant> observed_tuples;
    std::vector<Observation> observations;
};

/// First-order rules, with the relations that they speak of.
struct Theory {
    /// Of atoms and literals, in all.
    std::size_t size_limit = 50'000'000;
    Progress progress = [](std::string_view, double) {};

    /// The variables, their priors, and the hard clauses that define some by others.
    Network base;
    /// By atom, as far as the last target.
    std::vector<Observation> observed;
    std::deque<Relation> relations;
    std::vector<Rule> rules;

    [[nodiscard]] Observation observation(std::uint32_t atom) const {
        return atom < observed.size() ? observed[atom] : Observation::unobserved;
    }

    const Relation& add_unknown(const Unknown& unknown);
    /// Gives a literal to each root of a circuit. `known` has one entry for each layer: the literal that its first
    /// outcome already is, or nothing if the layer becomes a new variable with its probabilities as the prior.
    std::vector<Literal> add_circuit(const Circuit& circuit, std::span<const double> probabilities,
                                     std::span<const std::optional<Literal>> known);
};

} // namespace hunch::markov
