#pragma once

#include "engine/formula/graph.hpp"

namespace hunch {

/// For each answer, a part of the evidence that it may be conditioned on in place of the whole: what is left out shares
/// no variable with the answer or with that part. Answers that are tied to each other get the same formula.
std::vector<Formula> relevant_evidence(Graph& graph, Formula evidence, std::span<const Formula> answers);

} // namespace hunch
