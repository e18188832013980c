#pragma once

#include "neural/concepts/rule_set.hpp"

namespace hunch {

/// For each family a matrix with one number for each row and column. It is undefined for a family without rows.
using Matrices = std::vector<at::Tensor>;

/// All groundings of one group of clauses, evaluated together.
class Contraction {
public:
    /// `rows` has for each slot the row that each grounding reads. `possible` is 0 for what is known to be false and
    /// 1 for what is known to be true. A clause that two known variables satisfy in every grounding is left out,
    /// since no change of one variable could break it.
    Contraction(const RuleSet::Group& group, const std::vector<std::vector<std::int64_t>>& rows,
                const Matrices& possible, at::Device device);

    /// Adds what the clauses give to the logit of each outcome, if the other variables follow `beliefs`.
    void add_messages(const Matrices& beliefs, const at::Tensor& weights, Matrices& messages) const;
    /// For each slot, the product of the other slots' factors: a matrix of `clauses()` by groundings, on the device.
    [[nodiscard]] std::vector<at::Tensor> other_factors(const Matrices& beliefs) const;

    [[nodiscard]] const std::vector<std::size_t>& clauses() const { return clauses_; }

private:
    struct Sparse {
        at::Tensor offsets, columns, values;
    };
    struct Slot {
        std::size_t family;
        at::Tensor rows;
        Sparse by_clause, by_outcome;
        at::Tensor weight_of_entry; // of by_outcome
    };

    void choose_clauses(const RuleSet::Group& group, const Matrices& possible);
    void fill(const RuleSet::Group& group, std::size_t index, std::int64_t outcomes);

    at::Device device_;
    std::vector<std::size_t> clauses_;
    std::vector<Slot> slots_;
};

} // namespace hunch
