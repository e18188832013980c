#include "engine/formula/independence.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

namespace hunch {

namespace {

/// Opens each atom that has just one derivation, once.
std::vector<Formula> conjuncts_of(const Graph& graph, Formula whole) {
    std::vector<Formula> conjuncts;
    boost::unordered_flat_set<Formula> opened;
    for (std::vector pending{whole}; !pending.empty();) {
        const Formula formula = pending.back();
        pending.pop_back();
        std::size_t derivations = 0;
        graph.for_each_derivation(formula, [&](auto) { ++derivations; });
        if (derivations == 1 && !is_negated(formula) && opened.insert(formula).second) {
            graph.for_each_conjunct(formula, [&](Formula conjunct) { pending.push_back(conjunct); });
        } else {
            conjuncts.push_back(formula);
        }
    }
    return {conjuncts.rbegin(), conjuncts.rend()};
}

/// Two formulas are in one set if an atom or a variable is below both.
boost::disjoint_sets_with_storage<> ties(const Graph& graph, std::span<const Formula> formulas) {
    boost::disjoint_sets_with_storage<> sets(formulas.size());
    boost::unordered_flat_map<std::uint32_t, std::size_t> first_above;
    std::vector<Formula> pending;
    for (std::size_t index = 0; index < formulas.size(); ++index) {
        for (pending.push_back(formulas[index]); !pending.empty();) {
            const Formula formula = pending.back();
            pending.pop_back();
            const Formula key = graph.is_literal(formula) ? graph.literal(graph.variable_of(formula), 0) : formula;
            if (const auto [known, is_new] = first_above.try_emplace(node_of(key), index); is_new) {
                graph.for_each_conjunct(formula, [&](Formula conjunct) { pending.push_back(conjunct); });
            } else if (node_of(key) != node_of(always)) {
                sets.union_set(known->second, index);
            }
        }
    }
    return sets;
}

} // namespace

std::vector<Formula> relevant_evidence(Graph& graph, Formula evidence, std::span<const Formula> answers) {
    std::vector<Formula> formulas = conjuncts_of(graph, evidence);
    const std::size_t conjuncts = formulas.size();
    formulas.insert(formulas.end(), answers.begin(), answers.end());
    auto sets = ties(graph, formulas);

    std::vector<std::vector<Formula>> parts(formulas.size());
    for (std::size_t index = 0; index < conjuncts; ++index) {
        parts[sets.find_set(index)].push_back(formulas[index]);
    }
    std::vector<Formula> relevant;
    for (std::size_t index = conjuncts; index < formulas.size(); ++index) {
        auto& part = parts[sets.find_set(index)];
        if (part.size() == conjuncts) {
            part = {evidence};
        } else if (part.size() > 1) {
            const Formula atom = graph.add_atom(graph.owner_of(evidence));
            graph.derive(atom, part);
            part = {atom};
        }
        relevant.push_back(part.empty() ? always : part.front());
    }
    return relevant;
}

} // namespace hunch
