#pragma once

#include "engine/circuit/circuit.hpp"
#include "engine/markov/network.hpp"

#include <optional>

namespace hunch::markov {

/// A network as a circuit with one path for each world that the hard clauses allow.
class Exact {
public:
    /// Empty if it would take more than `budget`, which counts edges and the words of the states that they lead to.
    /// The network must be satisfiable, and outlive the result.
    /// With `foresight`, gives up as soon as that many more variables as costly as the last would be too much.
    static std::optional<Exact> compile(const Network& network, std::size_t budget, std::size_t foresight = 1);

    /// By atom.
    [[nodiscard]] std::vector<double> marginals() const;
    [[nodiscard]] World best_world() const;

private:
    static constexpr std::uint32_t no_atom = ~std::uint32_t{0};

    explicit Exact(const Network& network) : network_(&network) {}

    const Network* network_;
    // Each edge has a weight of its own, and none skips a variable, so the circuit needs no layers.
    Circuit circuit_;
    std::vector<double> log_weights_;
    std::vector<std::uint32_t> true_atoms_; // by weight
};

} // namespace hunch::markov
