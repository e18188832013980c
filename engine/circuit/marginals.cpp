#include "engine/circuit/marginals.hpp"

#include "engine/circuit/semiring.hpp"

#include <numeric>

namespace hunch {

namespace {
// Above this, whatever underflowed on the way is a hundred orders of magnitude too small to matter.
constexpr double smallest_safe_value = 1e-200;
} // namespace

void Marginals::compute(const Circuit& circuit, std::span<const double> probabilities) {
    circuit_ = &circuit;
    probabilities_ = probabilities;
    evaluate<SumProduct>(circuit, probabilities, values_);
    in_logs_ = std::ranges::any_of(circuit.roots, [&](std::uint32_t root) {
        return root != Circuit::false_node && values_[root] < smallest_safe_value;
    });
    if (in_logs_) {
        log_weights_.resize(probabilities.size());
        std::ranges::transform(probabilities, log_weights_.begin(), [](double p) { return std::log(p); });
        evaluate<LogSumProduct>(circuit, log_weights_, values_);
    }
}

void Marginals::compute_in_logs(const Circuit& circuit, std::span<const double> log_weights) {
    circuit_ = &circuit;
    in_logs_ = true;
    log_weights_.assign(log_weights.begin(), log_weights.end());
    evaluate<LogSumProduct>(circuit, log_weights_, values_);
}

double Marginals::log_probability(std::size_t root) const {
    const double value = values_[circuit_->roots[root]];
    return in_logs_ ? value : std::log(value);
}

double Marginals::conditional(std::size_t root, std::size_t given_root) const {
    const double part = values_[circuit_->roots[root]];
    const double whole = values_[circuit_->roots[given_root]];
    return std::min(1.0, in_logs_ ? LogSumProduct::ratio(part, whole) : SumProduct::ratio(part, whole));
}

template <class Semiring>
void Marginals::send_flow(std::uint32_t from, std::span<const double> weights, std::span<double> result) {
    flows_.assign(values_.size(), 0);
    flows_[from] = 1;
    InterruptTimer timer;
    for (std::uint32_t node = from; node > Circuit::true_node; --node) {
        timer.tick();
        if (flows_[node] == 0) {
            continue;
        }
        for (const auto& edge : circuit_->edges_of(node)) {
            const double flow =
                flows_[node] *
                Semiring::ratio(Semiring::times(weights[edge.weight], values_[edge.child]), values_[node]);
            flows_[edge.child] += flow;
            result[edge.weight] += flow;
        }
    }
}

void Marginals::posterior(std::size_t root, std::span<double> result) {
    std::ranges::fill(result, 0);
    if (in_logs_) {
        send_flow<LogSumProduct>(circuit_->roots[root], log_weights_, result);
    } else {
        send_flow<SumProduct>(circuit_->roots[root], probabilities_, result);
    }
    // The flow that skipped a layer leaves its variable free, so there it follows the prior.
    for (const auto& layer : circuit_->layers) {
        const auto shares = layer.slice(result);
        const auto prior = layer.slice(probabilities_);
        const double skipped = std::max(0.0, 1 - std::accumulate(shares.begin(), shares.end(), 0.0));
        for (std::size_t outcome = 0; outcome < shares.size(); ++outcome) {
            shares[outcome] += skipped * prior[outcome];
        }
    }
}

} // namespace hunch
