#pragma once

#include "engine/markov/estimate.hpp"
#include "engine/markov/theory.hpp"

namespace hunch::markov {

struct Settings {
    Method method = Method::automatic;
    /// Asks for the most probable world, as probabilities of 0 and 1.
    bool best_world = false;
    std::size_t samples = 4000, iterations = 1000;
    std::uint64_t seed = 1;
    /// For a component that must be exact.
    std::size_t circuit_limit = 50'000'000;
};

/// A component is too large for the exact method.
struct ComponentTooLarge : std::exception {
    explicit ComponentTooLarge(std::size_t size) : atoms(size) {}
    std::size_t atoms;
};

/// A network without what its hard clauses force, split into components. Each is solved when first asked about.
class Solver {
public:
    struct Answer {
        double probability;
        Method method;
        bool converged;
    };

    /// Throws Unsatisfiable. Only a network of soft clauses may have bundles, and only for `automatic` or `mean_field`
    /// marginals.
    Solver(Network network, const Settings& settings, Progress progress);

    Answer answer(Literal literal);

    [[nodiscard]] std::size_t atom_count() const { return places_.size(); }
    [[nodiscard]] std::size_t clause_count() const { return clause_count_; }
    [[nodiscard]] std::size_t component_count() const { return component_count_; }

private:
    struct Component {
        Network network;
        std::optional<Estimate> estimate;
    };
    struct Place {
        std::uint32_t component = 0;
        Literal literal = 0;
    };

    void split(Network network);
    Estimate solve(std::uint32_t component);

    Settings settings_;
    Progress progress_;
    std::vector<Place> places_; // by atom
    /// The first has all the variables that no clause mentions.
    std::vector<Component> components_;
    std::size_t clause_count_ = 0, component_count_ = 0;
};

/// These two ground the theory, and throw a Culprit if its hard rules can't hold.
Network satisfiable_network(const Theory& theory);
Solver make_solver(const Theory& theory, const Settings& settings);

struct Push {
    std::uint32_t source;
    std::vector<Constant> binding;
    /// In log odds.
    double amount;
};

/// What each grounding adds to an atom's log odds, with the other atoms taken as independent at their marginals.
std::vector<Push> pushes(const Theory& theory, Solver& solver, std::uint32_t atom);

} // namespace hunch::markov
