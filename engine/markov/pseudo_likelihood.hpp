#pragma once

#include "engine/markov/network.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace hunch::markov {

/// A network in which some weights are multiples of parameters.
struct Template {
    static constexpr std::uint32_t fixed = ~std::uint32_t{0};

    /// Its unit clauses stay clauses. The weight of a clause with a parameter is the multiple.
    Network network;
    std::vector<std::uint32_t> parameters; // by clause
};

/// Minus the sum, over variables of worlds, of the log probability of the variable's value given all the others.
class PseudoLikelihood {
public:
    /// A variable that the world's hard clauses leave no choice, or no legal value, adds nothing.
    void add_world(const Template& model, const Occurrences& occurrences, const World& world, double share);

    /// Adds to the gradient.
    [[nodiscard]] double evaluate(std::span<const double> parameters, std::span<double> gradient) const;
    /// Adds an upper bound on the diagonal of the Hessian.
    void add_curvature(std::span<double> curvature) const;

private:
    /// How a variable's other values differ from its own. For each, the terms of its log odds and then an offset,
    /// which is a term of the parameter `fixed`.
    using Row = std::vector<std::pair<std::uint32_t, double>>;

    /// With how often each occurs: most variables look like many others.
    boost::unordered_flat_map<Row, double> rows_;
};

} // namespace hunch::markov
