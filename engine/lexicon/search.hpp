#pragma once

#include "engine/lexicon/recognition.hpp"

namespace hunch {

struct Candidate {
    Entry entry;
    double log_probability;
};

/// How many entries a search returns: at most `count`, and none less probable than `margin` times the best.
struct Breadth {
    std::size_t count = 1;
    double margin = 0;

    /// All entries, but for those that together are less than the rounding error of the sum.
    static Breadth everything(const Lexicon& lexicon);
};

/// The candidates of soft targets. More would change them too little to be worth the search.
constexpr Breadth soft_breadth{.count = 16, .margin = 1e-2};

/// The most probable entries of the whole lexicon, exactly: likeliest first, and then in their own order. Impossible
/// ones are left out. Under CTC, `length_bonus` is added to the logarithm of a probability once for each symbol.
std::vector<Candidate> likeliest_entries(const Lexicon& lexicon, const Recognition& recognition, Breadth breadth,
                                         double length_bonus = 0);

double total_log_probability(std::span<const Candidate> candidates);

/// Adds to `targets` each label's probability given that the word is one of the candidates.
void add_targets(const Lexicon& lexicon, const Recognition& recognition, std::span<const Candidate> candidates,
                 std::span<double> targets);

} // namespace hunch
