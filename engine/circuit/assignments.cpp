#include "engine/circuit/assignments.hpp"

#include "engine/circuit/semiring.hpp"

namespace hunch {

Assignments::Assignments(const Circuit& circuit, std::span<const double> probabilities, std::size_t first_root,
                         Kind kind)
    : circuit_(circuit), kind_(kind) {
    weights_.reserve(probabilities.size());
    for (const auto& layer : circuit.layers) {
        const double likeliest = kind == Kind::total ? std::ranges::max(layer.slice(probabilities)) : 1;
        likeliest_world_ += std::log(likeliest);
        for (const double probability : layer.slice(probabilities)) {
            weights_.push_back(std::log(probability / likeliest));
        }
    }
    evaluate<LogMaxProduct>(circuit, weights_, best_);
    // Later candidates win ties, so the first root goes in last.
    for (std::size_t root = circuit.roots.size(); root-- > first_root;) {
        candidates_.push(add_step({.parent = static_cast<std::uint32_t>(root),
                                   .outcome = 0,
                                   .node = circuit.roots[root],
                                   .layers_left = static_cast<std::uint32_t>(circuit.layers.size()),
                                   .score = 0}));
    }
}

Assignments::Candidate Assignments::add_step(const Step& step) {
    steps_.push_back(step);
    return {step.score + best_[step.node], static_cast<std::uint32_t>(steps_.size() - 1)};
}

std::uint32_t Assignments::extend(std::uint32_t index) {
    const Step from = steps_[index];
    const auto& layer = circuit_.layers[from.layers_left - 1];
    if (kind_ == Kind::partial && from.node < layer.first_node) {
        return add_step({.parent = index,
                         .outcome = open,
                         .node = from.node,
                         .layers_left = from.layers_left - 1,
                         .score = from.score})
            .second;
    }
    std::optional<Candidate> best;
    const auto offer = [&](std::uint32_t weight, std::uint32_t child) {
        Candidate candidate = add_step({.parent = index,
                                        .outcome = weight - layer.first_weight,
                                        .node = child,
                                        .layers_left = from.layers_left - 1,
                                        .score = from.score + weights_[weight]});
        if (!best) {
            best = candidate;
            return;
        }
        if (candidate.first > best->first) {
            std::swap(candidate, *best);
        }
        candidates_.push(candidate);
    };
    if (from.node >= layer.first_node) {
        for (const auto& edge : circuit_.edges_of(from.node)) {
            offer(edge.weight, edge.child);
        }
    } else {
        for (std::uint32_t outcome = 0; outcome < layer.outcomes; ++outcome) {
            offer(layer.first_weight + outcome, from.node);
        }
    }
    return best.value().second; // NOLINT(bugprone-unchecked-optional-access): every node has an edge
}

std::optional<Assignment> Assignments::next() {
    if (candidates_.empty() || candidates_.top().first == log_of_zero) {
        return std::nullopt;
    }
    std::uint32_t index = candidates_.top().second;
    candidates_.pop();
    while (steps_[index].layers_left > 0) {
        index = extend(index);
    }
    Assignment found{.root = 0, .outcomes = {}, .log_probability = likeliest_world_ + steps_[index].score};
    found.outcomes.reserve(circuit_.layers.size());
    for (; steps_[index].layers_left < circuit_.layers.size(); index = steps_[index].parent) {
        found.outcomes.push_back(steps_[index].outcome);
    }
    found.root = steps_[index].parent;
    return found;
}

} // namespace hunch
