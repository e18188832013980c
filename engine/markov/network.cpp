#include "engine/markov/network.hpp"

#include "engine/interrupt.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace hunch::markov {

std::uint32_t Network::value_in(const World& world, std::uint32_t variable) const {
    const auto atoms = std::span(world).subspan(first_atom[variable], width(variable));
    return static_cast<std::uint32_t>(std::ranges::find(atoms, 1) - atoms.begin());
}

bool Network::has_hard_clauses() const { return std::ranges::find(weights, hard) != weights.end(); }

std::uint32_t Network::add_variable(std::uint32_t atoms) {
    const std::uint32_t first = atom_count();
    variable_of.resize(first + atoms, variable_count());
    bias.resize(first + atoms);
    first_atom.push_back(first + atoms);
    return first;
}

void Network::add_clause(std::span<const Literal> clause, double weight) {
    if (weight != hard && clause.size() == 1) {
        bias[atom_of(clause[0])] += sign_of(clause[0]) * weight;
    } else if (weight == hard || (weight != 0 && !clause.empty())) {
        append_clause(clause, weight);
    }
}

void Network::append_clause(std::span<const Literal> clause, double weight) {
    for (const Literal literal : clause) {
        literals.push_back(literal);
    }
    first_literal.push_back(static_cast<std::uint32_t>(literals.size()));
    weights.push_back(weight);
}

std::size_t Network::bundled_count() const {
    return std::transform_reduce(bundles.begin(), bundles.end(), std::size_t{0}, std::plus(),
                                 std::mem_fn(&Bundle::length));
}

void Network::unbundle() {
    std::vector<Literal> clause;
    for (const Bundle& bundle : std::exchange(bundles, {})) {
        for (std::uint32_t index = 0; index < bundle.length; ++index) {
            clause.assign(bundle.shared.begin(), bundle.shared.end());
            for (const Literal line : bundle.lines) {
                clause.push_back(line + positive(index));
            }
            append_clause(clause, bundle.weight);
        }
    }
}

void Network::normalise(std::vector<Literal>& disjunction, const Emit& emit) const {
    std::ranges::sort(disjunction);
    disjunction.erase(std::ranges::unique(disjunction).begin(), disjunction.end());
    if (!disjunction.empty() && disjunction.back() == falsity) {
        disjunction.pop_back();
    }
    if (!disjunction.empty() && disjunction.back() == truth) {
        return;
    }
    const auto variable_at = [&](Literal literal) { return variable_of[atom_of(literal)]; };
    const auto repeated = std::ranges::adjacent_find(disjunction, {}, variable_at);
    if (repeated == disjunction.end()) {
        emit(disjunction);
        return;
    }
    const std::uint32_t variable = variable_at(*repeated);
    const auto same = std::ranges::equal_range(disjunction, variable, {}, variable_at);
    for (std::uint32_t value = 0; value < values(variable); ++value) {
        const auto is_false = [&](Literal literal) {
            return literal == falsified(variable, atom_of(literal) - first_atom[variable], value);
        };
        if (std::ranges::all_of(same, is_false)) { // never for a lone atom, which has both its literals here
            std::vector<Literal> rest(disjunction.begin(), same.begin());
            rest.push_back(falsified(variable, value, value));
            rest.insert(rest.end(), same.end(), disjunction.end());
            normalise(rest, emit);
        }
    }
}

Occurrences::Occurrences(const Network& network)
    : first_(positive(network.atom_count()) + 2), clauses_(network.literals.size()) {
    for (const Literal literal : network.literals) {
        ++first_[literal + 2];
    }
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    InterruptTimer timer;
    for (std::uint32_t clause = 0; clause < network.clause_count(); ++clause) {
        timer.tick();
        for (const Literal literal : network.clause(clause)) {
            clauses_[first_[literal + 1]++] = clause;
        }
    }
}

double softmax(std::span<double> scores) {
    const double top = std::ranges::max(scores);
    double total = 0;
    for (double& score : scores) {
        score = score == top ? 1 : std::exp(score - top);
        total += score;
    }
    for (double& score : scores) {
        score /= total;
    }
    return top + std::log(total);
}

} // namespace hunch::markov
