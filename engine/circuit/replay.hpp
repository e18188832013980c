#pragma once

#include "engine/circuit/compiler.hpp"

namespace hunch {

/// Splits the worlds into regions, in each of which a program runs the same way. The program is run once for each
/// region and asks `holds` about formulas. Only a formula that the answers so far leave open splits the region, so
/// the number of runs depends on what the program reads.
class Replay {
public:
    explicit Replay(Compiler& compiler) : compiler_(compiler) {}

    bool holds(Formula formula);
    /// The conjunction that describes the region of the current run.
    [[nodiscard]] std::vector<Formula> region() const;
    /// Whether there is more than one region.
    [[nodiscard]] bool has_split() const { return !decisions_.empty(); }
    /// Moves on to the next region, if there is one.
    bool next();

private:
    struct Decision {
        Formula formula;
        Diagrams::Id region, other_region; // `other_region` is `bottom` once both sides have been taken
    };

    Compiler& compiler_;
    std::vector<Decision> decisions_;
};

} // namespace hunch
