#include "engine/markov/learner.hpp"

#include "engine/interrupt.hpp"
#include "engine/markov/grounder.hpp"
#include "engine/markov/lbfgs.hpp"
#include "engine/markov/solver.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace hunch::markov {

namespace {

constexpr double em_tolerance = 1e-3;

/// The network with the observations put in: observed variables are in no clause.
Network given_observations(const Template& model, std::span<const Observation> observed,
                           std::span<const Learner::Parameter> parameters) {
    const Network& full = model.network;
    Network network;
    network.first_atom = full.first_atom;
    network.variable_of = full.variable_of;
    network.bias = full.bias;
    std::vector<Literal> rest;
    for (std::uint32_t clause = 0; clause < full.clause_count(); ++clause) {
        rest.clear();
        bool satisfied = false;
        for (const Literal literal : full.clause(clause)) {
            if (const Observation seen = observed[atom_of(literal)]; seen == Observation::unobserved) {
                rest.push_back(literal);
            } else {
                satisfied = satisfied || (seen == Observation::yes) != is_negative(literal);
            }
        }
        if (const std::uint32_t parameter = model.parameters[clause]; !satisfied) {
            network.add_clause(rest,
                               full.weights[clause] * (parameter == Template::fixed ? 1 : parameters[parameter].value));
        }
    }
    return network;
}

World observed_world(std::span<const Observation> observed) {
    World world(observed.size());
    std::ranges::transform(observed, world.begin(), [](Observation seen) { return seen == Observation::yes; });
    return world;
}

/// Throws a Culprit if the observations leave the hard rules no world.
void require_possible(const Theory& theory, const Template& model, std::span<const Observation> observed) {
    if (!model.network.has_hard_clauses()) {
        return;
    }
    Network network = model.network;
    for (std::uint32_t atom = 0; atom < observed.size(); ++atom) {
        if (observed[atom] != Observation::unobserved) {
            network.append_clause(std::array{positive(atom) + (observed[atom] == Observation::yes ? 0 : 1)}, hard);
        }
    }
    require_satisfiable(theory, network);
}

} // namespace

std::uint32_t Learner::parameter(const Rule& rule, Relation::Binding binding) {
    const auto [entry, is_new] = numbers_.try_emplace({rule.source, rule.key(binding)}, parameters_.size());
    if (is_new) {
        parameters_.push_back(
            {.source = rule.source, .key = entry->first.second, .mean = rule.weight, .value = rule.weight});
    }
    return entry->second;
}

Template Learner::ground_template(const Theory& theory) {
    Template model{.network = theory.base, .parameters = {}};
    Network& network = model.network;
    model.parameters.resize(network.clause_count(), Template::fixed);
    std::vector<std::uint32_t> last_unit(positive(network.atom_count()), Template::fixed); // by literal
    const Rule* last_rule = nullptr;
    std::uint32_t number = Template::fixed;
    const auto is_refuted = [&](Literal literal) {
        return theory.observation(atom_of(literal)) == (is_negative(literal) ? Observation::yes : Observation::no);
    };
    ground(theory, theory.rules, [&](const Rule& rule, Relation::Binding binding, std::span<const Literal> clause) {
        if (rule.weight == hard && std::ranges::all_of(clause, is_refuted)) {
            throw Culprit(Culprit::Problem::broken, rule.source, binding.first(rule.free_variables));
        }
        if (std::exchange(last_rule, &rule) != &rule || !rule.key_slots.empty()) {
            number = rule.learnable ? parameter(rule, binding) : Template::fixed;
        }
        const double weight = rule.sign * (rule.learnable ? 1 : rule.weight_at(binding));
        if (clause.size() == 1 && weight != hard) {
            std::uint32_t& unit = last_unit[clause[0]];
            if (unit != Template::fixed && model.parameters[unit] == number) {
                network.weights[unit] += weight;
                return std::size_t{0};
            }
            unit = network.clause_count();
        }
        network.append_clause(clause, weight);
        model.parameters.push_back(number);
        return clause.size();
    });
    return model;
}

void Learner::add_database(const Theory& theory) {
    Template model = ground_template(theory);
    auto observed = theory.observed;
    observed.resize(model.network.atom_count(), Observation::unobserved);
    const auto unobserved = static_cast<std::size_t>(std::ranges::count(observed, Observation::unobserved));
    if (unobserved == 0) {
        complete_.add_world(model, Occurrences(model.network), observed_world(observed), 1);
        return;
    }
    require_possible(theory, model, observed);
    unobserved_count_ += unobserved;
    partial_.push_back({.model = std::move(model), .observed = std::move(observed)});
}

// The expectation under the mean field is taken over worlds drawn from it. The draws are stratified, so each variable
// has each value as often as it should, and every round uses the same random numbers, so that the rounds can settle.
void Learner::add_expectation(const Partial& database, Random& random, PseudoLikelihood& sum) const {
    const Network& network = database.model.network;
    const std::size_t size = network.literals.size() + network.atom_count();
    const std::size_t draws = std::clamp<std::size_t>(1'000'000 / (size + 1), 4, 1024);
    Solver solver(given_observations(database.model, database.observed, parameters_),
                  {.method = Method::mean_field, .samples = 400, .seed = random()}, [](std::string_view, double) {});
    std::vector<World> worlds(draws, observed_world(database.observed));
    std::vector<std::size_t> strata(draws);
    std::iota(strata.begin(), strata.end(), 0);
    InterruptTimer timer;
    for (std::uint32_t variable = 0; variable < network.variable_count(); ++variable) {
        const std::uint32_t first = network.first_atom[variable], width = network.width(variable);
        if (database.observed[first] != Observation::unobserved) {
            continue;
        }
        timer.tick();
        std::ranges::shuffle(strata, random);
        const double shift = uniform(random);
        for (std::size_t draw = 0; draw < draws; ++draw) {
            double rest = (static_cast<double>(strata[draw]) + shift) / static_cast<double>(draws);
            std::uint32_t value = 0;
            for (; value + 1 < network.values(variable); ++value) {
                rest -= solver.answer(positive(first + value)).probability;
                if (rest < 0) {
                    break;
                }
            }
            if (value < width) {
                worlds[draw][first + value] = 1;
            }
        }
    }
    const Occurrences occurrences(network);
    for (const World& world : worlds) {
        sum.add_world(database.model, occurrences, world, 1.0 / static_cast<double>(draws));
    }
}

bool Learner::maximise(const PseudoLikelihood& likelihood, const Settings& settings, const Progress& progress) {
    const double precision = 1 / (settings.deviation * settings.deviation);
    std::vector<double> point(parameters_.size()), curvature(parameters_.size(), precision + 1e-9);
    std::ranges::transform(parameters_, point.begin(), &Parameter::value);
    likelihood.add_curvature(curvature);
    std::size_t calls = 0;
    const auto objective = [&](std::span<const double> values, std::span<double> gradient) {
        progress("L-BFGS", std::min(1.0, static_cast<double>(calls++) / static_cast<double>(settings.iterations)));
        double penalty = 0;
        for (std::size_t index = 0; index < values.size(); ++index) {
            const double distance = values[index] - parameters_[index].mean;
            penalty += precision * distance * distance / 2;
            gradient[index] = precision * distance;
        }
        return penalty + likelihood.evaluate(values, gradient);
    };
    const bool converged = minimise(objective, curvature, settings.iterations, point);
    for (std::size_t index = 0; index < point.size(); ++index) {
        parameters_[index].value = point[index];
    }
    return converged;
}

bool Learner::fit(const Settings& settings, const Progress& progress) {
    if (partial_.empty()) {
        return maximise(complete_, settings, progress);
    }
    for (std::size_t round = 0; round < settings.rounds; ++round) {
        progress("variational EM", static_cast<double>(round) / static_cast<double>(settings.rounds));
        PseudoLikelihood expected = complete_;
        Random random(settings.seed);
        for (const Partial& database : partial_) {
            add_expectation(database, random, expected);
        }
        const auto before = parameters_;
        const bool converged = maximise(expected, settings, [](std::string_view, double) {});
        if (std::ranges::equal(before, parameters_, [](const Parameter& old, const Parameter& now) {
                return std::abs(old.value - now.value) < em_tolerance;
            })) {
            return converged;
        }
    }
    return false;
}

} // namespace hunch::markov
