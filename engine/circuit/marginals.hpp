#pragma once

#include "engine/circuit/circuit.hpp"

namespace hunch {

/// Sum-product inference on a circuit. It works in logarithms whenever plain numbers would underflow. One object can
/// serve many circuits in turn, and keeps its buffers.
class Marginals {
public:
    /// The circuit and the probabilities must outlive the calls that follow.
    void compute(const Circuit& circuit, std::span<const double> probabilities);
    /// For a circuit without layers, whose weights need not be probabilities.
    void compute_in_logs(const Circuit& circuit, std::span<const double> log_weights);

    [[nodiscard]] double log_probability(std::size_t root) const;
    [[nodiscard]] double conditional(std::size_t root, std::size_t given_root) const;
    /// Each outcome's probability given that the root, which must be possible, is true. The posterior minus the
    /// prior is also the gradient of the root's log probability with respect to the layer's logits.
    void posterior(std::size_t root, std::span<double> result);

private:
    template <class Semiring>
    void send_flow(std::uint32_t from, std::span<const double> weights, std::span<double> result);

    const Circuit* circuit_ = nullptr;
    std::span<const double> probabilities_;
    bool in_logs_ = false;
    std::vector<double> log_weights_, values_, flows_;
};

} // namespace hunch
