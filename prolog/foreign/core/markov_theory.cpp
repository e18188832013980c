#include "engine/error.hpp"
#include "engine/model/plan.hpp"
#include "prolog/foreign/core/markov.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <numeric>

namespace hunch::foreign {

using namespace markov;
using markov::Constant; // and not the input of a network

Constants::~Constants() { std::ranges::for_each(records_, PL_erase); }

Constant Constants::number(Term term) {
    const auto look_up = [&](auto& numbers, auto key) {
        const auto [entry, is_new] = numbers.try_emplace(std::move(key), records_.size());
        if (is_new) {
            records_.push_back(PL_record(term.handle()));
        }
        return entry->second;
    };
    if (atom_t atom = 0; PL_get_atom(term.handle(), &atom) != 0) {
        return look_up(atoms_, atom);
    }
    if (std::int64_t value = 0; PL_is_integer(term.handle()) != 0 && PL_get_int64(term.handle(), &value) != 0) {
        return look_up(integers_, value);
    }
    return look_up(others_, term.written());
}

void Constants::append_arguments(Term term, std::size_t arity, std::vector<Constant>& numbers) {
    const Term argument;
    for (std::size_t index = 1; index <= arity; ++index) {
        require(PL_get_arg(index, term.handle(), argument.handle()) != 0);
        numbers.push_back(number(argument));
    }
    PL_reset_term_refs(argument.handle());
}

void Constants::put(Constant constant, Term term) const {
    require(PL_recorded(records_[constant], term.handle()) != 0);
}

std::vector<Term> Constants::terms(std::span<const Constant> constants) const {
    std::vector<Term> result(constants.size());
    for (std::size_t index = 0; index < constants.size(); ++index) {
        put(constants[index], result[index]);
    }
    return result;
}

void NamedTheory::blaming(const std::function<void()>& work) const {
    constexpr std::array problems{"broken", "unsatisfiable", "too_large", "contradicted"};
    try {
        work();
    } catch (const Culprit& culprit) {
        raise(compound("markov_signal", problems.at(static_cast<std::size_t>(culprit.problem)), culprit.source,
                       constants->terms(culprit.binding)));
    }
}

Progress paced_progress() {
    using Clock = std::chrono::steady_clock;
    // A pause means that new work has begun, which has yet to prove slow.
    return [called = Clock::time_point(), shown = Clock::time_point()](std::string_view stage, double share) mutable {
        const auto now = Clock::now();
        if (now - std::exchange(called, now) > std::chrono::seconds(5)) {
            shown = now;
        } else if (now - shown > std::chrono::seconds(3)) {
            shown = now;
            const Term goal = compound(":", markov_module, compound("show_progress", std::string(stage), share));
            require(PL_call(goal.handle(), nullptr) != 0);
        }
    };
}

namespace {

void read(Term term, Observation& observation) {
    static const atom_t none = PL_new_atom("none");
    if (term.as<Atom>().handle == none) {
        observation = Observation::unobserved;
    } else {
        observation = term.as<bool>() ? Observation::yes : Observation::no;
    }
}

/// From `unknown(Source, Domains, Exclusive, IsTarget, Otherwise)` and a list of `Truth-Atom`.
Unknown read_unknown(NamedTheory& named, Term description, Term observations) {
    Unknown unknown;
    unknown.source = description.argument(1).as<std::uint32_t>();
    description.argument(2).for_each(
        [&](Term domain) { unknown.columns.push_back(named.domains.at(domain.as<std::size_t>())); });
    description.argument(3).for_each([&](Term flag) { unknown.exclusive.push_back(flag.as<bool>()); });
    unknown.is_target = description.argument(4).as<bool>();
    read(description.argument(5), unknown.otherwise);
    const std::size_t arity = unknown.columns.size();
    observations.for_each([&](Term observation) {
        read(observation.argument(1), unknown.observations.emplace_back());
        const Term atom = observation.argument(2);
        named.constants->append_arguments(atom, arity, unknown.observed_tuples);
        for (std::size_t column = 0; column < arity; ++column) {
            if (unknown.columns[column]->position(std::span(unknown.observed_tuples).last(arity)[column]) ==
                Domain::absent) {
                raise(compound("markov_signal", compound("mistyped", column + 1), unknown.source, atom));
            }
        }
    });
    return unknown;
}

/// Reads nodes in which a variable is its slot and a constant is `c(Constant)`, and finds the variables' domains.
class RuleReader {
public:
    RuleReader(NamedTheory& named, Rule& rule)
        : named_(named), rule_(rule), types_(rule.domains.size()), columns_(rule.domains.size()) {}

    Node node(Term term, int depth = 0) {
        using Kind = Node::Kind;
        if (constexpr int deepest = 1000; depth > deepest) {
            fail("a weighted rule is nested more than {} deep", deepest);
        }
        Node result;
        if (const std::string name = term.name(); name == "any" || name == "all") {
            result.kind = name == "any" ? Kind::any : Kind::all;
            term.argument(1).for_each([&](Term part) { result.parts.push_back(node(part, depth + 1)); });
        } else if (name == "exists" || name == "forall") {
            result.kind = name == "exists" ? Kind::exists : Kind::forall;
            result.slots.push_back(term.argument(1).as<std::uint32_t>());
            result.parts.push_back(node(term.argument(2), depth + 1));
        } else {
            result.kind = name == "equal" ? Kind::equal : Kind::atom;
            result.negated = term.argument(1).as<bool>();
            if (result.kind == Kind::atom) {
                result.relation = &named_.theory.relations.at(term.argument(3).as<std::size_t>());
            }
            term.argument(2).for_each([&](Term argument) { add_argument(result, argument); });
        }
        return result;
    }

    /// A variable ranges over what all its types share or, if it has none, over what its relations list.
    void set_domains() {
        for (std::size_t slot = 0; slot < rule_.domains.size(); ++slot) {
            const Domains& types = types_[slot];
            const Domains& sources = types.empty() ? columns_[slot] : types;
            if (sources.size() == 1) {
                rule_.domains[slot] = sources.front();
                continue;
            }
            auto domain = std::make_shared<Domain>();
            for (const auto& source : sources) {
                for (const Constant constant : source->members()) {
                    if (std::ranges::none_of(types,
                                             [&](auto& type) { return type->position(constant) == Domain::absent; })) {
                        domain->add(constant);
                    }
                }
            }
            if (domain->size() == 0 && !types.empty() &&
                std::ranges::none_of(types, [](auto& type) { return type->size() == 0; })) {
                raise(compound("markov_signal", compound("disjoint", slot), rule_.source, Term()));
            }
            rule_.domains[slot] = std::move(domain);
        }
    }

private:
    void add_argument(Node& leaf, Term argument) {
        if (PL_is_integer(argument.handle()) == 0) {
            leaf.slots.push_back(static_cast<std::uint32_t>(rule_.domains.size() + rule_.constants.size()));
            rule_.constants.push_back(named_.constants->number(argument.argument(1)));
            return;
        }
        const auto slot = argument.as<std::uint32_t>();
        if (leaf.relation != nullptr) {
            Domains& known = (leaf.relation->is_listed() ? columns_ : types_).at(slot);
            if (const auto& column = leaf.relation->columns().at(leaf.slots.size());
                std::ranges::count(known, column) == 0) {
                known.push_back(column);
            }
        }
        leaf.slots.push_back(slot);
    }

    NamedTheory& named_;
    Rule& rule_;
    std::vector<Domains> types_, columns_; // by slot
};

/// From `hard`, or `soft(Weight, Sign, IsLearnable, KeySlots, [Key-Weight, ...])`.
void read_weight(Constants& constants, Term term, Rule& rule) {
    if (term.name() == "hard") {
        return;
    }
    rule.weight = term.argument(1).as<double>();
    rule.sign = term.argument(2).as<double>();
    rule.learnable = term.argument(3).as<bool>();
    rule.key_slots = term.argument(4).as<std::vector<std::uint32_t>>();
    term.argument(5).for_each([&](Term pair) {
        std::vector<Constant> key;
        pair.argument(1).for_each([&](Term constant) { key.push_back(constants.number(constant)); });
        rule.keyed_weights[key] = pair.argument(2).as<double>();
    });
}

void define_relations(const Definitions& define) {
    define("theory_domain", [](NamedTheory& named, Term members, Term number) {
        auto domain = std::make_shared<Domain>();
        members.for_each([&](Term member) { domain->add(named.constants->number(member)); });
        named.domains.push_back(std::move(domain));
        return number.unify(named.domains.size() - 1);
    });
    define("theory_unknown", [](NamedTheory& named, Term description, Term observations, Term number) {
        named.blaming([&] { named.theory.add_unknown(read_unknown(named, description, observations)); });
        return number.unify(named.theory.relations.size() - 1);
    });
    // Rows past the end of the literals are true.
    define("theory_table",
           [](NamedTheory& named, std::size_t arity, Term rows, std::vector<Literal> literals, Term number) {
               std::vector<Constant> tuples;
               std::size_t count = 0;
               rows.for_each([&](Term row) {
                   named.constants->append_arguments(row, arity, tuples);
                   ++count;
               });
               literals.resize(count, truth);
               named.theory.relations.emplace_back(arity, tuples, literals);
               return number.unify(named.theory.relations.size() - 1);
           });
    define("theory_literal", [](NamedTheory& named, std::size_t number, Term row, Term literal) {
        const Relation& relation = named.theory.relations.at(number);
        std::vector<Constant> tuple;
        named.constants->append_arguments(row, relation.columns().size(), tuple);
        std::vector<std::uint32_t> slots(tuple.size());
        std::iota(slots.begin(), slots.end(), 0);
        return literal.unify(relation.at(slots, tuple));
    });
    define("theory_atom",
           [](NamedTheory& named, Term literal) { return literal.unify(positive(named.theory.base.add_variable(1))); });
    // `known` has a literal, or else `new`, for each layer of the plan.
    define("theory_plan", [](NamedTheory& named, Program& program, Plan& plan, Term known, Term literals) {
        std::vector<std::optional<Literal>> layers;
        known.for_each([&](Term each) {
            layers.push_back(PL_is_integer(each.handle()) != 0 ? std::optional(each.as<Literal>()) : std::nullopt);
        });
        const std::shared_lock lock(program.mutex);
        return literals.unify(named.theory.add_circuit(plan.circuit, plan.probabilities({}), layers));
    });
}

void define_all(const Definitions& define) {
    define("constants_new", [](Term constants) { return constants.unify(std::make_shared<Constants>()); });
    define("theory_new", [](Term constants, std::size_t limit, Term theory) {
        const auto named = std::make_shared<NamedTheory>();
        named->constants = constants.shared<Constants>();
        named->theory.size_limit = std::min<std::size_t>(limit, std::numeric_limits<std::int32_t>::max() - 2);
        named->theory.progress = paced_progress();
        return theory.unify(named);
    });
    define("theory_rule", [](NamedTheory& named, std::uint32_t source, Term weight, std::uint32_t free_variables,
                             std::size_t variables, Term disjuncts) {
        Rule rule;
        rule.source = source;
        rule.free_variables = free_variables;
        rule.domains.resize(variables);
        read_weight(*named.constants, weight, rule);
        RuleReader reader(named, rule);
        disjuncts.for_each([&](Term disjunct) { rule.disjuncts.push_back(reader.node(disjunct)); });
        reader.set_domains();
        named.theory.rules.push_back(std::move(rule));
    });
    define_relations(define);
}

const Predicates predicates(markov_module, define_all);

} // namespace

} // namespace hunch::foreign
