#include "engine/markov/solver.hpp"

#include "engine/interrupt.hpp"
#include "engine/markov/exact.hpp"
#include "engine/markov/grounder.hpp"
#include "engine/markov/mean_field.hpp"
#include "engine/markov/sampler.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace hunch::markov {

namespace {

// Each is about what a second or so allows.
constexpr std::size_t automatic_circuit_budget = 4'000'000;
constexpr std::size_t automatic_sampling_clauses = 20'000;
constexpr std::size_t foresight = 32;

/// Calls `visit` with what is left of each clause once each atom is replaced by the literal of `replacement`.
template <class Replacement, class Visit>
void for_each_remainder(const Network& network, const Replacement& replacement, const Visit& visit) {
    std::vector<Literal> rest;
    InterruptTimer timer;
    for (std::uint32_t clause = 0; clause < network.clause_count(); ++clause) {
        timer.tick();
        rest.clear();
        bool satisfied = false;
        for (const Literal literal : network.clause(clause)) {
            const Literal replaced = replacement(atom_of(literal)) ^ (literal & 1U);
            satisfied = satisfied || replaced == truth;
            if (!is_decided(replaced)) {
                rest.push_back(replaced);
            }
        }
        if (!satisfied && !rest.empty()) {
            visit(rest, network.weights[clause]);
        }
    }
}

Estimate of_world(Method method, const World& world) {
    return {.method = method, .probabilities = {world.begin(), world.end()}};
}

Estimate solve_independent(const Network& network, bool best_world) {
    Estimate estimate{.probabilities = std::vector<double>(network.atom_count())};
    std::vector<double> scores;
    InterruptTimer timer;
    for (std::uint32_t variable = 0; variable < network.variable_count(); ++variable) {
        timer.tick();
        const std::uint32_t first = network.first_atom[variable], width = network.width(variable);
        scores.assign(network.values(variable), 0);
        std::copy_n(network.bias.begin() + first, width, scores.begin());
        if (best_world) {
            const auto best = std::ranges::max_element(scores | std::views::reverse); // a tie leaves an atom false
            std::ranges::fill(scores, -hard);
            *best = 0;
        }
        softmax(scores);
        std::copy_n(scores.begin(), width, estimate.probabilities.begin() + first);
    }
    return estimate;
}

Network ground_network(const Theory& theory, bool in_bulk) {
    Network network = theory.base;
    ground(
        theory, theory.rules,
        [&](const Rule& rule, Relation::Binding binding, std::span<const Literal> clause) {
            const std::size_t before = network.literals.size();
            network.add_clause(clause, rule.sign * rule.weight_at(binding));
            return network.literals.size() - before;
        },
        in_bulk ? &network : nullptr);
    return network;
}

} // namespace

Solver::Solver(Network network, const Settings& settings, Progress progress)
    : settings_(settings), progress_(std::move(progress)), places_(network.atom_count()), components_(1) {
    for (std::uint32_t atom = 0; atom < network.atom_count(); ++atom) {
        places_[atom].literal = positive(atom);
    }
    Random random(settings.seed);
    for (const Literal literal : satisfy(network, random).forced) {
        places_[atom_of(literal)].literal = is_negative(literal) ? falsity : truth;
    }
    split(std::move(network));
}

void Solver::split(Network network) {
    const std::uint32_t count = network.variable_count();
    boost::disjoint_sets_with_storage<> sets(count);
    std::vector<bool> linked(count);
    std::vector<Literal> remaining(network.atom_count());
    std::ranges::transform(places_, remaining.begin(), &Place::literal);
    const auto replacement = [&](std::uint32_t atom) { return remaining[atom]; };
    for_each_remainder(network, replacement, [&](const auto& clause, double) {
        const std::uint32_t first = network.variable_of[atom_of(clause[0])];
        for (const Literal literal : std::span(clause).subspan(1)) {
            const std::uint32_t other = network.variable_of[atom_of(literal)];
            sets.union_set(first, other);
            linked[first] = linked[other] = true;
        }
    });
    boost::unordered_flat_set<std::pair<std::uint32_t, std::uint32_t>> joined_lines;
    for (const Bundle& bundle : network.bundles) { // here each atom is a variable
        const auto link = [&](std::uint32_t atom) {
            sets.union_set(atom_of(bundle.shared.front()), atom);
            linked[atom] = true;
        };
        std::ranges::for_each(bundle.shared, link, atom_of);
        for (const Literal line : bundle.lines) {
            const std::uint32_t length = joined_lines.emplace(atom_of(line), bundle.length).second ? bundle.length : 1;
            std::ranges::for_each(std::views::iota(atom_of(line), atom_of(line) + length), link);
        }
    }

    std::vector<std::uint32_t> component_of(count);
    InterruptTimer timer;
    for (std::uint32_t variable = 0; variable < count; ++variable) {
        timer.tick();
        std::uint32_t& component = component_of[sets.find_set(variable)];
        if (linked[variable] && component == 0) {
            component = static_cast<std::uint32_t>(components_.size());
            components_.emplace_back();
        }
        const std::uint32_t first = network.first_atom[variable], width = network.width(variable);
        const auto open = width - std::ranges::count_if(std::span(remaining).subspan(first, width), is_decided);
        if (open == 0) {
            continue;
        }
        Network& part = components_[component].network;
        std::uint32_t next = part.add_variable(static_cast<std::uint32_t>(open));
        for (std::uint32_t atom = first; atom < first + width; ++atom) {
            if (!is_decided(remaining[atom])) {
                part.bias[next] = network.bias[atom];
                places_[atom] = {.component = component, .literal = positive(next++)};
            }
        }
    }
    const auto move_to_component = [&](auto& literals) -> Network& {
        Network& part = components_[places_[atom_of(literals[0])].component].network;
        for (Literal& literal : literals) {
            literal = places_[atom_of(literal)].literal ^ (literal & 1U);
        }
        return part;
    };
    for (Bundle& bundle : network.bundles) {
        move_to_component(bundle.lines);
        move_to_component(bundle.shared).bundles.push_back(bundle);
        clause_count_ += bundle.length;
    }
    for_each_remainder(network, replacement, [&](auto& clause, double weight) {
        Network& part = move_to_component(clause);
        part.add_clause(clause, weight);
        clause_count_ += clause.size() > 1 ? 1 : 0;
    });
    component_count_ = components_.size() - 1 + components_[0].network.variable_count();
}

Estimate Solver::solve(std::uint32_t component) {
    check_interrupt();
    Network& network = components_[component].network;
    if (component == 0) {
        return solve_independent(network, settings_.best_world);
    }
    // Independent variables can't keep a hard clause, unless they are certain.
    const bool has_hard = network.has_hard_clauses();
    const Method method = settings_.method == Method::mean_field && has_hard ? Method::automatic : settings_.method;
    const bool may_sample = clause_count_ <= automatic_sampling_clauses;
    if (method == Method::automatic && network.bundled_count() <= automatic_sampling_clauses) {
        network.unbundle();
    }
    if ((method == Method::exact || method == Method::automatic) && network.bundles.empty()) {
        const std::size_t budget = method == Method::exact ? settings_.circuit_limit : automatic_circuit_budget;
        if (const auto exact = Exact::compile(network, std::min(budget, settings_.circuit_limit),
                                              method == Method::exact ? 1 : foresight)) {
            return settings_.best_world ? of_world(Method::exact, exact->best_world())
                                        : Estimate{.probabilities = exact->marginals()};
        }
        if (method == Method::exact) {
            throw ComponentTooLarge(network.atom_count());
        }
    }
    Random random(settings_.seed + component);
    if (settings_.best_world) {
        return of_world(Method::annealing, anneal(network, settings_.iterations, random, progress_));
    }
    if (method == Method::mc_sat || (method == Method::automatic && (has_hard || may_sample))) {
        return mc_sat(network, settings_.samples, random, progress_);
    }
    return mean_field(network, settings_.iterations, progress_);
}

Solver::Answer Solver::answer(Literal literal) {
    const Place place = is_decided(literal) ? Place{.literal = truth} : places_[atom_of(literal)];
    Answer result{.probability = place.literal == truth ? 1.0 : 0.0, .method = Method::exact, .converged = true};
    if (!is_decided(place.literal)) {
        auto& estimate = components_[place.component].estimate;
        if (!estimate) {
            estimate = solve(place.component);
            components_[place.component].network = {};
        }
        result = {.probability = estimate->probabilities[atom_of(place.literal)],
                  .method = estimate->method,
                  .converged = estimate->converged};
    }
    result.probability = is_negative(literal) ? 1 - result.probability : result.probability;
    return result;
}

Network satisfiable_network(const Theory& theory) {
    Network network = ground_network(theory, false);
    require_satisfiable(theory, network);
    return network;
}

Solver make_solver(const Theory& theory, const Settings& settings) {
    const bool may_be_mean_field =
        !settings.best_world && (settings.method == Method::automatic || settings.method == Method::mean_field) &&
        !theory.base.has_hard_clauses() && std::ranges::count(theory.rules, hard, &Rule::weight) == 0;
    try {
        return {ground_network(theory, may_be_mean_field), settings, theory.progress};
    } catch (const Unsatisfiable& error) {
        throw blame_hard_clause(theory, error.hard_clause);
    }
}

std::vector<Push> pushes(const Theory& theory, Solver& solver, std::uint32_t atom) {
    std::vector<Push> result;
    ground(theory, theory.rules, [&](const Rule& rule, Relation::Binding binding, std::span<const Literal> clause) {
        const auto own = std::ranges::find(clause, atom, atom_of);
        if (own == clause.end()) {
            return 0;
        }
        double decisive = 1;
        for (const Literal literal : clause) {
            decisive *= literal == *own ? 1 : solver.answer(opposite(literal)).probability;
        }
        const auto values = binding.first(rule.free_variables);
        if (result.empty() || result.back().source != rule.source ||
            !std::ranges::equal(result.back().binding, values)) {
            result.push_back({.source = rule.source, .binding = {values.begin(), values.end()}, .amount = 0});
        }
        result.back().amount += sign_of(*own) * (rule.weight == hard ? -std::log1p(-decisive)
                                                                     : rule.sign * rule.weight_at(binding) * decisive);
        return 0;
    });
    std::erase_if(result, [](const Push& push) { return push.amount == 0; });
    std::ranges::stable_sort(result, std::greater(), [](const Push& push) { return std::abs(push.amount); });
    return result;
}

} // namespace hunch::markov
