#pragma once

#include "engine/markov/theory.hpp"

namespace hunch::markov {

/// Takes a clause of one grounding of a rule. A soft grounding is false exactly where one of its clauses is, and no two
/// of them are false together, so each carries the whole weight. Returns how many literals it keeps.
using Sink = std::function<std::size_t(const Rule& rule, Relation::Binding binding, std::span<const Literal> clause)>;

/// Visits the groundings that the evidence leaves open, by joining the relations of each rule's negated disjuncts. If
/// the theory has targets, leaves out groundings that two observed variables satisfy, since no single change breaks
/// those. Throws a Culprit if the evidence breaks a hard rule, or the work is past the theory's limit.
///
/// With `bulk`, soft groundings that come in runs bypass the sink, and go into that network as sums and bundles.
void ground(const Theory& theory, std::span<const Rule> rules, const Sink& sink, Network* bulk = nullptr);

/// The rule and grounding behind the Nth hard clause of the theory's network.
Culprit blame_hard_clause(const Theory& theory, std::size_t number);
/// Throws such a Culprit if no world satisfies the hard clauses, which begin with those of the theory's network.
void require_satisfiable(const Theory& theory, const Network& network);

} // namespace hunch::markov
