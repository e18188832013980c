// What each ground rule does to one variable of a Field.

#include "neural/concepts/field.hpp"

#include <ATen/TensorOperators.h>

namespace hunch {

namespace {

/// How much larger a clause's factor is if the variable has this column than if it has not. Nothing if the factor
/// names neither the column nor its rival. `others` are the probabilities of the other columns given that it has not.
std::optional<double> factor_gain(const RuleSet::Slot& slot, std::size_t clause, std::int64_t column,
                                  std::int64_t rival, std::span<const double> others) {
    double gain = 0;
    bool named = false;
    for (auto entry = slot.first[clause]; entry < slot.first[clause + 1]; ++entry) {
        const auto own = slot.columns[entry];
        named = named || own == column || own == rival;
        if (own == column) {
            gain += slot.coefficients[entry];
        } else if (own < std::ssize(others)) {
            gain -= slot.coefficients[entry] * others[static_cast<std::size_t>(own)];
        }
    }
    return named ? std::optional(gain) : std::nullopt;
}

} // namespace

std::vector<Field::Push> Field::pushes(std::size_t family, std::int64_t row, std::int64_t column, std::int64_t rival,
                                       const at::Tensor& weights) const {
    const Matrices now = beliefs();
    std::vector<double> others;
    if (rules_->families[family].exclusive) {
        auto rest = now[family][row].to(at::kDouble).clamp_min(1e-300);
        rest[column] = 0;
        rest = rest / rest.sum().clamp_min(1e-300);
        others.assign(rest.const_data_ptr<double>(), rest.const_data_ptr<double>() + rest.numel());
    }

    std::vector<Push> result;
    for (std::size_t index = 0; index < groundings_.size(); ++index) {
        const auto& [rows, numbers, contraction] = groundings_[index];
        if (!contraction) {
            continue;
        }
        const RuleSet::Group& group = rules_->groups[index];
        const auto products = contraction->other_factors(now);
        const auto add = [&](std::size_t slot, std::size_t grounding) {
            for (std::size_t kept = 0; kept < contraction->clauses().size(); ++kept) {
                const std::size_t clause = contraction->clauses()[kept];
                if (const auto gain = factor_gain(group.slots[slot], clause, column, rival, others)) {
                    const float rest = products[slot].const_data_ptr<float>()[(kept * numbers.size()) + grounding];
                    const float weight = weights.const_data_ptr<float>()[group.weights[clause]];
                    result.push_back({group.rules[clause], numbers[grounding], -*gain * rest * weight});
                }
            }
        };
        for (std::size_t slot = 0; slot < rows.size(); ++slot) {
            for (std::size_t grounding = 0; grounding < numbers.size(); ++grounding) {
                if (group.slots[slot].family == family && rows[slot][grounding] == row) {
                    add(slot, grounding);
                }
            }
        }
    }
    return result;
}

} // namespace hunch
