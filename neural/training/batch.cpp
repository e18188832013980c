#include "neural/training/batch.hpp"

#include "engine/error.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/zeros.h>

#include <cmath>

namespace hunch {

namespace {
Network& network_of(const Head& head) { return dynamic_cast<Network&>(*head.classifier); }
} // namespace

Batch::Batch(const Examples& examples, std::span<const std::size_t> members, Method method,
             const at::Generator& random) {
    for (const std::size_t example : members) {
        add_member(examples.plan(example), examples.slots(example));
    }
    for (Calls& calls : calls_) {
        run_network(calls, random);
    }
    draw_targets(method);
    for (std::size_t at = 0; at < members.size(); ++at) {
        if (!std::isfinite(members_[at].loss)) {
            fail("non-finite loss: the model gives example {} the probability 0", members[at] + 1);
        }
    }
}

void Batch::add_member(const Plan& plan, std::span<const Input> slots) {
    const std::size_t first = probabilities_.size();
    members_.push_back({.plan = &plan, .first_weight = first});
    probabilities_.resize(first + plan.circuit.weight_count());
    for (std::size_t layer = 0; layer < plan.choices.size(); ++layer) {
        const Choice& choice = *plan.choices[layer];
        const std::size_t destination = first + plan.circuit.layers[layer].first_weight;
        if (choice.distribution) {
            std::ranges::copy(choice.distribution->probabilities, &probabilities_[destination]);
            continue;
        }
        auto calls =
            std::ranges::find_if(calls_, [&](const Calls& other) { return other.head->batches_with(choice.head); });
        if (calls == calls_.end()) {
            calls = calls_.insert(calls, {.head = &choice.head, .inputs = {}, .rows = {}, .uses = {}, .logits = {}});
        }
        const std::size_t known = calls->inputs.size();
        choice.append_inputs(slots, calls->inputs);
        const auto [row, is_new] =
            calls->rows.try_emplace(key_of(std::span(calls->inputs).subspan(known)), calls->rows.size());
        if (!is_new) {
            calls->inputs.resize(known);
        }
        calls->uses.emplace_back(row->second, destination);
    }
}

void Batch::run_network(Calls& calls, const at::Generator& random) {
    const Head& head = *calls.head;
    calls.logits = network_of(head).forward(head, calls.inputs, &random);
    const auto width = static_cast<std::size_t>(calls.logits.size(1));
    for (const auto& [row, destination] : calls.uses) {
        to_probabilities(head, std::span(calls.inputs).subspan(row * head.arity, head.arity),
                         {calls.logits.const_data_ptr<float>() + (row * width), width},
                         std::span(probabilities_).subspan(destination, head.outcomes));
    }
}

void Batch::draw_targets(Method method) {
    targets_.resize(probabilities_.size());
    baseline_.resize(probabilities_.size());
    constexpr std::int64_t edges_worth_a_thread = 4000;
    const auto grain = 1 + (edges_worth_a_thread / (1 + std::ssize(members_.front().plan->circuit.edges)));
    at::parallel_for(0, std::ssize(members_), grain, [&](std::int64_t begin, std::int64_t end) {
        Targets solver;
        for (Member& member : std::span(members_.begin() + begin, members_.begin() + end)) {
            const auto part = [&](std::vector<double>& all) {
                return std::span(all).subspan(member.first_weight, member.plan->circuit.weight_count());
            };
            member.loss = solver.compute(method, *member.plan, part(probabilities_), part(targets_), part(baseline_));
            member.log_evidence = solver.log_evidence();
        }
    });
}

double Batch::total_loss() const {
    double total = 0;
    for (const Member& member : members_) {
        total += member.loss;
    }
    return total;
}

at::Tensor Batch::logit_gradient(const Calls& calls) const {
    constexpr double negligible = 1e-20; // smaller ones would end as slow subnormal numbers in the layers below
    auto gradient = at::zeros(calls.logits.sizes(), at::kFloat);
    const auto width = static_cast<std::size_t>(gradient.size(1));
    const std::span values(gradient.data_ptr<float>(), static_cast<std::size_t>(gradient.numel()));
    for (const auto& [row, weight] : calls.uses) {
        for (std::size_t outcome = 0; outcome < width; ++outcome) {
            const double slope = baseline_[weight + outcome] - targets_[weight + outcome];
            if (std::abs(slope) > negligible) {
                values[(row * width) + outcome] += static_cast<float>(slope / static_cast<double>(members_.size()));
            }
        }
    }
    return gradient;
}

std::vector<Batch::Gradient> Batch::gradients() const {
    std::vector<Gradient> result;
    for (const Calls& first : calls_) {
        Network* network = &network_of(*first.head);
        if (std::ranges::find(result, network, &Gradient::network) != result.end()) {
            continue;
        }
        std::vector<at::Tensor> logits, of_logits;
        for (const Calls& calls : calls_) {
            if (calls.head->classifier == first.head->classifier) {
                logits.push_back(calls.logits);
                of_logits.push_back(logit_gradient(calls));
            }
        }
        result.push_back({.network = network, .of_parameters = network->backward(logits, of_logits)});
    }
    return result;
}

// Under evidence, an example stands for itself and for all the worlds that the evidence turned away before it. Both
// counts are scaled by the evidence's probability, which is the same for all examples and may be tiny.
void Batch::count_outcomes(const std::function<void(const Distribution&, std::span<const double>)>& visit) const {
    std::vector<double> counts;
    for (const Member& member : members_) {
        const double accepted = std::exp(member.log_evidence);
        for (std::size_t layer = 0; layer < member.plan->choices.size(); ++layer) {
            const auto& distribution = member.plan->choices[layer]->distribution;
            if (!distribution || distribution->learnable.empty()) {
                continue;
            }
            counts.clear();
            std::size_t weight = member.first_weight + member.plan->circuit.layers[layer].first_weight;
            for (; counts.size() < distribution->probabilities.size(); ++weight) {
                const double rejected = std::max(0.0, probabilities_[weight] - (accepted * baseline_[weight]));
                counts.push_back((accepted * targets_[weight]) + rejected);
            }
            visit(*distribution, counts);
        }
    }
}

} // namespace hunch
