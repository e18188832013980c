#pragma once

#include "engine/lexicon/lexicon.hpp"

namespace hunch {

enum class Abducer : std::uint8_t {
    nearest, // without confidences: the entry with the fewest differences, unless several tie
    hard,    // the most probable entry
    soft,    // the most probable entries, weighted
};

struct Simulation {
    Abducer abducer = Abducer::soft;
    std::size_t trials = 0;
    std::uint64_t seed = 0;
};

/// Estimates the share of symbols that abduction labels rightly, for a segmented recogniser of this accuracy. The
/// recogniser is simulated: its scores are the truth plus independent normal noise, and its confidence is calibrated.
double abduced_accuracy(const Lexicon& lexicon, double accuracy, const Simulation& simulation);

/// Estimates the accuracy above which abduced labels are better than the recogniser's own. 1 if they never are.
double accuracy_threshold(const Lexicon& lexicon, const Simulation& simulation);

} // namespace hunch
