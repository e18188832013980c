#include "neural/training/batch.hpp"

#include "engine/error.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/autograd.h>

#include <chrono>
#include <cmath>

namespace hunch {

namespace {

Network& network_of(const Head& head) { return dynamic_cast<Network&>(*head.classifier); }

/// Lists the head's network and its backbones once, each with its parameters.
Batch::Gradient& add_learner(const Head& head, std::vector<Batch::Gradient>& gradients) {
    const auto add = [&](Network& network) -> Batch::Gradient& {
        const auto known = std::ranges::find(gradients, &network, &Batch::Gradient::network);
        return known != gradients.end() ? *known : gradients.emplace_back(&network, network.parameters());
    };
    for (const auto& backbone : network_of(head).backbones()) {
        add(*backbone);
    }
    return add(network_of(head));
}

/// Replaces the parameters in `gradients` by their gradients. `again` lets another pass through the graph follow.
void differentiate(const std::vector<at::Tensor>& outputs, const std::vector<at::Tensor>& slopes, bool again,
                   std::span<Batch::Gradient> gradients) {
    std::vector<at::Tensor> all;
    for (const auto& gradient : gradients) {
        all.insert(all.end(), gradient.of_parameters.begin(), gradient.of_parameters.end());
    }
    constexpr bool allow_unused = true;
    all = outputs.empty() || all.empty() ? std::vector<at::Tensor>(all.size())
                                         : torch::autograd::grad(outputs, all, slopes, again, false, allow_unused);
    auto next = all.begin();
    for (auto& gradient : gradients) {
        for (auto& each : gradient.of_parameters) {
            if (each = *next++; each.defined() && !std::isfinite(each.sum().item<double>())) {
                fail("network {} has a non-finite gradient: an input is huge, or the learning rate is too high",
                     gradient.network->name());
            }
        }
    }
}

} // namespace

Batch::Batch(const Examples& examples, std::span<const std::size_t> all, Method method, const at::Generator& random,
             LabelShares& shares, VariationalEm* em, Team& team)
    : em_(em), team_(&team), size_(all.size()) {
    const auto members = team.share_of(all);
    std::vector<Call> parts;
    std::vector<const Scene*> scenes;
    for (const std::size_t example : members) {
        if (const Reading* reading = examples.reading(example)) {
            members_.push_back({.plan = nullptr, .reading = reading});
            for (const auto& part : reading->parts) {
                parts.push_back(add_call(part.choice, {}));
            }
        } else {
            add_member(examples.plan(example), examples.slots(example));
        }
        if (em != nullptr) {
            scenes.push_back(&examples.scenes()[example]);
        }
    }
    if (em != nullptr) {
        run_field(scenes, random, shares);
    } else {
        run_networks(random);
        place_readings(parts);
        for (const Calls& calls : calls_) {
            fill_probabilities(calls);
        }
        const auto start = std::chrono::steady_clock::now();
        observe_labels(examples, all, shares);
        draw_targets(method, shares);
        reasoning_seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    for (std::size_t at = 0; at < members.size(); ++at) {
        if (!std::isfinite(members_[at].loss)) {
            fail("non-finite loss: the model gives example {} the probability 0", members[at] + 1);
        }
    }
}

void Batch::run_networks(const at::Generator& random) {
    Features features(&random);
    for (const Calls& calls : calls_) {
        features.expect(network_of(*calls.head), calls.inputs);
    }
    for (Calls& calls : calls_) {
        calls.logits = network_of(*calls.head).forward(*calls.head, calls.inputs, features);
    }
}

void Batch::run_field(std::span<const Scene* const> scenes, const at::Generator& random, const LabelShares& shares) {
    Field field(em_->rules(), scenes, &random);
    const auto part = [&](std::vector<double>& all, std::size_t member) {
        return std::span(all).subspan(members_[member].first_weight);
    };
    losses_ = em_->expect(field, *team_, [&] {
        for (std::size_t member = 0; member < members_.size(); ++member) {
            field.write_priors(member, part(probabilities_, member));
        }
        draw_targets({}, shares);
        for (std::size_t member = 0; member < members_.size(); ++member) {
            field.read_posteriors(member, part(probabilities_, member), part(targets_, member));
        }
    });
    learners_ = em_->learners(field, *team_);
}

Batch::Call Batch::add_call(const Choice& choice, std::span<const Input> slots) {
    auto calls =
        std::ranges::find_if(calls_, [&](const Calls& other) { return other.head->shares_scores_with(choice.head); });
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
    return {.group = static_cast<std::size_t>(calls - calls_.begin()), .row = row->second};
}

void Batch::add_member(const Plan& plan, std::span<const Input> slots) {
    const std::size_t first = probabilities_.size();
    members_.push_back(
        {.plan = &plan, .reading = nullptr, .first_weight = first, .weight_count = plan.circuit.weight_count()});
    probabilities_.resize(first + plan.circuit.weight_count());
    for (std::size_t layer = 0; layer < plan.choices.size(); ++layer) {
        const Choice& choice = *plan.choices[layer];
        const std::size_t destination = first + plan.circuit.layers[layer].first_weight;
        if (choice.distribution) {
            std::ranges::copy(choice.distribution->probabilities, &probabilities_[destination]);
        } else if (em_ == nullptr) {
            const auto [group, row] = add_call(choice, slots);
            calls_[group].uses.push_back({.head = &choice.head, .row = row, .first_weight = destination});
        }
    }
}

void Batch::place_readings(std::span<const Call> parts) {
    std::size_t end = probabilities_.size();
    for (Member& member : members_) {
        if (member.reading == nullptr) {
            continue;
        }
        member.first_weight = end;
        for (const auto [group, row] : parts.first(member.reading->parts.size())) {
            Calls& calls = calls_[group];
            calls.uses.push_back({.head = calls.head, .row = row, .first_weight = end});
            end += probability_count(*calls.head, static_cast<std::size_t>(calls.logits.size(1)));
        }
        member.weight_count = end - member.first_weight;
        parts = parts.subspan(member.reading->parts.size());
    }
    probabilities_.resize(end);
}

void Batch::fill_probabilities(const Calls& calls) {
    const Head& head = *calls.head;
    const auto width = static_cast<std::size_t>(calls.logits.size(1));
    for (const auto& [user, row, destination] : calls.uses) {
        to_probabilities(*user, std::span(calls.inputs).subspan(row * head.arity, head.arity),
                         {calls.logits.const_data_ptr<float>() + (row * width), width},
                         std::span(probabilities_).subspan(destination, probability_count(head, width)));
    }
}

// The shares depend on the order of the predictions, so each process observes those of the whole batch.
void Batch::observe_labels(const Examples& examples, std::span<const std::size_t> all, LabelShares& shares) {
    const auto is_segmented = [](const Reading* reading) {
        return reading != nullptr && !reading->parts.front().choice.head.is_ctc;
    };
    if (std::ranges::none_of(all, [&](std::size_t example) { return is_segmented(examples.reading(example)); })) {
        return;
    }
    std::vector<double> predictions;
    for (const Member& member : members_) {
        if (is_segmented(member.reading)) {
            std::ranges::copy(std::span(probabilities_).subspan(member.first_weight, member.weight_count),
                              std::back_inserter(predictions));
        }
    }
    predictions = team_->join_numbers(predictions);
    std::size_t next = 0;
    for (const std::size_t example : all) {
        if (const Reading* reading = examples.reading(example); is_segmented(reading)) {
            shares.observe(*reading, std::span(predictions).subspan(next));
            for (const auto& part : reading->parts) {
                next += part.choice.outcomes();
            }
        }
    }
}

void Batch::draw_targets(Method method, const LabelShares& shares) {
    targets_.resize(probabilities_.size());
    baseline_.resize(probabilities_.size());
    constexpr std::int64_t edges_worth_a_thread = 4000;
    const Member& first = members_.front();
    const auto work = first.plan != nullptr ? first.plan->circuit.edges.size() : first.weight_count;
    const auto grain = 1 + (edges_worth_a_thread / (1 + static_cast<std::int64_t>(work)));
    at::parallel_for(0, std::ssize(members_), grain, [&](std::int64_t begin, std::int64_t end) {
        Targets solver;
        for (Member& member : std::span(members_.begin() + begin, members_.begin() + end)) {
            const auto part = [&](std::vector<double>& all) {
                return std::span(all).subspan(member.first_weight, member.weight_count);
            };
            if (member.reading != nullptr) {
                const auto lesson = reading_targets(method, *member.reading, shares, part(probabilities_),
                                                    part(targets_), part(baseline_));
                member.loss = lesson.loss;
                member.verdict = lesson.verdict;
                continue;
            }
            member.loss = solver.compute(method, *member.plan, part(probabilities_), part(targets_), part(baseline_));
            member.log_evidence = solver.log_evidence();
        }
    });
}

double Batch::total_loss() const {
    if (!learners_.empty()) {
        return losses_.of_networks.item<double>();
    }
    double total = 0;
    for (const Member& member : members_) {
        total += member.loss;
    }
    return total;
}

std::size_t Batch::count(Verdict verdict) const {
    return static_cast<std::size_t>(std::ranges::count(members_, verdict, &Member::verdict));
}

void Batch::for_each_fitted(
    const std::function<void(const Head&, std::span<const Input>, std::span<const double>)>& visit) const {
    for (const Calls& calls : calls_) {
        const Head& head = *calls.head;
        if (!network_of(head).is_fitted()) {
            continue;
        }
        for (const auto& [user, row, weight] : calls.uses) {
            if (const auto targets = std::span(targets_).subspan(weight, head.outcomes);
                std::ranges::max(targets) > 0) {
                visit(head, std::span(calls.inputs).subspan(row * head.arity, head.arity), targets);
            }
        }
    }
}

void Batch::average_concepts(const Calls& calls, Gradient& gradient) const {
    auto& means = gradient.concept_means = std::vector(calls.head->columns, Network::untaught);
    auto& counts = gradient.concept_counts = std::vector<double>(means.size());
    for (const Use& use : calls.uses) {
        double& mean = means[use.head->column];
        mean += (probabilities_[use.first_weight] - mean) / ++counts[use.head->column];
    }
}

at::Tensor Batch::logit_gradient(const Calls& calls) const {
    constexpr double negligible = 1e-20; // smaller ones would end as slow subnormal numbers in the layers below
    auto gradient = at::zeros(calls.logits.sizes(), at::kFloat);
    const auto width = static_cast<std::size_t>(gradient.size(1));
    const std::span values(gradient.data_ptr<float>(), static_cast<std::size_t>(gradient.numel()));
    for (const auto& [user, row, weight] : calls.uses) {
        for (std::size_t outcome = 0; outcome < (user->is_fact ? 1 : width); ++outcome) {
            const double slope = baseline_[weight + outcome] - targets_[weight + outcome];
            if (std::abs(slope) > negligible) {
                values[(row * width) + user->column + outcome] +=
                    static_cast<float>(slope / static_cast<double>(size_));
            }
        }
    }
    return gradient;
}

std::vector<Batch::Gradient> Batch::gradients() const {
    std::vector<Gradient> result;
    std::vector<at::Tensor> outputs, slopes;
    for (const auto& [head, concept_means] : learners_) {
        add_learner(*head, result).concept_means = concept_means;
    }
    if (const auto& loss = losses_.of_networks; loss.defined() && loss.requires_grad()) {
        outputs.push_back(loss);
        slopes.push_back(at::zeros({}).fill_(1 / static_cast<double>(size_)));
    }
    for (const Calls& calls : calls_) {
        Gradient& gradient = add_learner(*calls.head, result);
        if (calls.logits.requires_grad()) {
            outputs.push_back(calls.logits);
            slopes.push_back(logit_gradient(calls));
        }
        if (calls.head->columns > 1) {
            average_concepts(calls, gradient);
        }
    }
    differentiate(outputs, slopes, losses_.of_weights.defined(), result);
    return result;
}

// Under evidence, an example stands for itself and for all the worlds that the evidence turned away before it. Both
// counts are scaled by the evidence's probability, which is the same for all examples and may be tiny.
void Batch::count_outcomes(const std::function<void(const Distribution&, std::span<const double>)>& visit) const {
    std::vector<double> counts;
    for (const Member& member : members_) {
        if (member.plan == nullptr) {
            continue;
        }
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
