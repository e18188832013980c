#include "engine/circuit/replay.hpp"

namespace hunch {

bool Replay::holds(Formula formula) {
    auto& diagrams = compiler_.diagrams();
    const auto region = decisions_.empty() ? Diagrams::top : decisions_.back().region;
    const auto worlds = compiler_.compile(formula);
    const auto inside = diagrams.conjoin(region, worlds);
    if (inside != Diagrams::bottom && inside != region) {
        decisions_.push_back({.formula = formula, .region = inside, .other_region = diagrams.subtract(region, worlds)});
    }
    return inside != Diagrams::bottom;
}

std::vector<Formula> Replay::region() const {
    std::vector<Formula> conjuncts;
    conjuncts.reserve(decisions_.size());
    for (const auto& decision : decisions_) {
        conjuncts.push_back(decision.formula);
    }
    return conjuncts;
}

bool Replay::next() {
    while (!decisions_.empty() && decisions_.back().other_region == Diagrams::bottom) {
        decisions_.pop_back();
    }
    if (decisions_.empty()) {
        return false;
    }
    auto& last = decisions_.back();
    last = {.formula = negation(last.formula), .region = last.other_region, .other_region = Diagrams::bottom};
    return true;
}

} // namespace hunch
