#include "engine/circuit/compiler.hpp"

#include "engine/circuit/order.hpp"
#include "engine/components.hpp"
#include "engine/formula/cycles.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>

namespace hunch {

namespace {

/// Whether `atom` is in `atoms`, given positions that may be left over from other lists.
bool is_listed(Formula atom, std::span<const Formula> atoms, const std::vector<std::uint32_t>& position) {
    const std::uint32_t at = position[node_of(atom)];
    return at < atoms.size() && node_of(atoms[at]) == node_of(atom);
}

std::size_t common_prefix(std::span<const Formula> left, std::span<const Formula> right) {
    return static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
}

} // namespace

Diagrams::Id Compiler::compile(Formula formula) {
    try {
        InterruptTimer timer;
        for (const Component& component : prepare(formula)) {
            timer.tick();
            if (component.is_cycle) {
                compile_cycle(component.members);
            } else {
                const Formula atom = component.members.front();
                compiled_[node_of(atom)] = combine_derivations(atom, [&](Formula conjunct) { return value(conjunct); });
            }
        }
        return value(formula);
    } catch (const Diagrams::Full&) {
        throw CircuitTooLarge(culprit_);
    }
}

/// Ranks the new variables below `root`, breaks the cycles that can be, and returns what is left to compile.
std::vector<Compiler::Component> Compiler::prepare(Formula root) {
    const auto atoms = uncompiled_atoms(root);
    auto components = components_of(atoms);
    if (!has_new_variables(atoms) && std::ranges::none_of(components, &Component::is_cycle)) {
        return components;
    }
    const auto order = sweep_order(graph_, atoms);
    for (auto place = static_cast<std::uint32_t>(order.size()); place-- > 0;) {
        position_[node_of(order[place])] = place;
        if (graph_.is_literal(order[place])) {
            rank_variable(graph_.variable_of(order[place]));
        }
    }
    bool changed = false;
    for (Component& component : components) {
        if (component.is_cycle) {
            std::ranges::sort(component.members, {}, [&](Formula member) { return position_[node_of(member)]; });
            changed = break_linear_cycle(graph_, component.members) || changed;
        }
    }
    return changed ? components_of(uncompiled_atoms(root)) : components;
}

std::vector<Formula> Compiler::uncompiled_atoms(Formula root) {
    compiled_.resize(graph_.node_count(), pending);
    position_.resize(graph_.node_count());
    ranks_.resize(graph_.variable_count());

    std::vector<Formula> atoms;
    const auto visit = [&](Formula formula) {
        if (compiled_[node_of(formula)] == pending && !graph_.is_literal(formula) &&
            !is_listed(formula, atoms, position_)) {
            position_[node_of(formula)] = static_cast<std::uint32_t>(atoms.size());
            atoms.push_back(2 * node_of(formula));
        }
    };
    visit(root);
    for (std::size_t next = 0; next < atoms.size(); ++next) { // NOLINT(modernize-loop-convert): the list grows
        graph_.for_each_conjunct(atoms[next], visit);
    }
    return atoms;
}

bool Compiler::has_new_variables(std::span<const Formula> atoms) const {
    bool any_new = false;
    for (const Formula atom : atoms) {
        graph_.for_each_conjunct(atom, [&](Formula conjunct) {
            any_new = any_new || (graph_.is_literal(conjunct) && ranks_[graph_.variable_of(conjunct)] == 0);
        });
    }
    return any_new;
}

void Compiler::rank_variable(Variable variable) {
    if (ranks_[variable] == 0) {
        ranks_[variable] = diagrams_.add_rank(graph_.outcomes(variable));
        variables_.push_back(variable);
    }
}

Diagrams::Id Compiler::value(Formula formula) {
    Id& id = compiled_[node_of(formula)];
    if (id == pending) {
        const Variable variable = graph_.variable_of(formula);
        rank_variable(variable);
        id = diagrams_.literal(ranks_[variable], graph_.outcome_of(formula));
    }
    return is_negated(formula) ? diagrams_.negate(id) : id;
}

// Prolog finds derivations depth first, so neighbours share prefixes. Each shared conjunct is factored out, and is
// conjoined once with the disjunction of all that follows it.
template <class Value>
Diagrams::Id Compiler::combine_derivations(Formula atom, const Value& value_of) {
    using boost::container::small_vector;
    culprit_ = graph_.owner_of(atom);
    small_vector<std::span<const Formula>, 16> derivations;
    graph_.for_each_derivation(atom, [&](auto conjuncts) { derivations.push_back(conjuncts); });

    small_vector<Id, 32> operands;
    small_vector<std::size_t, 8> starts; // for each factored conjunct, where its disjuncts begin in `operands`
    const auto operands_from = [&](std::size_t start) {
        return std::span(operands.data(), operands.size()).subspan(start);
    };
    for (std::size_t index = 0; index < derivations.size(); ++index) {
        const auto conjuncts = derivations[index];
        const std::size_t shared =
            index + 1 < derivations.size() ? common_prefix(conjuncts, derivations[index + 1]) : 0;
        const std::size_t start = operands.size();
        starts.resize(std::max(starts.size(), shared), start);
        for (const Formula conjunct : conjuncts.subspan(starts.size())) {
            operands.push_back(value_of(conjunct));
        }
        const Id suffix = diagrams_.conjoin_all(operands_from(start));
        operands.resize(start);
        operands.push_back(suffix);
        for (; starts.size() > shared; starts.pop_back()) {
            const Id rest = diagrams_.disjoin_all(operands_from(starts.back()));
            operands.resize(starts.back());
            operands.push_back(diagrams_.conjoin(value_of(conjuncts[starts.size() - 1]), rest));
        }
    }
    return diagrams_.disjoin_all(operands_from(0));
}

std::vector<Compiler::Component> Compiler::components_of(std::span<const Formula> atoms) const {
    if (atoms.empty()) {
        return {};
    }
    std::vector<Arc> arcs;
    std::vector<bool> calls_itself(atoms.size());
    for (std::uint32_t index = 0; index < atoms.size(); ++index) {
        graph_.for_each_conjunct(atoms[index], [&](Formula conjunct) {
            if (is_listed(conjunct, atoms, position_)) {
                arcs.emplace_back(index, position_[node_of(conjunct)]);
                calls_itself[index] = calls_itself[index] || arcs.back().second == index;
            }
        });
    }
    std::vector<Component> components;
    for (auto& members : strong_components(atoms.size(), arcs)) {
        const bool is_cycle = members.size() > 1 || calls_itself[members.front()];
        std::ranges::transform(members, members.begin(), [&](std::uint32_t index) { return atoms[index]; });
        components.push_back({.members = std::move(members), .is_cycle = is_cycle});
    }
    return components;
}

// The well-founded model of every world at once, by the alternating fixpoint.
void Compiler::compile_cycle(std::span<const Formula> members) {
    for (std::uint32_t index = 0; index < members.size(); ++index) {
        position_[node_of(members[index])] = index;
    }
    bool has_negation = false;
    for (const Formula member : members) {
        graph_.for_each_conjunct(member, [&](Formula conjunct) {
            has_negation = has_negation || (is_negated(conjunct) && is_listed(conjunct, members, position_));
        });
    }

    std::vector<Id> certain(members.size(), Diagrams::bottom);
    std::vector<Id> possible = least_fixpoint(members, certain);
    while (has_negation && certain != possible) {
        auto more_certain = least_fixpoint(members, possible);
        if (more_certain == certain) {
            std::vector<Owner> owners;
            for (std::size_t index = 0; index < members.size(); ++index) {
                if (certain[index] != possible[index]) {
                    owners.push_back(graph_.owner_of(members[index]));
                }
            }
            throw NegativeCycle(std::move(owners));
        }
        certain = std::move(more_certain);
        possible = least_fixpoint(members, certain);
    }
    for (std::size_t index = 0; index < members.size(); ++index) {
        compiled_[node_of(members[index])] = possible[index];
    }
}

/// `assumed` gives the members' values where they occur negated.
std::vector<Diagrams::Id> Compiler::least_fixpoint(std::span<const Formula> members, std::span<const Id> assumed) {
    std::vector<Id> values(members.size(), Diagrams::bottom);
    const auto value_of = [&](Formula conjunct) {
        if (!is_listed(conjunct, members, position_)) {
            return value(conjunct);
        }
        const std::uint32_t index = position_[node_of(conjunct)];
        return is_negated(conjunct) ? diagrams_.negate(assumed[index]) : values[index];
    };
    // Sweeping back and forth carries truth along paths of either direction.
    bool changed = true;
    for (bool backwards = true; changed; backwards = !backwards) {
        check_interrupt();
        changed = false;
        for (std::size_t step = 0; step < members.size(); ++step) {
            const std::size_t index = backwards ? members.size() - 1 - step : step;
            const Id updated = combine_derivations(members[index], value_of);
            changed = changed || updated != values[index];
            values[index] = updated;
        }
    }
    return values;
}

Circuit Compiler::flatten(std::span<const Id> roots) {
    std::vector<Id> nodes{Diagrams::bottom, Diagrams::top};
    flat_index_.resize(diagrams_.node_count());
    const auto visit = [&](Id id) {
        if (id > Diagrams::top && (flat_index_[id] >= nodes.size() || nodes[flat_index_[id]] != id)) {
            flat_index_[id] = static_cast<std::uint32_t>(nodes.size());
            nodes.push_back(id);
        }
    };
    std::ranges::for_each(roots, visit);
    std::size_t edge_count = 0;
    InterruptTimer timer;
    for (std::size_t next = 2; next < nodes.size(); ++next) {
        timer.tick();
        for (const auto& edge : diagrams_.edges(nodes[next])) {
            visit(edge.child);
            ++edge_count;
        }
    }
    std::ranges::sort(nodes, {}, [&](Id id) {
        timer.tick();
        return std::pair(diagrams_.rank(id), id);
    });
    for (std::uint32_t index = 0; index < nodes.size(); ++index) {
        flat_index_[nodes[index]] = index;
    }

    Circuit circuit;
    circuit.edges.reserve(edge_count);
    circuit.first_edge.reserve(nodes.size() + 1);
    std::uint32_t first_weight = 0;
    for (std::uint32_t index = 2; index < nodes.size(); ++index) {
        timer.tick();
        if (const auto rank = diagrams_.rank(nodes[index]); rank != diagrams_.rank(nodes[index - 1])) {
            first_weight = static_cast<std::uint32_t>(circuit.weight_count());
            circuit.layers.push_back({.variable = variable_at(rank),
                                      .outcomes = diagrams_.outcomes(rank),
                                      .first_weight = first_weight,
                                      .first_node = index});
        }
        for (const auto& edge : diagrams_.edges(nodes[index])) {
            circuit.edges.push_back({.weight = first_weight + edge.outcome, .child = flat_index_[edge.child]});
        }
        circuit.first_edge.push_back(static_cast<std::uint32_t>(circuit.edges.size()));
    }
    for (const Id root : roots) {
        circuit.roots.push_back(flat_index_[root]);
    }
    return circuit;
}

} // namespace hunch
