#pragma once

#include "engine/circuit/sketch.hpp"
#include "engine/model/choice.hpp"

namespace hunch {

/// A compiled question, which serves every goal of one shape. Its first root is the evidence, and each of the others
/// is one answer together with the evidence.
struct Plan {
    static constexpr std::size_t evidence_root = 0;
    static constexpr std::size_t first_answer = 1;

    Circuit circuit;
    std::vector<std::shared_ptr<const Choice>> choices; // one for each layer
    /// If this is set, the question has one answer and is not compiled: `circuit` is only the sketch's layout. The
    /// sketch has a third root, for the evidence without the answer.
    std::shared_ptr<const Sketch> sketch;

    /// The circuit's weights for these inputs, from one call of each classifier.
    [[nodiscard]] std::vector<double> probabilities(std::span<const Input> slots) const;
};

} // namespace hunch
