#include "engine/markov/grounder.hpp"
#include "engine/markov/learner.hpp"
#include "engine/markov/solver.hpp"
#include "prolog/foreign/core/markov.hpp"
#include "prolog/foreign/predicate.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

namespace hunch::foreign {

namespace {

using namespace markov;

constexpr std::array<const char*, 5> method_names{"auto", "exact", "mean_field", "mc_sat", "annealing"};

/// From `settings(Method, BestWorld, Samples, Iterations, Seed, CircuitLimit)`.
Settings read_settings(Term term) {
    const auto* const method = std::ranges::find(method_names, term.argument(1).as<std::string>());
    return {.method = static_cast<Method>(method - method_names.begin()),
            .best_world = term.argument(2).as<bool>(),
            .samples = term.argument(3).as<std::size_t>(),
            .iterations = term.argument(4).as<std::size_t>(),
            .seed = term.argument(5).as<std::uint64_t>(),
            .circuit_limit = term.argument(6).as<std::size_t>()};
}

/// Visits the literal of each row that has the pattern's ground arguments, with a term that holds the row until the
/// next visit.
template <class Visit>
void for_each_match(const NamedTheory& named, std::size_t number, Term pattern, const Visit& visit) {
    const Relation& relation = named.theory.relations.at(number);
    const std::size_t arity = relation.columns().size();
    std::vector<Constant> tuple(arity);
    std::vector<std::uint32_t> given;
    for (std::uint32_t column = 0; column < arity; ++column) {
        if (const Term argument = pattern.argument(column + 1); PL_is_ground(argument.handle()) != 0) {
            tuple[column] = named.constants->number(argument);
            given.push_back(column);
        }
    }
    if (given.size() == arity) {
        visit(relation.at(given, tuple), pattern);
        return;
    }
    const functor_t name = functor(pattern.name().c_str(), arity);
    const Term atom;
    const term_t arguments = PL_new_term_refs(static_cast<int>(arity));
    InterruptTimer timer;
    for (std::size_t row = 0; row < relation.row_count(); ++row) {
        timer.tick();
        if (std::ranges::all_of(given, [&](auto column) { return relation.constant(row, column) == tuple[column]; })) {
            for (std::size_t column = 0; column < arity; ++column) {
                named.constants->put(relation.constant(row, column), Term(arguments + column));
            }
            require(PL_cons_functor_v(atom.handle(), name, arguments) != 0);
            visit(relation.literal(row), atom);
        }
    }
}

/// Builds a list of `Atom-Value` without a term reference for each.
class Pairs {
public:
    explicit Pairs(Term list) : tail_(PL_copy_term_ref(list.handle())) {}

    template <class Value>
    void add(Term atom, Value value) const {
        static const functor_t minus = functor("-", 2);
        require(PL_put_variable(value_.handle()) != 0 && value_.unify(value) &&
                PL_cons_functor(pair_.handle(), minus, atom.handle(), value_.handle()) != 0 &&
                PL_unify_list(tail_.handle(), head_.handle(), tail_.handle()) != 0 && head_.unify(pair_));
    }
    [[nodiscard]] bool close() const { return PL_unify_nil(tail_.handle()) != 0; }

private:
    Term tail_, head_, pair_, value_;
};

void solving(const NamedTheory& named, const std::function<void()>& work) {
    try {
        named.blaming(work);
    } catch (const ComponentTooLarge& error) {
        raise(compound("markov_signal", "inexact", Term(), error.atoms));
    }
}

/// `Weight-Literals` for each clause and each bias.
std::vector<Term> clause_terms(const Network& network) {
    std::vector<Term> terms;
    const auto add = [&](double weight, const std::vector<Literal>& clause) {
        terms.push_back(weight == hard ? compound("-", "hard", clause) : compound("-", weight, clause));
    };
    for (std::uint32_t atom = 0; atom < network.atom_count(); ++atom) {
        if (network.bias[atom] != 0) {
            add(network.bias[atom], {positive(atom)});
        }
    }
    for (std::uint32_t clause = 0; clause < network.clause_count(); ++clause) {
        add(network.weights[clause], {network.clause(clause).begin(), network.clause(clause).end()});
    }
    return terms;
}

void define_inference(const Definitions& define) {
    define("solver_new", [](NamedTheory& named, Term settings, Term handle, Term size) {
        std::shared_ptr<Solver> solver;
        solving(named, [&] { solver = std::make_shared<Solver>(make_solver(named.theory, read_settings(settings))); });
        return handle.unify(solver) &&
               size.unify(compound("size", solver->atom_count(), solver->clause_count(), solver->component_count()));
    });
    // `methods` has `Method-Converged` for each that the answers needed.
    define("solver_answers",
           [](NamedTheory& named, Solver& solver, std::size_t relation, Term pattern, Term answers, Term methods) {
               std::set<std::pair<Method, bool>> used;
               const Pairs pairs(answers);
               solving(named, [&] {
                   for_each_match(named, relation, pattern, [&](Literal literal, Term atom) {
                       const auto answer = solver.answer(literal);
                       if (!is_decided(literal)) {
                           used.emplace(answer.method, answer.converged);
                       }
                       pairs.add(atom, answer.probability);
                   });
               });
               std::vector<Term> names;
               names.reserve(used.size());
               for (const auto& [method, converged] : used) {
                   names.push_back(compound("-", method_names.at(static_cast<std::size_t>(method)), converged));
               }
               return pairs.close() && methods.unify(names);
           });
    define("solver_pushes", [](NamedTheory& named, Solver& solver, Literal literal, Term result) {
        std::vector<Term> terms;
        solving(named, [&] {
            for (const Push& push : pushes(named.theory, solver, atom_of(literal))) {
                terms.push_back(compound("push", push.source, named.constants->terms(push.binding), push.amount));
            }
        });
        return result.unify(terms);
    });
    define("theory_clauses", [](NamedTheory& named, std::size_t limit, Term clauses) {
        named.theory.size_limit = limit;
        Network network;
        named.blaming([&] { network = satisfiable_network(named.theory); });
        return clauses.unify(clause_terms(network));
    });
    // `Atom-Literal` for each atom that is not certain.
    define("theory_atoms", [](NamedTheory& named, std::size_t relation, Term pattern, Term atoms) {
        const Pairs pairs(atoms);
        for_each_match(named, relation, pattern, [&](Literal literal, Term atom) {
            if (!is_decided(literal)) {
                pairs.add(atom, literal);
            }
        });
        return pairs.close();
    });
}

void define_all(const Definitions& define) {
    define_inference(define);
    define("learner_new", [](Term learner) { return learner.unify(std::make_shared<Learner>()); });
    define("learner_add",
           [](Learner& learner, NamedTheory& named) { named.blaming([&] { learner.add_database(named.theory); }); });
    define("learner_fit", [](Learner& learner, Constants& constants, double deviation, std::size_t iterations,
                             std::uint64_t seed, Term weights, Term report) {
        const bool converged =
            learner.fit({.deviation = deviation, .iterations = iterations, .seed = seed}, paced_progress());
        std::vector<Term> terms;
        for (const auto& parameter : learner.parameters()) {
            terms.push_back(compound("weight", parameter.source, constants.terms(parameter.key), parameter.value));
        }
        return weights.unify(terms) && report.unify(compound("report", learner.unobserved_count(), converged));
    });
}

const Predicates predicates(markov_module, define_all);

} // namespace

} // namespace hunch::foreign
