#pragma once

#include "engine/lexicon/recognition.hpp"
#include "engine/model/choice.hpp"

namespace hunch {

/// What abduction made of an unlabelled example.
enum class Verdict : std::uint8_t { none, accepted, revised, rejected };

/// A goal that says which word some inputs spell, or that they spell an entry of a lexicon. There are too many words
/// to ground, so such a goal is searched, and has this in place of a Plan.
struct Reading {
    struct Part {
        Choice choice;
        Word alphabet;
    };

    /// One for each position, or one for the whole word under CTC.
    std::vector<Part> parts;
    std::shared_ptr<const Lexicon> lexicon;
    /// If this is set, the lexicon is not searched.
    std::optional<Word> word;
    /// On `word`, where a clause of the user's abduced it.
    Verdict verdict = Verdict::none;

    /// Those of the parts, end to end.
    [[nodiscard]] std::vector<double> probabilities() const;
    [[nodiscard]] Recognition recognition(std::span<const double> probabilities) const;
};

} // namespace hunch
