#pragma once

#include "engine/model/examples.hpp"
#include "engine/model/targets.hpp"
#include "neural/network/network.hpp"

namespace hunch {

/// Some examples on their way from inputs to gradients. Making one runs each network once, on each distinct input,
/// and draws the targets from the circuits.
class Batch {
public:
    struct Gradient {
        Network* network;
        std::vector<at::Tensor> of_parameters;
    };

    Batch(const Examples& examples, std::span<const std::size_t> members, Method method, const at::Generator& random);

    [[nodiscard]] double total_loss() const;
    /// Of the mean loss.
    [[nodiscard]] std::vector<Gradient> gradients() const;
    /// Calls `visit` with the expected count of each outcome, for each use of a learnable distribution.
    void count_outcomes(const std::function<void(const Distribution&, std::span<const double>)>& visit) const;

private:
    /// The calls that go to a network together.
    struct Calls {
        const Head* head;
        std::vector<Input> inputs;
        boost::unordered_flat_map<CallKey, std::size_t> rows;
        std::vector<std::pair<std::size_t, std::size_t>> uses; // a row, and where its weights go
        at::Tensor logits;
    };
    struct Member {
        const Plan* plan;
        std::size_t first_weight;
        double loss = 0, log_evidence = 0;
    };

    void add_member(const Plan& plan, std::span<const Input> slots);
    void run_network(Calls& calls, const at::Generator& random);
    void draw_targets(Method method);
    [[nodiscard]] at::Tensor logit_gradient(const Calls& calls) const;

    std::vector<Member> members_;
    std::vector<Calls> calls_;
    std::vector<double> probabilities_, targets_, baseline_; // the weights of all members, end to end
};

} // namespace hunch
