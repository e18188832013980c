#include "neural/concepts/contraction.hpp"

#include "engine/error.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/embedding_bag.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/tensor.h>

#include <numeric>

namespace hunch {

namespace {

constexpr double most_factors = 5e8;

/// A sparse matrix times a dense one. Unlike at::mm on a sparse tensor, it is differentiable in the sparse values.
at::Tensor multiply(const at::Tensor& offsets, const at::Tensor& columns, const at::Tensor& values,
                    const at::Tensor& dense) {
    constexpr bool with_last_offset = true;
    const auto product =
        std::get<0>(at::embedding_bag(dense, columns, offsets, false, 0, false, values, with_last_offset));
    // The way back through a view makes the gradient contiguous. A transposed one takes several times as long.
    return product.view(-1).view_as(product);
}

at::Tensor times(const at::Tensor& left, const at::Tensor& right) {
    if (!left.defined() || !right.defined()) {
        return left.defined() ? left : right;
    }
    return left * right;
}

} // namespace

Contraction::Contraction(const RuleSet::Group& group, const std::vector<std::vector<std::int64_t>>& rows,
                         const Matrices& possible, at::Device device)
    : device_(device) {
    for (std::size_t index = 0; index < rows.size(); ++index) {
        Slot& slot = slots_.emplace_back();
        slot.family = group.slots[index].family;
        slot.rows = at::tensor(rows[index]);
    }
    choose_clauses(group, possible);
    if (static_cast<double>(clauses_.size() * rows.size()) * static_cast<double>(rows.front().size()) > most_factors) {
        fail("{} clauses with {} groundings each are past the limit of {:.0f} ground literals at once: use a smaller "
             "batch, or link fewer inputs",
             clauses_.size(), rows.front().size(), most_factors);
    }
    for (std::size_t index = 0; index < slots_.size(); ++index) {
        fill(group, index, possible[slots_[index].family].size(1));
        slots_[index].rows = slots_[index].rows.to(device_);
    }
}

void Contraction::choose_clauses(const RuleSet::Group& group, const Matrices& possible) {
    constexpr double rounding = 1e-4;
    std::vector<int> satisfied(group.weights.size());
    for (std::size_t index = 0; index < slots_.size(); ++index) {
        const RuleSet::Slot& slot = group.slots[index];
        const auto sums = possible[slot.family].index_select(0, slots_[index].rows).sum(0, false, at::kDouble);
        std::vector totals(sums.const_data_ptr<double>(), sums.const_data_ptr<double>() + sums.numel());
        totals.push_back(static_cast<double>(slots_[index].rows.size(0)));
        for (std::size_t clause = 0; clause < satisfied.size(); ++clause) {
            double factor = 0;
            for (auto entry = slot.first[clause]; entry < slot.first[clause + 1]; ++entry) {
                factor += slot.coefficients[entry] * totals[static_cast<std::size_t>(slot.columns[entry])];
            }
            satisfied[clause] += static_cast<int>(factor < rounding);
        }
    }
    for (std::size_t clause = 0; clause < satisfied.size(); ++clause) {
        if (satisfied[clause] < 2) {
            clauses_.push_back(clause);
        }
    }
}

void Contraction::fill(const RuleSet::Group& group, std::size_t index, std::int64_t outcomes) {
    const RuleSet::Slot& all = group.slots[index];
    std::vector<std::int64_t> offsets{0}, columns, starts(static_cast<std::size_t>(outcomes) + 2);
    std::vector<float> values;
    for (const std::size_t clause : clauses_) {
        for (auto entry = all.first[clause]; entry < all.first[clause + 1]; ++entry) {
            columns.push_back(all.columns[entry]);
            values.push_back(all.coefficients[entry]);
            ++starts[static_cast<std::size_t>(all.columns[entry]) + 1];
        }
        offsets.push_back(std::ssize(columns));
    }
    Slot& slot = slots_[index];
    const auto placed = [&](const auto& numbers) { return at::tensor(numbers).to(device_); };
    slot.by_clause = {.offsets = placed(offsets), .columns = placed(columns), .values = placed(values)};

    // The transpose, without the constant, and negated because a broken clause loses its weight.
    starts.pop_back();
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const auto size = static_cast<std::size_t>(starts.back());
    std::vector<std::int64_t> next = starts, clause_of(size), weight_of(size);
    std::vector<float> negated(size);
    for (std::size_t kept = 0, entry = 0; kept < clauses_.size(); ++kept) {
        for (; std::cmp_less(entry, offsets[kept + 1]); ++entry) {
            if (columns[entry] < outcomes) {
                const auto place = static_cast<std::size_t>(next[static_cast<std::size_t>(columns[entry])]++);
                clause_of[place] = static_cast<std::int64_t>(kept);
                weight_of[place] = group.weights[clauses_[kept]];
                negated[place] = -values[entry];
            }
        }
    }
    slot.by_outcome = {.offsets = placed(starts), .columns = placed(clause_of), .values = placed(negated)};
    slot.weight_of_entry = placed(weight_of);
}

std::vector<at::Tensor> Contraction::other_factors(const Matrices& beliefs) const {
    const auto groundings = slots_.front().rows.size(0);
    if (slots_.size() == 1 || clauses_.empty()) {
        return {slots_.size(), at::ones({std::ssize(clauses_), groundings}, device_)};
    }
    std::vector<at::Tensor> factors, products(slots_.size());
    factors.reserve(slots_.size());
    for (const Slot& slot : slots_) {
        const auto read = at::cat(
            {beliefs[slot.family].to(device_).index_select(0, slot.rows).t(), at::ones({1, groundings}, device_)});
        const auto& [offsets, columns, values] = slot.by_clause;
        factors.push_back(multiply(offsets, columns, values, read.contiguous()));
    }
    for (std::size_t index = 1; index < slots_.size(); ++index) {
        products[index] = times(products[index - 1], factors[index - 1]);
    }
    at::Tensor later;
    for (std::size_t index = slots_.size() - 1; index > 0; --index) {
        later = times(later, factors[index]);
        products[index - 1] = times(products[index - 1], later);
    }
    return products;
}

void Contraction::add_messages(const Matrices& beliefs, const at::Tensor& weights, Matrices& messages) const {
    if (clauses_.empty()) {
        return;
    }
    const auto products = other_factors(beliefs);
    for (std::size_t index = 0; index < slots_.size(); ++index) {
        const Slot& slot = slots_[index];
        const auto& [offsets, columns, values] = slot.by_outcome;
        const auto sent = multiply(offsets, columns, values * weights.to(device_).index_select(0, slot.weight_of_entry),
                                   products[index]);
        messages[slot.family] = messages[slot.family].to(device_).index_add(0, slot.rows, sent.t().contiguous()).cpu();
    }
}

} // namespace hunch
