#include "engine/markov/theory.hpp"

#include "engine/interrupt.hpp"

#include <algorithm>
#include <cmath>

namespace hunch::markov {

namespace {

/// Fills the cells of atoms of which exactly one is true. False if the observations rule that out.
bool add_exclusive(Theory& theory, bool is_target, std::span<const Observation> seen, std::span<Literal> cells) {
    const auto true_count = std::ranges::count(seen, Observation::yes);
    const auto open_count = static_cast<std::uint32_t>(std::ranges::count(seen, Observation::unobserved));
    if (true_count > 1 || (true_count == 0 && open_count == 0)) {
        return false;
    }
    const Observation candidate = true_count == 1 ? Observation::yes : Observation::unobserved;
    const bool is_known = true_count == 1 || open_count == 1;
    if (is_known && is_target && cells.size() > 1) {
        const std::uint32_t first = theory.base.add_variable(static_cast<std::uint32_t>(cells.size()));
        theory.observed.resize(first, Observation::unobserved);
        for (std::uint32_t index = 0; index < cells.size(); ++index) {
            cells[index] = positive(first + index);
            theory.observed.push_back(seen[index] == candidate ? Observation::yes : Observation::no);
        }
        return true;
    }
    std::uint32_t next = is_known ? 0 : theory.base.add_variable(open_count);
    for (std::size_t index = 0; index < cells.size(); ++index) {
        if (seen[index] == candidate) {
            cells[index] = is_known ? truth : positive(next++);
        }
    }
    return true;
}

Literal add_free(Theory& theory, bool is_target, Observation seen) {
    if (seen != Observation::unobserved && !is_target) {
        return seen == Observation::yes ? truth : falsity;
    }
    const std::uint32_t atom = theory.base.add_variable(1);
    if (is_target) {
        theory.observed.resize(atom, Observation::unobserved);
        theory.observed.push_back(seen);
    }
    return positive(atom);
}

void require(Network& network, std::vector<Literal> disjunction) {
    network.normalise(disjunction, [&](auto clause) { network.add_clause(clause, hard); });
}

std::vector<Literal> add_choice(Network& network, std::span<const double> probabilities) {
    if (probabilities.size() == 1) {
        return {truth};
    }
    const auto count = static_cast<std::uint32_t>(probabilities.size());
    const std::uint32_t first = network.add_variable(count == 2 ? 1 : count);
    std::vector<Literal> outcomes;
    for (std::uint32_t outcome = 0; outcome < count; ++outcome) {
        outcomes.push_back(count == 2 ? positive(first) + outcome : positive(first + outcome));
        if (probabilities[outcome] > 0) {
            network.add_clause({&outcomes.back(), 1}, std::log(probabilities[outcome]));
        } else {
            require(network, {opposite(outcomes.back())});
        }
    }
    return outcomes;
}

/// A literal that equals the child of whichever outcome holds.
Literal add_decision(Network& network, std::span<const Literal> outcomes, std::span<const Literal> children) {
    if (std::ranges::all_of(children, is_decided)) {
        for (const Literal odd : {truth, falsity}) {
            if (std::ranges::count(children, odd) == 1) {
                const Literal outcome = outcomes[std::ranges::find(children, odd) - children.begin()];
                return odd == truth ? outcome : opposite(outcome);
            }
        }
    }
    const Literal node = positive(network.add_variable(1));
    for (std::size_t index = 0; index < outcomes.size(); ++index) {
        require(network, {opposite(outcomes[index]), opposite(node), children[index]});
        require(network, {opposite(outcomes[index]), node, opposite(children[index])});
    }
    return node;
}

} // namespace

bool Node::is_open() const {
    return kind == Kind::atom ? relation->is_open() : std::ranges::any_of(parts, &Node::is_open);
}

std::vector<Constant> Rule::key(Relation::Binding binding) const {
    std::vector<Constant> values(key_slots.size());
    std::ranges::transform(key_slots, values.begin(), [&](std::uint32_t slot) { return binding[slot]; });
    return values;
}

double Rule::weight_at(Relation::Binding binding) const {
    if (keyed_weights.empty()) {
        return weight;
    }
    const auto found = keyed_weights.find(key(binding));
    return found == keyed_weights.end() ? weight : found->second;
}

const Relation& Theory::add_unknown(const Unknown& unknown) {
    const std::size_t arity = unknown.columns.size();
    double volume = 1;
    for (const auto& column : unknown.columns) {
        volume *= static_cast<double>(column->size());
    }
    if (volume + base.atom_count() > static_cast<double>(size_limit)) {
        throw Culprit(Culprit::Problem::too_large, unknown.source);
    }
    // Exclusive columns vary fastest, so that rival atoms are neighbours.
    std::vector<std::size_t> strides(arity);
    std::size_t size = 1, rivals = 1;
    for (const bool exclusive : {true, false}) {
        for (std::size_t column = arity; column-- > 0;) {
            if (unknown.exclusive[column] == exclusive) {
                strides[column] = size;
                size *= unknown.columns[column]->size();
            }
        }
        rivals = exclusive ? size : rivals;
    }
    const auto blame = [&](Culprit::Problem problem, std::size_t cell) {
        std::vector<Constant> tuple;
        for (std::size_t column = 0; column < arity; ++column) {
            const auto members = unknown.columns[column]->members();
            tuple.push_back(members[cell / strides[column] % members.size()]);
        }
        return Culprit(problem, unknown.source, tuple);
    };

    std::vector<Observation> seen(size, unknown.otherwise);
    std::vector<bool> given(size);
    for (std::size_t row = 0; row < unknown.observations.size(); ++row) {
        std::size_t cell = 0;
        for (std::size_t column = 0; column < arity; ++column) {
            cell +=
                unknown.columns[column]->position(unknown.observed_tuples[(row * arity) + column]) * strides[column];
        }
        if (given[cell] && seen[cell] != unknown.observations[row]) {
            throw blame(Culprit::Problem::contradicted, cell);
        }
        given[cell] = true;
        seen[cell] = unknown.observations[row];
    }
    const bool is_exclusive = std::ranges::count(unknown.exclusive, true) > 0;
    std::vector<Literal> cells(size, falsity);
    InterruptTimer timer;
    for (std::size_t cell = 0; cell < size; cell += rivals) {
        timer.tick();
        if (!is_exclusive) {
            cells[cell] = add_free(*this, unknown.is_target, seen[cell]);
        } else if (!add_exclusive(*this, unknown.is_target, std::span(seen).subspan(cell, rivals),
                                  std::span(cells).subspan(cell, rivals))) {
            throw blame(Culprit::Problem::broken, cell);
        }
    }
    return relations.emplace_back(unknown.columns, std::move(strides), std::move(cells));
}

std::vector<Literal> Theory::add_circuit(const Circuit& circuit, std::span<const double> probabilities,
                                         std::span<const std::optional<Literal>> known) {
    std::vector<Literal> nodes{falsity, truth};
    for (std::size_t index = 0; index < circuit.layers.size(); ++index) {
        const auto& layer = circuit.layers[index];
        const auto& first = known[index];
        const auto outcomes =
            first ? std::vector{*first, opposite(*first)} : add_choice(base, layer.slice(probabilities));
        const std::size_t end =
            index + 1 < circuit.layers.size() ? circuit.layers[index + 1].first_node : circuit.node_count();
        while (nodes.size() < end) {
            std::vector<Literal> children(layer.outcomes, falsity);
            for (const auto& edge : circuit.edges_of(nodes.size())) {
                children[edge.weight - layer.first_weight] = nodes[edge.child];
            }
            nodes.push_back(add_decision(base, outcomes, children));
        }
    }
    std::vector<Literal> roots(circuit.roots.size());
    std::ranges::transform(circuit.roots, roots.begin(), [&](std::uint32_t root) { return nodes[root]; });
    return roots;
}

} // namespace hunch::markov
