// Random ground programs, with cycles and stratified negation, against enumerated worlds.

#include "engine/circuit/assignments.hpp"
#include "engine/circuit/marginals.hpp"
#include "engine/circuit/replay.hpp"
#include "engine/circuit/sketch.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

using namespace hunch;
using doctest::Approx;

namespace {

using World = std::vector<std::uint32_t>;

struct RandomProgram {
    explicit RandomProgram(unsigned seed) : random(seed) {
        for (auto count = 1 + below(5); count > 0; --count) {
            auto& shares = probabilities.emplace_back(2 + below(3));
            std::ranges::generate(shares, [&] { return 1 + below(1000); });
            const double total = std::reduce(shares.begin(), shares.end());
            std::ranges::transform(shares, shares.begin(), [&](double share) { return share / total; });
            graph.add_variable(static_cast<std::uint32_t>(shares.size()));
        }
        for (int count = 0; count < 3; ++count) {
            add_stratum();
        }
    }

    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random() % limit); }

    void add_stratum() {
        const auto earlier = strata;
        auto& atoms = strata.emplace_back(1 + below(5));
        std::ranges::generate(atoms, [&] { return graph.add_atom(0); });
        for (auto count = atoms.size() * 3; count > 0; --count) {
            std::vector<Formula> body(1 + below(3));
            std::ranges::generate(body, [&] {
                if (const auto kind = below(4); kind == 0) {
                    return atoms[below(atoms.size())];
                } else if (kind == 1 && !earlier.empty()) { // NOLINT(readability-else-after-return)
                    return earlier.back()[below(earlier.back().size())] ^ below(2);
                }
                const auto variable = below(probabilities.size());
                return graph.literal(variable, below(graph.outcomes(variable))) ^ below(2);
            });
            graph.derive(atoms[below(atoms.size())], body);
        }
    }

    [[nodiscard]] bool holds(Formula goal, const World& world) const {
        std::vector<bool> truth(graph.node_count());
        const auto is_true = [&](Formula formula) {
            const bool positive = graph.is_literal(formula)
                                      ? world[graph.variable_of(formula)] == graph.outcome_of(formula)
                                      : truth[node_of(formula)];
            return positive != is_negated(formula);
        };
        for (const auto& atoms : strata) {
            for (std::size_t round = 0; round < atoms.size() * atoms.size(); ++round) {
                const Formula atom = atoms[round % atoms.size()];
                graph.for_each_derivation(atom, [&](auto body) {
                    truth[node_of(atom)] = truth[node_of(atom)] || std::ranges::all_of(body, is_true);
                });
            }
        }
        return is_true(goal);
    }

    [[nodiscard]] std::vector<std::pair<World, double>> worlds() const {
        std::vector<std::pair<World, double>> all{{{}, 1.0}};
        for (const auto& shares : probabilities) {
            for (const auto& [world, weight] : std::exchange(all, {})) {
                for (std::uint32_t outcome = 0; outcome < shares.size(); ++outcome) {
                    all.emplace_back(world, weight * shares[outcome]).first.push_back(outcome);
                }
            }
        }
        return all;
    }

    template <class Filter>
    [[nodiscard]] double weight(const Filter& filter) const {
        double total = 0;
        for (const auto& [world, share] : worlds()) {
            total += filter(world) ? share : 0;
        }
        return total;
    }

    [[nodiscard]] std::vector<double> weights_of(const Circuit& circuit) const {
        std::vector<double> weights;
        for (const auto& layer : circuit.layers) {
            std::ranges::copy(probabilities[layer.variable], std::back_inserter(weights));
        }
        return weights;
    }

    std::mt19937 random;
    Graph graph;
    std::vector<std::vector<double>> probabilities;
    std::vector<std::vector<Formula>> strata;
};

Circuit circuit_of(Graph graph, Formula goal) {
    Compiler compiler(graph);
    return compiler.flatten(std::array{compiler.compile(goal)});
}

} // namespace

TEST_CASE("probabilities and posteriors match the enumerated worlds") {
    for (unsigned seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        const RandomProgram program(seed);
        const Formula goal = program.strata.back().front();
        const Circuit circuit = circuit_of(program.graph, goal);
        const auto weights = program.weights_of(circuit);
        Marginals marginals;
        marginals.compute(circuit, weights);
        const double expected = program.weight([&](const World& world) { return program.holds(goal, world); });
        REQUIRE(std::exp(marginals.log_probability(0)) == Approx(expected).epsilon(1e-12));

        std::vector<double> posterior(weights.size());
        marginals.posterior(0, posterior);
        for (const auto& layer : circuit.layers) {
            const double joint = program.weight(
                [&](const World& world) { return world[layer.variable] == 1 && program.holds(goal, world); });
            REQUIRE(posterior[layer.first_weight + 1] == Approx(joint / expected).epsilon(1e-12));
        }
    }
}

TEST_CASE("assignments are the goal's worlds, each once, likeliest first") {
    for (unsigned seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        const RandomProgram program(seed);
        const Formula goal = program.strata.back().front();
        const Circuit circuit = circuit_of(program.graph, goal);
        Assignments assignments(circuit, program.weights_of(circuit), 0);
        double previous = 1;
        double total = 0;
        while (const auto found = assignments.next()) {
            World world(program.probabilities.size());
            double weight = 1;
            for (std::size_t at = 0; at < circuit.layers.size(); ++at) {
                const auto variable = circuit.layers[at].variable;
                weight *= program.probabilities[variable][world[variable] = found->outcomes[at]];
            }
            REQUIRE(program.holds(goal, world));
            REQUIRE(std::exp(found->log_probability) == Approx(weight).epsilon(1e-12));
            REQUIRE(weight <= previous * (1 + 1e-12));
            total += previous = weight;
        }
        REQUIRE(total ==
                Approx(program.weight([&](const World& world) { return program.holds(goal, world); })).epsilon(1e-12));
    }
}

TEST_CASE("a sketch brackets the probability at every width, and meets it at last") {
    int sketched = 0;
    for (unsigned seed = 0; seed < 600; ++seed) {
        CAPTURE(seed);
        const RandomProgram program(seed);
        const Formula goal = program.strata.back().front();
        Graph graph = program.graph;
        Compiler orderer(graph);
        if (!orderer.plan_order(goal)) {
            continue;
        }
        ++sketched;
        const Sketch sketch(graph, {&goal, 1}, orderer.order(), 1'000'000);
        const auto weights = program.weights_of(sketch.layout());
        const double expected = program.weight([&](const World& world) { return program.holds(goal, world); });
        for (const std::size_t width : {1, 2, 5, 1024}) {
            const auto found = sketch.compile(std::array<std::size_t, 1>{0}, weights, width);
            Marginals marginals;
            marginals.compute(found.circuit, weights);
            const double lower = std::exp(marginals.log_probability(0));
            REQUIRE(lower <= expected + 1e-12);
            REQUIRE(lower + std::exp(found.log_dropped[0]) >= expected - 1e-12);
            REQUIRE((width < 1024 || found.is_exact()));

            double paths = 0;
            for (Assignments explanations(found.circuit, weights, 0, Assignments::Kind::partial);
                 const auto path = explanations.next();) {
                paths += std::exp(path->log_probability);
            }
            REQUIRE(paths == Approx(lower).epsilon(1e-12));
        }
    }
    CHECK(sketched > 200);
}

TEST_CASE("replay's regions divide the worlds, and agree with what was read in them") {
    for (unsigned seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        const RandomProgram program(seed);
        Graph graph = program.graph;
        Compiler compiler(graph);
        Replay replay(compiler);
        double total = 0;
        for (bool more = true; more; more = replay.next()) {
            const Formula first = program.strata[0].front();
            const Formula second = program.strata[replay.holds(first) ? 1 : 2].front();
            const bool seen = replay.holds(second);
            const auto region = replay.region();
            const double weight = program.weight([&](const World& world) {
                return program.holds(second, world) == seen &&
                       std::ranges::all_of(region, [&](Formula formula) { return program.holds(formula, world); });
            });
            REQUIRE(weight > 0);
            total += weight;
        }
        REQUIRE(total == Approx(1).epsilon(1e-12));
    }
}

TEST_CASE("a conjunction of 200,000 choices neither underflows nor overflows the stack") {
    constexpr int count = 200'000;
    Graph graph;
    std::vector<Formula> literals(count);
    std::ranges::generate(literals, [&] { return graph.literal(graph.add_variable(2), 0); });
    const Formula all = graph.add_atom(0);
    graph.derive(all, literals);
    const Circuit circuit = circuit_of(graph, all);
    const std::vector<double> weights(circuit.weight_count(), 0.5);
    Marginals marginals;
    marginals.compute(circuit, weights);
    CHECK(marginals.log_probability(0) == Approx(count * std::log(0.5)));
    std::vector<double> posterior(weights.size());
    marginals.posterior(0, posterior);
    CHECK(posterior[0] == Approx(1));
    CHECK(circuit_of(graph, negation(all)).node_count() == count + 2);
}

TEST_CASE("a cycle through negation is an error only if some world takes it") {
    Graph graph;
    const Formula coin = graph.literal(graph.add_variable(2), 0);
    const auto loop = [&](Formula first_guard, Formula second_guard) {
        const Formula first = graph.add_atom(1);
        const Formula second = graph.add_atom(2);
        graph.derive(first, std::array{first_guard, negation(second)});
        graph.derive(second, std::array{second_guard, negation(first)});
        return first;
    };
    Compiler compiler(graph);
    const Formula harmless = loop(coin, negation(coin));
    const auto compiled = compiler.compile(harmless);
    CHECK(compiled == compiler.compile(coin));
    CHECK_THROWS_AS(compiler.compile(loop(coin, coin)), NegativeCycle);
}
