#pragma once

#include "engine/circuit/circuit.hpp"
#include "engine/circuit/diagram.hpp"
#include "engine/formula/graph.hpp"

#include <algorithm>

namespace hunch {

/// In some world, these predicates depend on their own negation, so that world has no truth value for them.
struct NegativeCycle : std::exception {
    explicit NegativeCycle(std::vector<Owner> members) : owners(std::move(members)) {}
    std::vector<Owner> owners;
};

struct CircuitTooLarge : std::exception {
    explicit CircuitTooLarge(Owner culprit) : owner(culprit) {}
    Owner owner;
};

/// Turns formulas into decision diagrams, and those into circuits. It remembers what it has compiled, so the atoms
/// that it has seen must not change. It may give atoms other derivations that mean the same.
class Compiler {
public:
    explicit Compiler(Graph& graph) : graph_(graph), compiled_{Diagrams::top} {}

    Diagrams::Id compile(Formula formula);
    Circuit flatten(std::span<const Diagrams::Id> roots);
    /// Chooses one variable order for everything below `formula`, without compiling it. False if cycles remain.
    bool plan_order(Formula formula) { return std::ranges::none_of(prepare(formula), &Component::is_cycle); }

    /// The variables that have a place, root first.
    [[nodiscard]] std::vector<Variable> order() const { return {variables_.rbegin(), variables_.rend()}; }

    Diagrams& diagrams() { return diagrams_; }
    [[nodiscard]] Variable variable_at(Diagrams::Rank rank) const { return variables_[rank - 1]; }

private:
    using Id = Diagrams::Id;
    static constexpr Id pending = ~Id{0};

    struct Component {
        std::vector<Formula> members;
        bool is_cycle;
    };

    std::vector<Component> prepare(Formula root);
    std::vector<Formula> uncompiled_atoms(Formula root);
    [[nodiscard]] bool has_new_variables(std::span<const Formula> atoms) const;
    [[nodiscard]] std::vector<Component> components_of(std::span<const Formula> atoms) const;
    void compile_cycle(std::span<const Formula> members);
    std::vector<Id> least_fixpoint(std::span<const Formula> members, std::span<const Id> assumed);
    void rank_variable(Variable variable);
    Id value(Formula formula);
    template <class Value>
    Id combine_derivations(Formula atom, const Value& value_of);

    Graph& graph_;
    Diagrams diagrams_;
    std::vector<Id> compiled_;            // by graph node
    std::vector<std::uint32_t> position_; // by graph node: its index in the list of atoms at hand
    std::vector<Diagrams::Rank> ranks_;   // by variable, 0 until it has one
    std::vector<Variable> variables_;     // by rank
    std::vector<std::uint32_t> flat_index_;
    Owner culprit_ = 0;
};

} // namespace hunch
