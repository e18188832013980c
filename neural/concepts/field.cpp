#include "neural/concepts/field.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"
#include "neural/network/network.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include <cmath>
#include <numeric>

namespace hunch {

namespace {

constexpr double impossible = -1e4; // as a logit
constexpr double least_prior = 1e-100;

template <class Function>
Matrices each(const Matrices& tables, const Function& function) {
    Matrices result(tables.size());
    for (std::size_t family = 0; family < tables.size(); ++family) {
        if (tables[family].defined()) {
            result[family] = function(family);
        }
    }
    return result;
}

} // namespace

Field::Field(std::shared_ptr<const RuleSet> rules, std::span<const Scene* const> scenes, const at::Generator* random)
    : rules_(std::move(rules)), row_owner_(rules_->families.size()), rows_(row_owner_.size()),
      groundings_(rules_->groups.size()), has_hidden_(row_owner_.size()) {
    std::iota(row_owner_.begin(), row_owner_.end(), 0);
    for (const auto& tie : rules_->ties) {
        row_owner_[tie.concepts] = tie.task;
    }
    for (const auto& family : rules_->families) {
        read_.emplace_back(family.head.width());
    }
    for (const Scene* scene : scenes) {
        add(*scene);
    }
    run_networks(random);
    messages_ = zeros();
    from_goals_ = zeros();
    for (const auto& [family, row, column, outcome] : fixed_) {
        const auto logits = from_goals_[family][static_cast<std::int64_t>(row)];
        if (rules_->families[family].exclusive) {
            logits.fill_(impossible)[static_cast<std::int64_t>(outcome)] = 0;
        } else {
            logits[static_cast<std::int64_t>(column)] = outcome == 0 ? -impossible : impossible;
        }
    }
    given_ = each(from_goals_, [&](std::size_t family) { return from_goals_[family].clone(); });
}

void Field::add(const Scene& scene) {
    for (Rows& rows : rows_) {
        rows.of_scene.clear();
    }
    auto& links = links_.emplace_back();
    for (const auto& [family, column, inputs, first_weight, fixed] : scene.atoms) {
        const auto row = static_cast<std::size_t>(add_row(family, inputs));
        if (fixed) {
            fixed_.push_back({.family = family, .row = row, .column = column, .outcome = *fixed});
        }
        if (first_weight) {
            read_[family][column] = true;
            links.push_back({.family = family,
                             .first_entry = (row * read_[family].size()) + column,
                             .first_weight = *first_weight});
        }
    }
    std::vector<Input> arguments;
    for (std::size_t number = 0; number < scene.groundings.size(); ++number) {
        const auto& [group, inputs] = scene.groundings[number];
        const auto& slots = rules_->groups[group].slots;
        Groundings& groundings = groundings_[group];
        groundings.rows.resize(slots.size());
        groundings.numbers.push_back(number);
        for (std::size_t slot = 0; slot < slots.size(); ++slot) {
            arguments.clear();
            for (const std::size_t variable : slots[slot].arguments) {
                arguments.push_back(inputs[variable]);
            }
            groundings.rows[slot].push_back(add_row(slots[slot].family, arguments));
        }
    }
}

std::int64_t Field::add_row(std::size_t family, std::span<const Input> inputs) {
    Rows& rows = rows_[row_owner_[family]];
    const auto [row, is_new] = rows.of_scene.try_emplace(key_of(inputs), rows.count);
    if (is_new) {
        rows.inputs.insert(rows.inputs.end(), inputs.begin(), inputs.end());
        ++rows.count;
    }
    return row->second;
}

std::optional<std::int64_t> Field::row(std::size_t family, std::span<const Input> inputs) const {
    const auto& rows = rows_[row_owner_[family]].of_scene;
    const auto found = rows.find(key_of(inputs));
    return found == rows.end() ? std::nullopt : std::optional(found->second);
}

void Field::run_networks(const at::Generator* random) {
    Features features(random);
    for (std::size_t family = 0; family < rows_.size(); ++family) {
        if (const auto& classifier = rules_->families[family].head.classifier) {
            features.expect(dynamic_cast<Network&>(*classifier), rows_[row_owner_[family]].inputs);
        }
    }
    for (std::size_t family = 0; family < rows_.size(); ++family) {
        const Rows& rows = rows_[row_owner_[family]];
        const Head& head = rules_->families[family].head;
        auto& scores = scores_.emplace_back();
        if (rows.count > 0 && head.classifier) {
            auto& network = dynamic_cast<Network&>(*head.classifier);
            scores = network.forward(head, rows.inputs, features).clamp_min(impossible / 10);
            if (!std::isfinite(scores.detach().sum().item<double>())) {
                fail("{}: network {} gives a non-finite output: an input holds NaN or infinity, or the learning rate "
                     "is too high",
                     head.origin, network.name());
            }
        } else if (rows.count > 0) {
            scores = at::zeros({rows.count, 1});
        }
    }
}

Matrices Field::zeros() const {
    return each(scores_, [&](std::size_t family) { return at::zeros(scores_[family].sizes()); });
}

Matrices Field::joined(Matrices logits) const {
    for (const auto& [task, concepts, labels, columns] : rules_->ties) {
        if (logits[task].defined()) {
            logits[task] = logits[task].t().index_add(0, labels, logits[concepts].t().index_select(0, columns)).t();
        }
    }
    return logits;
}

at::Tensor Field::probabilities(std::size_t family, const at::Tensor& logits) const {
    return rules_->families[family].exclusive ? logits.softmax(1) : logits.sigmoid();
}

Matrices Field::normalised(const Matrices& logits) const {
    const Matrices whole = joined(logits);
    Matrices result = each(whole, [&](std::size_t family) { return probabilities(family, whole[family]); });
    for (const auto& [task, concepts, labels, columns] : rules_->ties) {
        if (result[task].defined()) {
            result[concepts].index_copy_(1, columns, result[task].index_select(1, labels));
        }
    }
    return result;
}

Matrices Field::beliefs(bool with_rules) const {
    return normalised(each(scores_, [&](std::size_t family) {
        const auto logits = scores_[family].detach() + from_goals_[family];
        return with_rules ? logits + messages_[family] : logits;
    }));
}

Matrices Field::messages(const Matrices& beliefs, const at::Tensor& weights) const {
    Matrices result = zeros();
    for (const Groundings& groundings : groundings_) {
        if (groundings.contraction) {
            groundings.contraction->add_messages(beliefs, weights, result);
        }
    }
    return result;
}

void Field::consult(const Goals& goals) {
    priors_ = normalised(each(scores_, [&](std::size_t family) {
        return (scores_[family] + messages_[family] + given_[family]).to(at::kDouble);
    }));
    priors_ = each(priors_, [&](std::size_t family) { return priors_[family].contiguous(); });
    goals_are_open_ = false;
    goals();
}

void Field::write_priors(std::size_t scene, std::span<double> weights) {
    for (const auto& [family, first_entry, first_weight] : links_[scene]) {
        const auto* prior = priors_[family].const_data_ptr<double>() + first_entry;
        const auto own = weights.subspan(first_weight, rules_->families[family].head.outcomes);
        const bool exclusive = rules_->families[family].exclusive;
        for (std::size_t outcome = 0; outcome < own.size(); ++outcome) {
            own[outcome] = std::max(exclusive || outcome == 0 ? prior[outcome] : 1 - *prior, least_prior);
        }
    }
}

void Field::read_posteriors(std::size_t scene, std::span<const double> priors, std::span<const double> posteriors) {
    for (const auto& [family, first_entry, first_weight] : links_[scene]) {
        int possible = 0;
        const auto gain = [&](std::size_t outcome) {
            const double posterior = posteriors[first_weight + outcome];
            possible += static_cast<int>(posterior > 0);
            return posterior > 0 ? std::log(posterior / priors[first_weight + outcome]) : impossible;
        };
        auto* message = from_goals_[family].data_ptr<float>() + first_entry;
        if (rules_->families[family].exclusive) {
            for (std::size_t outcome = 0; outcome < read_[family].size(); ++outcome) {
                message[outcome] = static_cast<float>(gain(outcome));
            }
        } else {
            *message = static_cast<float>(gain(0) - gain(1));
        }
        goals_are_open_ = goals_are_open_ || possible > 1;
    }
}

void Field::observe(const Goals& goals, bool with_rules) {
    const c10::NoGradGuard no_gradients;
    consult(goals);
    const Matrices possible = normalised(each(from_goals_, [&](std::size_t family) {
        return from_goals_[family].masked_fill(from_goals_[family].abs() < -impossible / 2, 0);
    }));
    observed_ = each(possible, [&](std::size_t family) {
        const auto& known = possible[family];
        const auto mask = rules_->families[family].exclusive ? known.amax(1, true) == 1 : (known - 0.5).abs() == 0.5;
        has_hidden_[family] = !mask.all().item<bool>();
        return mask.to(at::kFloat);
    });
    for (std::size_t group = 0; with_rules && group < groundings_.size(); ++group) {
        if (Groundings& groundings = groundings_[group]; !groundings.numbers.empty()) {
            groundings.contraction.emplace(rules_->groups[group], groundings.rows, possible, rules_->device);
        }
    }
}

double Field::sweep(const Goals& goals, const at::Tensor& weights, double damping) {
    check_interrupt();
    const c10::NoGradGuard no_gradients;
    const Matrices before = beliefs();
    const Matrices fresh = messages(before, weights);
    messages_ = each(fresh, [&](std::size_t family) { return fresh[family].lerp(messages_[family], damping); });
    if (goals_are_open_) {
        consult(goals);
    }
    const Matrices after = beliefs();
    double change = 0;
    for (std::size_t family = 0; family < after.size(); ++family) {
        if (after[family].defined()) {
            change = std::max(change, (after[family] - before[family]).abs().max().item<double>());
        }
    }
    return change;
}

} // namespace hunch
