#pragma once

#include "engine/circuit/circuit.hpp"

#include <optional>
#include <queue>

namespace hunch {

struct Assignment {
    std::size_t root;
    std::vector<std::uint32_t> outcomes; // one for each layer
    double log_probability;
};

/// The assignments that make some roots of a circuit true, likeliest first, each found only when it is asked for.
/// This is A* search whose heuristic, the max-product value of each node, is exact.
class Assignments {
public:
    /// A partial assignment is one path of the circuit, and leaves the layers that it skips `open`.
    enum class Kind : std::uint8_t { total, partial };
    static constexpr std::uint32_t open = ~std::uint32_t{0};

    /// Enumerates the roots from `first_root` on. The circuit must outlive this object.
    Assignments(const Circuit& circuit, std::span<const double> probabilities, std::size_t first_root,
                Kind kind = Kind::total);

    std::optional<Assignment> next();

private:
    /// A partial assignment: the outcome of one layer, linked to those of the layers above it.
    struct Step {
        std::uint32_t parent; // at the start of a path, the root
        std::uint32_t outcome, node, layers_left;
        double score;
    };
    using Candidate = std::pair<double, std::uint32_t>;

    Candidate add_step(const Step& step);
    /// Queues all the ways to extend a step but the best, and returns that one.
    std::uint32_t extend(std::uint32_t index);

    const Circuit& circuit_;
    Kind kind_;
    std::vector<double> weights_; // logarithms, relative to what skipping the layer is worth
    std::vector<double> best_;
    double likeliest_world_ = 0;
    std::vector<Step> steps_;
    std::priority_queue<Candidate> candidates_;
};

} // namespace hunch
