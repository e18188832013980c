// Goals that differ only in their rows share a shape, in which `'$slot'(N)` stands for the Nth distinct row.

#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

namespace {

enum class Visit : std::uint8_t { descend, skip, stop };

constexpr int deepest_nesting = 500; // lists don't count, as their tails are walked in a loop

/// Calls `visit(subterm, its counterpart)` on the compounds in `term`, outermost first, and unless `copy` is 0
/// builds there a term that is the same wherever `visit` descends. False if it was stopped or went too deep.
template <class Visitor>
bool walk(term_t term, term_t copy, int depth, const Visitor& visit) {
    static thread_local InterruptTimer timer; // a term that shares its parts may be exponentially large as a tree
    timer.tick();
    const term_t argument = PL_new_term_refs(2);
    require(argument != 0);
    const term_t copied_argument = copy == 0 ? 0 : argument + 1;
    for (;;) {
        functor_t name = 0;
        if (PL_is_compound(term) == 0 || PL_get_functor(term, &name) == 0 || PL_functor_arity(name) == 0) {
            require(copy == 0 || PL_unify(term, copy) != 0);
            return true;
        }
        if (const Visit action = depth < deepest_nesting ? visit(Term(term), Term(copy)) : Visit::stop;
            action != Visit::descend) {
            return action == Visit::skip;
        }
        require(copy == 0 || PL_unify_functor(copy, name) != 0);
        const std::size_t arity = PL_functor_arity(name);
        for (std::size_t index = 1; index < arity; ++index) {
            require(PL_get_arg(index, term, argument) != 0 &&
                    (copy == 0 || PL_get_arg(index, copy, copied_argument) != 0));
            if (!walk(argument, copied_argument, depth + 1, visit)) {
                return false;
            }
        }
        require(PL_get_arg(arity, term, term) != 0 && (copy == 0 || PL_get_arg(arity, copy, copy) != 0));
    }
}

/// Walks with term references of its own, as walking overwrites them.
template <class Visitor>
bool rewrite(Term term, Term result, const Visitor& visit) {
    const Term copy;
    return walk(term.copy().handle(), copy.copy().handle(), 0, visit) && result.unify(copy);
}

bool abstract_rows(const Program& program, Term term, Term shape, Term row_list) {
    std::vector<Term> rows;
    boost::unordered_flat_map<std::tuple<const Source*, const Source*, std::int64_t>, std::size_t> slots;
    const auto visit = [&](Term subterm, Term replacement) {
        if (!program.looks_like_row(subterm)) {
            return subterm.has_functor(slot_functor()) ? Visit::stop : Visit::descend;
        }
        const auto preparer = program.preparer_of(subterm);
        const auto row = program.find_row(preparer ? subterm.argument(1) : subterm);
        if (!row) {
            return Visit::stop;
        }
        const auto [slot, is_new] = slots.try_emplace({preparer.get(), row->source.get(), row->row}, rows.size());
        if (is_new) {
            rows.push_back(subterm.copy());
        }
        require(PL_unify_functor(replacement.handle(), slot_functor()) != 0 &&
                replacement.argument(1).unify(slot->second));
        return Visit::skip;
    };
    return rewrite(term, shape, visit) && row_list.unify(rows);
}

void define_all(const Definitions& define) {
    define("abstract_rows", [](Program& program, Term term, Term shape, Term rows) {
        const std::shared_lock lock(program.mutex);
        return abstract_rows(program, term, shape, rows);
    });
    define("fill_slots", [](Term row_list, Term shape, Term term) {
        std::vector<Term> rows;
        row_list.for_each([&](Term row) { rows.push_back(row.copy()); });
        return rewrite(shape, term, [&](Term subterm, Term replacement) {
            if (!subterm.has_functor(slot_functor())) {
                return Visit::descend;
            }
            require(replacement.unify(rows.at(subterm.argument(1).as<std::size_t>())));
            return Visit::skip;
        });
    });
    define("free_of_rows", [](Program& program, Term term) {
        const std::shared_lock lock(program.mutex);
        return PL_is_acyclic(term.handle()) != 0 && walk(term.copy().handle(), 0, 0, [&](Term subterm, Term) {
                   return program.looks_like_row(subterm) || subterm.has_functor(slot_functor()) ? Visit::stop
                                                                                                 : Visit::descend;
               });
    });
}

const Predicates predicates("hunch_core", define_all);

} // namespace

} // namespace hunch::foreign
