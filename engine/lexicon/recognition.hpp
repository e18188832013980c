#pragma once

#include "engine/lexicon/lexicon.hpp"

namespace hunch {

/// What a recogniser makes of one input: a distribution over words.
///
/// A segmented input has a row of probabilities and an alphabet for each position. Under CTC there is a row for each
/// frame, with the blank first and then the one alphabet; a word is read from the frames by merging repeated labels
/// and then dropping the blanks.
struct Recognition {
    bool is_ctc = false;
    std::vector<std::span<const Symbol>> alphabets;
    std::span<const double> probabilities;

    /// Of a CTC row.
    [[nodiscard]] std::size_t width() const { return alphabets.front().size() + 1; }
    [[nodiscard]] std::size_t frames() const { return probabilities.size() / width(); }

    /// The word that the likeliest label of each row spells.
    [[nodiscard]] Word plain_reading() const;
    [[nodiscard]] double log_probability(std::span<const Symbol> word) const;
    /// As log_probability. Also adds to `targets` each label's probability given the word, times `weight`.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    double add_targets(std::span<const Symbol> word, double weight, std::span<double> targets) const;
};

/// One for each symbol, and one for the blank that must part two equal ones.
std::size_t frames_needed(std::span<const Symbol> word);

} // namespace hunch
