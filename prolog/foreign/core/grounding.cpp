#include "engine/grounding.hpp"

#include "engine/components.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>

namespace hunch::foreign {

namespace {

using Table = Tables::Id;

// What things cost in grounding steps, roughly in proportion to their time and memory.
constexpr std::size_t steps_per_table = 20;
constexpr std::size_t steps_per_answer = 10;
constexpr std::size_t cells_per_step = 4;
constexpr std::size_t conjuncts_per_step = 8;

/// Pays for keeping a term in a trie. There it takes its size as a tree, which is exponentially more than on Prolog's
/// stacks if it shares its parts, and Prolog ends the process when a trie finds no memory.
void spend_on_term(Grounding& grounding, Owner owner, Term term, std::size_t cells_for_a_step) {
    constexpr std::size_t instalment = 1U << 16U;
    std::size_t cells = 0;
    bool is_acyclic = false;
    const term_t parent = Term().handle();
    boost::container::small_vector<term_t, 16> waiting{term.copy().handle()}; // the first `count` of them
    for (std::size_t count = 1; count > 0;) {
        std::size_t arity = 0;
        require(PL_put_term(parent, waiting[--count]) != 0);
        cells += PL_get_compound_name_arity(parent, nullptr, &arity) != 0 ? arity + 1 : 0;
        for (std::size_t index = arity; index > 0; --index) {
            if (count == waiting.size()) {
                waiting.push_back(Term().handle());
            }
            require(PL_get_arg(index, parent, waiting[count]) != 0);
            count += PL_is_compound(waiting[count]) != 0 ? 1 : 0;
        }
        if (cells >= instalment) {
            is_acyclic = is_acyclic || PL_is_acyclic(term.handle()) != 0;
            require(is_acyclic || PL_type_error("acyclic_term", term.handle()) != 0);
            grounding.spend(owner, std::exchange(cells, 0) / cells_for_a_step);
            check_interrupt();
        }
    }
    grounding.spend(owner, cells / cells_for_a_step);
}

/// Prolog collects a derivation's conjuncts last first.
void derive(Grounding& grounding, Formula atom, Term reversed_conjuncts) {
    boost::container::small_vector<Formula, 16> conjuncts;
    reversed_conjuncts.for_each([&](Term conjunct) { conjuncts.push_back(conjunct.as<Formula>()); });
    std::ranges::reverse(conjuncts);
    grounding.spend(grounding.graph().owner_of(atom), 1 + (conjuncts.size() / conjuncts_per_step));
    grounding.graph().derive(atom, {conjuncts.data(), conjuncts.size()});
}

std::vector<Formula> literals_of(Grounding& grounding, Variable variable) {
    std::vector<Formula> literals(grounding.graph().outcomes(variable));
    for (std::uint32_t outcome = 0; outcome < literals.size(); ++outcome) {
        literals[outcome] = grounding.graph().literal(variable, outcome);
    }
    return literals;
}

void define_choices(const Definitions& define) {
    static const auto add = [](Grounding& grounding, Choice choice, Term variable_term, Term literals) {
        grounding.spend(grounding.tables().current_owner(), steps_per_table);
        const Variable variable = grounding.add_choice(std::move(choice));
        return variable_term.unify(variable) && literals.unify(literals_of(grounding, variable));
    };
    define("add_fixed_choice",
           [](Grounding& grounding, std::vector<double> probabilities, Term variable, Term literals) {
               Choice choice{.distribution = std::make_shared<Distribution>(), .head = {}, .inputs = {}};
               choice.distribution->probabilities = std::move(probabilities);
               return add(grounding, std::move(choice), variable, literals);
           });
    define("add_learnable_choice",
           [](Grounding& grounding, Program& program, Term learnable, Term variable, Term literals) {
               const std::scoped_lock lock(program.mutex);
               return add(grounding, {.distribution = program.distribution(learnable), .head = {}, .inputs = {}},
                          variable, literals);
           });
    define("add_neural_choice",
           [](Grounding& grounding, Program& program, Term head, Term input_terms, Term variable, Term literals) {
               const std::shared_lock lock(program.mutex);
               const auto inputs = program.inputs(input_terms);
               return add(grounding, {.distribution = {}, .head = program.head(head, inputs.size()), .inputs = inputs},
                          variable, literals);
           });
}

void define_tables(const Definitions& define) {
    define("table_open", [](Grounding& grounding, Owner owner, Term goal, Term table) {
        grounding.spend(owner, steps_per_table);
        spend_on_term(grounding, owner, goal, cells_per_step);
        return table.unify(grounding.tables().open(owner));
    });
    define("spend_on_term",
           [](Grounding& grounding, Owner owner, Term term) { spend_on_term(grounding, owner, term, 1); });
    define("table_reopen", [](Grounding& grounding, Table table) { grounding.tables().reopen(table); });
    define("table_close", [](Grounding& grounding) { grounding.tables().close(); });
    define("table_pending", [](Grounding& grounding, Table leader, Term table) {
        const auto pending = grounding.tables().next_pending(leader);
        return pending && table.unify(*pending);
    });
    define("table_read", [](Grounding& grounding, Table table) {
        const auto status = grounding.tables().status(table);
        if (status == Tables::Status::incomplete) {
            grounding.tables().depend_on(table);
        }
        return status != Tables::Status::abandoned;
    });
    define("table_complete", [](Grounding& grounding, Table table) {
        return grounding.tables().status(table) == Tables::Status::complete;
    });
    define("table_add_answer", [](Grounding& grounding, Table table, Term answer, Term index, Term atom) {
        auto& tables = grounding.tables();
        grounding.spend(tables.current_owner(), steps_per_answer);
        spend_on_term(grounding, tables.current_owner(), answer, cells_per_step);
        return index.unify(tables.answer_count(table)) && atom.unify(tables.add_answer(table));
    });
    define("table_answer", [](Grounding& grounding, Table table, std::size_t index, Term formula) {
        const auto& tables = grounding.tables();
        grounding.spend(tables.current_owner(), 1);
        return index < tables.answer_count(table) && formula.unify(tables.answer(table, index));
    });
    define("table_count", [](Grounding& grounding, Term count) { return count.unify(grounding.tables().size()); });
    define("tables_abandon", [](Grounding& grounding, Table first) { grounding.tables().abandon_from(first); });
    define("tables_expire", [](Grounding& grounding) { grounding.tables().expire(); });
    define("incomplete_reads",
           [](Grounding& grounding, Term count) { return count.unify(grounding.tables().incomplete_reads()); });
}

void define_replay(const Definitions& define) {
    define("replay_begin", [](Grounding& grounding) { grounding.begin_replay(); });
    define("replay_end", [](Grounding& grounding) { grounding.end_replay(); });
    define("replay_next", [](Grounding& grounding) { return grounding.replay().next(); });
    define("replay_has_split", [](Grounding& grounding) { return grounding.replay().has_split(); });
    define("replay_holds", [](Grounding& grounding, Formula formula) {
        try {
            return grounding.replay().holds(formula);
        } catch (const Diagrams::Full&) {
            throw CircuitTooLarge(grounding.tables().current_owner());
        }
    });
    define("replay_region", [](Grounding& grounding, Term reversed_conjuncts) {
        auto conjuncts = grounding.replay().region();
        std::ranges::reverse(conjuncts);
        return reversed_conjuncts.unify(conjuncts);
    });
}

void define_all(const Definitions& define) {
    define("grounding_new", [](Term grounding) { return grounding.unify(std::make_shared<Grounding>()); });
    define("grounding_allow",
           [](Grounding& grounding, std::size_t steps, std::size_t edges) { grounding.allow(steps, edges); });
    define("grounding_edges", [](Grounding& grounding, Term edges) { return edges.unify(grounding.edge_count()); });
    define("spend", [](Grounding& grounding, Owner owner, std::size_t steps) { grounding.spend(owner, steps); });
    define("spend_here",
           [](Grounding& grounding, std::size_t steps) { grounding.spend(grounding.tables().current_owner(), steps); });

    define("new_atom", [](Grounding& grounding, Owner owner, Term atom) {
        grounding.spend(owner, steps_per_answer);
        return atom.unify(grounding.graph().add_atom(owner));
    });
    define("derive", [](Grounding& grounding, Formula atom, Term conjuncts) { derive(grounding, atom, conjuncts); });
    define("simplified", [](Grounding& grounding, Formula atom, Term formula) {
        bool derived = false;
        grounding.graph().for_each_derivation(atom, [&](auto) { derived = true; });
        if (!derived) {
            return formula.unify(never);
        }
        return formula.unify(grounding.graph().is_fact(atom) ? always : atom);
    });

    define("strong_components", [](std::size_t vertices, Term arc_list, Term components) {
        std::vector<Arc> arcs;
        arc_list.for_each([&](Term arc) {
            arcs.emplace_back(arc.argument(1).as<std::uint32_t>(), arc.argument(2).as<std::uint32_t>());
        });
        return components.unify(strong_components(vertices, arcs));
    });
    define_choices(define);
    define_tables(define);
    define_replay(define);
}

const Predicates predicates("hunch_core", define_all);

} // namespace

} // namespace hunch::foreign
