#include "engine/markov/pseudo_likelihood.hpp"

#include "engine/interrupt.hpp"

#include <algorithm>
#include <cmath>

namespace hunch::markov {

namespace {

using Terms = std::vector<std::pair<std::uint32_t, double>>;

/// Sorts by parameter, adds up the terms of each, and drops those that cancel.
void append_merged(Terms& terms, Terms& row) {
    std::ranges::sort(terms, {}, &Terms::value_type::first);
    for (std::size_t at = 0; at < terms.size();) {
        auto sum = terms[at];
        for (++at; at < terms.size() && terms[at].first == sum.first; ++at) {
            sum.second += terms[at].second;
        }
        if (sum.second != 0 || sum.first == Template::fixed) {
            row.push_back(sum);
        }
    }
}

} // namespace

void PseudoLikelihood::add_world(const Template& model, const Occurrences& occurrences, const World& world,
                                 double share) {
    const Network& network = model.network;
    std::vector<std::uint32_t> true_count(network.clause_count());
    for (std::uint32_t clause = 0; clause < network.clause_count(); ++clause) {
        true_count[clause] = static_cast<std::uint32_t>(
            std::ranges::count_if(network.clause(clause), [&](Literal literal) { return holds(literal, world); }));
    }
    Terms terms;
    InterruptTimer timer;
    // Collects what flipping the atom gains, and says whether it leaves the hard clauses as they are.
    const auto flip = [&](std::uint32_t atom) {
        const Literal gained = positive(atom) + world[atom];
        bool legal = true;
        terms.emplace_back(Template::fixed, sign_of(gained) * network.bias[atom]);
        for (const std::uint32_t own : {0U, 1U}) {
            for (const std::uint32_t clause : occurrences.of(gained ^ own)) {
                timer.tick();
                if (true_count[clause] == own) {
                    legal = legal && network.weights[clause] != hard;
                    terms.emplace_back(model.parameters[clause], (own == 0 ? 1 : -1) * network.weights[clause]);
                }
            }
        }
        return legal;
    };

    Row row;
    for (std::uint32_t variable = 0; variable < network.variable_count(); ++variable) {
        const std::uint32_t first = network.first_atom[variable], width = network.width(variable);
        const std::uint32_t present = network.value_in(world, variable);
        timer.tick();
        row.clear();
        for (std::uint32_t value = 0; value < network.values(variable); ++value) {
            terms.clear();
            if (value != present && (present == width || flip(first + present)) &&
                (value == width || flip(first + value))) {
                append_merged(terms, row);
            }
        }
        if (std::ranges::any_of(row, [](const auto& term) { return term.first != Template::fixed; })) {
            rows_[row] += share;
        }
    }
}

double PseudoLikelihood::evaluate(std::span<const double> parameters, std::span<double> gradient) const {
    double loss = 0;
    std::vector<double> scores;
    InterruptTimer timer;
    for (const auto& [row, count] : rows_) {
        timer.tick();
        scores.assign(1, 0);
        double score = 0;
        for (const auto& [parameter, amount] : row) {
            if (parameter == Template::fixed) {
                scores.push_back(score + amount);
                score = 0;
            } else {
                score += parameters[parameter] * amount;
            }
        }
        loss += count * softmax(scores);
        std::size_t value = 1;
        for (const auto& [parameter, amount] : row) {
            if (parameter == Template::fixed) {
                ++value;
            } else {
                gradient[parameter] += count * scores[value] * amount;
            }
        }
    }
    return loss;
}

void PseudoLikelihood::add_curvature(std::span<double> curvature) const {
    for (const auto& [row, count] : rows_) {
        for (const auto& [parameter, amount] : row) {
            if (parameter != Template::fixed) {
                curvature[parameter] += count * amount * amount / 4;
            }
        }
    }
}

} // namespace hunch::markov
