#include "neural/concepts/variational.hpp"

#include "neural/network/network.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/softplus.h>
#include <ATen/ops/zeros.h>
#include <fmt/format.h>
#include <torch/csrc/autograd/autograd.h>

namespace hunch {

namespace {

constexpr double peak_rate = 0.03;
constexpr double share_memory = 7; // in steps

/// One number for each variable.
at::Tensor cross_entropy(const RuleSet::Family& family, const at::Tensor& logits, const at::Tensor& targets) {
    return family.exclusive ? -(logits.log_softmax(1) * targets).sum(1, true) : at::softplus(logits) - logits * targets;
}

at::Tensor summed(Team& team, const at::Tensor& own) {
    auto sum = own.detach().clone(at::MemoryFormat::Contiguous);
    team.sum(std::span(sum.data_ptr<float>(), static_cast<std::size_t>(sum.numel())));
    return sum;
}

NamedTensors learned_weights(RuleSet& rules) {
    return {{"weights", rules.weights.requires_grad_(rules.learnable.any().item<bool>())}};
}

} // namespace

VariationalEm::VariationalEm(VariationalOptions options, std::span<const Scene> scenes)
    : options_(std::move(options)), examples_(scenes.size()), optimiser_(learned_weights(*options_.rules)),
      shares_(options_.rules->families.size()) {
    assign_roles(scenes);
}

// A neural predicate that no example asks about is a concept, even if it was not declared as one.
void VariationalEm::assign_roles(std::span<const Scene> scenes) {
    const auto& families = rules()->families;
    for (const auto& family : families) {
        roles_.push_back(family.head.classifier ? Role::free_concept : Role::coin);
        in_rules_.emplace_back(family.head.width() + 1);
    }
    for (const Scene& scene : scenes) {
        for (const auto& atom : scene.atoms) {
            if (families[atom.family].head.classifier && !families[atom.family].is_concept) {
                roles_[atom.family] = Role::task;
            }
        }
    }
    for (const auto& tie : rules()->ties) {
        roles_[tie.task] = Role::task;
        for (std::int64_t at = 0; at < tie.columns.size(0); ++at) {
            in_rules_[tie.concepts][static_cast<std::size_t>(tie.columns.const_data_ptr<std::int64_t>()[at])] = true;
        }
    }
    for (const auto& group : rules()->groups) {
        const bool about_task =
            std::ranges::any_of(group.slots, [&](const auto& slot) { return roles_[slot.family] == Role::task; });
        for (const auto& slot : group.slots) {
            if (about_task && roles_[slot.family] == Role::free_concept) {
                roles_[slot.family] = Role::explanation;
            }
            for (const auto column : slot.columns) {
                in_rules_[slot.family][static_cast<std::size_t>(column)] = true;
            }
        }
    }
}

void VariationalEm::revise(Field& field, Team& team, const Field::Goals& goals) {
    field.observe(goals, options_.beta > 0);
    bool needed = false;
    for (std::size_t family = 0; family < roles_.size(); ++family) {
        needed = needed || (field.has_hidden(family) && roles_[family] != Role::explanation);
    }
    needed = team.any(needed);
    for (std::size_t sweep = 0; needed && options_.beta > 0 && sweep < options_.sweeps; ++sweep) {
        field.sweep(goals, rules()->weights, sweep == 0 ? 0 : 0.5);
    }
    for (std::size_t family = 0; options_.balance && family < roles_.size(); ++family) {
        if (roles_[family] == Role::task && rules()->families[family].exclusive && team.any(field.has_hidden(family))) {
            balance(field, team, family);
        }
    }
}

void VariationalEm::balance(Field& field, Team& team, std::size_t family) {
    const auto sums = field.has_hidden(family) ? (field.beliefs()[family] * (1 - field.observed()[family])).sum(0)
                                               : at::zeros({rules()->families[family].columns()});
    const auto mean = summed(team, sums) /
                      summed(team, field.has_hidden(family) ? (1 - field.observed()[family]).sum() : at::zeros({}));
    auto& share = shares_[family];
    share = share.defined() ? share.lerp(mean, 1 / share_memory) : mean;
    if (field.scores()[family].defined()) {
        field.tilt(family, -share.clamp_min(1e-9).log());
    }
}

at::Tensor VariationalEm::supervised_loss(const Field& field, const Matrices& revised) const {
    const bool explains = std::ranges::find(roles_, Role::explanation) != roles_.end();
    const Matrices from_goals = explains ? field.beliefs(false) : Matrices();
    auto loss = at::zeros({});
    for (std::size_t family = 0; family < roles_.size(); ++family) {
        const auto& scores = field.scores()[family];
        if (!scores.defined() || !scores.requires_grad()) {
            continue;
        }
        const auto& targets = roles_[family] == Role::explanation ? from_goals[family] : revised[family];
        const auto terms = cross_entropy(rules()->families[family], scores, targets);
        if (roles_[family] == Role::task) {
            loss = loss + options_.alpha * terms.sum();
        } else {
            loss = loss + (terms * (field.observed()[family] * (options_.gamma - options_.beta) + options_.beta)).sum();
        }
    }
    return loss;
}

at::Tensor VariationalEm::tie_loss(const Field& field) const {
    auto loss = at::zeros({});
    for (const auto& [task, concepts, labels, columns] : rules()->ties) {
        if (field.scores()[task].defined()) {
            const auto upper = field.probabilities(task, field.scores()[task]).index_select(1, labels);
            const auto lower = field.probabilities(concepts, field.scores()[concepts]).index_select(1, columns);
            loss = loss + (upper - lower).square().sum();
        }
    }
    return loss;
}

// A hidden variable that is no task's would only be compared with itself.
at::Tensor VariationalEm::pseudo_likelihood_loss(const Field& field, const Matrices& logits,
                                                 const Matrices& revised) const {
    Matrices whole = field.joined(logits);
    for (const auto& tie : rules()->ties) {
        if (tie.columns.size(0) == rules()->families[tie.concepts].columns()) {
            whole[tie.concepts].reset(); // its label stands for it
        }
    }
    auto loss = at::zeros({});
    for (std::size_t family = 0; family < roles_.size(); ++family) {
        if (whole[family].defined()) {
            const auto terms = cross_entropy(rules()->families[family], whole[family], revised[family]);
            loss = loss + (roles_[family] == Role::task ? terms : terms * field.observed()[family]).sum();
        }
    }
    return loss;
}

VariationalEm::Losses VariationalEm::expect(Field& field, Team& team, const Field::Goals& goals) {
    revise(field, team, goals);
    const Matrices revised = field.beliefs();
    Losses losses{.of_networks = supervised_loss(field, revised), .of_weights = {}};
    if (options_.beta == 0 || (rules()->groups.empty() && rules()->ties.empty())) {
        return losses;
    }

    // As in equation 12, an atom of the Markov blanket is what was observed, or else what its concept network says.
    Matrices blanket = revised;
    bool reaches_networks = false;
    for (std::size_t family = 0; family < roles_.size(); ++family) {
        if (field.has_hidden(family) && (roles_[family] == Role::explanation || roles_[family] == Role::free_concept)) {
            blanket[family] =
                field.probabilities(family, field.scores()[family]).lerp(revised[family], field.observed()[family]);
            reaches_networks = true;
        }
    }
    const Matrices messages = field.messages(blanket, rules()->weights);

    // The lower level must predict the labels on its own, or a task network that fits them would leave it nothing to
    // learn. The weights are fitted to both levels together, as they will be used.
    Matrices lower(roles_.size()), both(roles_.size());
    for (std::size_t family = 0; family < roles_.size(); ++family) {
        if (const auto& scores = field.scores()[family]; scores.defined()) {
            const auto sent = reaches_networks ? messages[family] : messages[family].detach();
            lower[family] = roles_[family] == Role::task ? sent : scores + sent;
            both[family] = scores.detach() + messages[family];
        }
    }
    losses.of_networks =
        losses.of_networks + options_.beta * (pseudo_likelihood_loss(field, lower, revised) + tie_loss(field));
    if (rules()->weights.requires_grad()) {
        losses.of_weights = pseudo_likelihood_loss(field, both, revised);
    }
    return losses;
}

std::vector<double> VariationalEm::concept_means(const Field& field, Team& team, std::size_t family) const {
    // For each column its sum and whether it is taught, and then the number of rows.
    const std::size_t columns = rules()->families[family].head.columns;
    std::vector<double> totals((2 * columns) + 1), means;
    if (const auto& scores = field.scores()[family]; scores.defined()) {
        const auto sums = scores.detach().sigmoid().sum(0);
        for (std::size_t column = 0; column < columns; ++column) {
            totals[2 * column] = sums.const_data_ptr<float>()[column];
            totals[(2 * column) + 1] = field.is_read(family, column) || in_rules_[family][column] ? 1 : 0;
        }
        totals.back() = static_cast<double>(scores.size(0));
    }
    team.sum(totals);
    for (std::size_t column = 0; column < columns; ++column) {
        means.push_back(totals[(2 * column) + 1] > 0 ? totals[2 * column] / totals.back() : Network::untaught);
    }
    return means;
}

std::vector<VariationalEm::Learner> VariationalEm::learners(const Field& field, Team& team) const {
    std::vector<Learner> result;
    for (std::size_t family = 0; family < roles_.size(); ++family) {
        const auto& scores = field.scores()[family];
        const double share = options_.beta + (roles_[family] == Role::task ? options_.alpha : options_.gamma);
        if (roles_[family] == Role::coin || share == 0) {
            continue;
        }
        const Head& head = rules()->families[family].head;
        auto means = head.columns > 1 ? concept_means(field, team, family) : std::vector<double>();
        if (scores.defined()) {
            result.emplace_back(&head, std::move(means));
        }
    }
    return result;
}

void VariationalEm::maximise(const Losses& losses, std::size_t scenes, double share, Team& team) {
    const auto& [families, groups, ties, weights, learnable, initial, device] = *rules();
    at::Tensor slope;
    if (losses.of_weights.defined() && losses.of_weights.requires_grad()) {
        constexpr bool allow_unused = true;
        slope = torch::autograd::grad({losses.of_weights}, {weights}, {}, false, false, allow_unused).front();
    }
    if (team.any(slope.defined())) {
        slope = summed(team, slope.defined() ? slope : at::zeros(weights.sizes()));
        const auto pull = (weights.detach() - initial) / (options_.prior * options_.prior);
        const auto gradient = slope / static_cast<double>(scenes) + pull / static_cast<double>(examples_);
        optimiser_.step({gradient * learnable}, share * peak_rate, 0);
    }
}

NamedTensors VariationalEm::state() const {
    NamedTensors state = optimiser_.state();
    state["weights"] = rules()->weights;
    for (std::size_t family = 0; family < shares_.size(); ++family) {
        if (shares_[family].defined()) {
            state[fmt::format("shares.{}", family)] = shares_[family];
        }
    }
    return state;
}

void VariationalEm::resume(const NamedTensors& state) {
    for (std::size_t family = 0; family < shares_.size(); ++family) {
        const bool has_shares = state.contains(fmt::format("shares.{}", family));
        shares_[family] = has_shares ? at::zeros({rules()->families[family].columns()}) : at::Tensor();
    }
    for (const auto& [name, tensor] : this->state()) {
        tensor.detach().copy_(state.at(name));
    }
}

std::function<void()> VariationalEm::snapshot() const {
    return [weights = rules()->weights.detach(), copy = rules()->weights.detach().clone()] { weights.copy_(copy); };
}

} // namespace hunch
