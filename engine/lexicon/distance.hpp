#pragma once

#include "engine/lexicon/lexicon.hpp"

namespace hunch {

enum class Metric : std::uint8_t {
    edit,    // insertions, deletions and replacements
    hamming, // replacements, between words of one length
};

struct Neighbour {
    std::uint32_t distance;
    Entry entry;
    auto operator<=>(const Neighbour&) const = default;
};

/// The entries no further than `limit` from `seen`, nearest first and then in their own order.
std::vector<Neighbour> neighbours(const Lexicon& lexicon, std::span<const Symbol> seen, Metric metric,
                                  std::size_t limit);

struct Edit {
    /// Of the symbol in the first word that is replaced or deleted, or before which one is inserted. From 0.
    std::size_t position;
    std::optional<Symbol> from, to;
};

/// A shortest list of edits that turns one word into another.
std::vector<Edit> edits(std::span<const Symbol> from, std::span<const Symbol> to);

} // namespace hunch
