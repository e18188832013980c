// Random small networks against their enumerated worlds.

#include "engine/markov/exact.hpp"
#include "engine/markov/learner.hpp"
#include "engine/markov/solver.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

using namespace hunch::markov;

namespace {

void quiet(std::string_view /*stage*/, double /*share*/) {}

struct Disjunction {
    std::vector<Literal> literals;
    double weight;
};

/// The clauses as drawn, which may repeat a variable, and the network that they become.
struct Case {
    Network network;
    std::vector<Disjunction> clauses;

    Case(std::uint64_t seed, double scale, double hard_share) {
        Random random(seed);
        for (auto count = 2 + (random() % 6); count > 0; --count) {
            network.add_variable(random() % 4 == 0 ? 2 + (random() % 3) : 1);
        }
        for (auto count = 1 + (random() % 14); count > 0; --count) {
            Disjunction clause{.literals = {},
                               .weight = uniform(random) < hard_share ? hard : scale * ((2 * uniform(random)) - 1)};
            for (auto size = 1 + (random() % 4); size > 0; --size) {
                clause.literals.push_back(static_cast<Literal>(random() % positive(network.atom_count())));
            }
            add(clause);
        }
    }
    explicit Case(std::uint32_t atoms) {
        while (network.atom_count() < atoms) {
            network.add_variable(1);
        }
    }

    void add(Disjunction clause) {
        clauses.push_back(clause);
        network.normalise(clause.literals, [&](auto literals) { network.add_clause(literals, clause.weight); });
    }

    [[nodiscard]] double log_weight(const World& world) const {
        double sum = 0;
        for (const auto& [literals, weight] : clauses) {
            sum -= std::ranges::any_of(literals, [&](Literal literal) { return holds(literal, world); }) ? 0 : weight;
        }
        return sum;
    }

    [[nodiscard]] World with_value(World world, std::uint32_t variable, std::uint32_t value) const {
        for (std::uint32_t index = 0; index < network.width(variable); ++index) {
            world[network.first_atom[variable] + index] = index == value ? 1 : 0;
        }
        return world;
    }

    [[nodiscard]] std::vector<World> worlds() const {
        std::vector<World> all{World(network.atom_count())};
        for (std::uint32_t variable = 0; variable < network.variable_count(); ++variable) {
            for (const World& world : std::exchange(all, {})) {
                for (std::uint32_t value = 0; value < network.values(variable); ++value) {
                    all.push_back(with_value(world, variable, value));
                }
            }
        }
        return all;
    }

    [[nodiscard]] double best() const {
        double top = -hard;
        for (const World& world : worlds()) {
            top = std::max(top, log_weight(world));
        }
        return top;
    }

    [[nodiscard]] std::vector<double> marginals() const {
        std::vector<double> sums(network.atom_count());
        const double top = best();
        double total = 0;
        for (const World& world : worlds()) {
            const double weight = std::exp(log_weight(world) - top);
            total += weight;
            std::ranges::transform(sums, world, sums.begin(),
                                   [&](double sum, int truth) { return sum + (truth * weight); });
        }
        std::ranges::transform(sums, sums.begin(), [&](double sum) { return sum / total; });
        return sums;
    }

    [[nodiscard]] std::vector<double> solved(const Settings& settings) const {
        Solver solver(network, settings, quiet);
        std::vector<double> result(network.atom_count());
        for (std::uint32_t atom = 0; atom < network.atom_count(); ++atom) {
            result[atom] = solver.answer(positive(atom)).probability;
        }
        return result;
    }

    [[nodiscard]] double error(const Settings& settings) const {
        auto found = solved(settings);
        std::ranges::transform(found, marginals(), found.begin(), [](double a, double b) { return std::abs(a - b); });
        return std::ranges::max(found);
    }
};

} // namespace

TEST_CASE("exact marginals and best worlds equal those of the enumerated worlds") {
    for (std::uint64_t seed = 0; seed < 1500; ++seed) {
        CAPTURE(seed);
        const Case drawn(seed, seed % 5 == 0 ? 2000 : 3, seed % 3 == 0 ? 0.8 : 0.15);
        if (drawn.best() == -hard) {
            CHECK_THROWS_AS(static_cast<void>(drawn.solved({})), Unsatisfiable);
            continue;
        }
        CHECK(drawn.error({.method = Method::exact}) < 1e-9);
        for (const Method method : {Method::exact, Method::annealing}) {
            if (method == Method::exact || seed % 10 == 1) {
                const auto truths = drawn.solved({.method = method, .best_world = true});
                CHECK(drawn.log_weight(World(truths.begin(), truths.end())) == doctest::Approx(drawn.best()));
            }
        }
    }
}

TEST_CASE("the search for a legal world agrees with enumeration near the threshold of 3-SAT") {
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        Case drawn(11);
        const auto literal = [&] { return static_cast<Literal>(random() % 22); };
        while (drawn.clauses.size() < 55) {
            drawn.add({.literals = {literal(), literal(), literal()}, .weight = hard});
        }
        if (drawn.best() == -hard) {
            CHECK_THROWS_AS(satisfy(drawn.network, random), Unsatisfiable);
        } else {
            CHECK(drawn.log_weight(satisfy(drawn.network, random).world) == 0);
        }
    }
}

TEST_CASE("MC-SAT approaches the enumerated marginals") {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        if (const Case drawn(seed, 3, 0.3); drawn.best() != -hard) {
            CHECK(drawn.error({.method = Method::mc_sat, .samples = 20'000}) < 0.025);
        }
    }
}

TEST_CASE("MC-SAT crosses between the two worlds of a long chain of equivalences") {
    Case chain(40);
    for (std::uint32_t atom = 1; atom < 40; ++atom) {
        chain.add({.literals = {positive(atom - 1), opposite(positive(atom))}, .weight = hard});
        chain.add({.literals = {opposite(positive(atom - 1)), positive(atom)}, .weight = hard});
    }
    chain.add({.literals = {positive(0)}, .weight = std::log(3)});
    const auto found = chain.solved({.method = Method::mc_sat, .samples = 20'000});
    CHECK(std::abs(found.back() - 0.75) < 0.03);
    CHECK(found.back() == found.front());
}

TEST_CASE("mean-field ends at a fixed point of the enumerated expectations") {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        const Case drawn(seed, 2, 0);
        const Network& network = drawn.network;
        const auto field = drawn.solved({.method = Method::mean_field});
        const auto share = [&](std::uint32_t variable, std::uint32_t value) {
            const std::uint32_t first = network.first_atom[variable];
            return value < network.width(variable) ? field[first + value] : 1 - field[first];
        };
        std::vector<double> scores(network.values(0));
        for (const World& world : drawn.worlds()) {
            double weight = drawn.log_weight(world);
            for (std::uint32_t other = 1; other < network.variable_count(); ++other) {
                weight *= share(other, network.value_in(world, other));
            }
            scores[network.value_in(world, 0)] += weight;
        }
        softmax(scores);
        CHECK(std::abs(scores[0] - field[0]) < 1e-3);
    }
}

TEST_CASE("pseudo-likelihood follows its definition, and its gradient finite differences") {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        const Case drawn(seed, 2, 0.15);
        const auto worlds = drawn.worlds();
        const World& world = worlds[seed % worlds.size()];
        if (drawn.log_weight(world) == -hard) {
            continue;
        }
        Template model;
        model.network.first_atom = drawn.network.first_atom;
        model.network.variable_of = drawn.network.variable_of;
        model.network.bias.resize(world.size());
        std::vector<double> weights;
        for (auto clause : drawn.clauses) {
            const bool is_hard = clause.weight == hard;
            model.network.normalise(clause.literals, [&](auto literals) {
                model.network.append_clause(literals, is_hard ? hard : 1);
                model.parameters.push_back(is_hard ? Template::fixed : static_cast<std::uint32_t>(weights.size()));
            });
            weights.push_back(is_hard ? 0 : clause.weight);
        }
        PseudoLikelihood likelihood;
        likelihood.add_world(model, Occurrences(model.network), world, 1);
        std::vector<double> gradient(weights.size()), unused(gradient);
        const double loss = likelihood.evaluate(weights, gradient);

        // Variables that no weight bears on add a constant, which the difference from zero weights cancels.
        double expected = 0;
        for (std::uint32_t variable = 0; variable < drawn.network.variable_count(); ++variable) {
            double total = 0, legal = 0;
            for (std::uint32_t value = 0; value < drawn.network.values(variable); ++value) {
                const double other = drawn.log_weight(drawn.with_value(world, variable, value));
                total += std::exp(other - drawn.log_weight(world));
                legal += other == -hard ? 0 : 1;
            }
            expected += std::log(total / legal);
        }
        CHECK(loss - likelihood.evaluate(std::vector<double>(weights.size()), unused) == doctest::Approx(expected));

        for (std::size_t index = 0; index < weights.size(); ++index) {
            auto above = weights, below = weights;
            above[index] += 1e-5;
            below[index] -= 1e-5;
            const double slope = (likelihood.evaluate(above, unused) - likelihood.evaluate(below, unused)) / 2e-5;
            CHECK(std::abs(gradient[index] - slope) < 1e-6);
        }
    }
}
