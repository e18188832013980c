#pragma once

#include "engine/model/choice.hpp"

#include <ATen/core/Tensor.h>

namespace hunch {

/// Weighted rules over what networks predict, as sparse matrices.
///
/// A rule is split into the disjoint ways in which it can be broken, its clauses. With independent variables, the
/// probability of each is a product with one factor for each variable, and a factor is linear in that variable's
/// probabilities. So the factors of all clauses that read the same variables come from one matrix product.
struct RuleSet {
    /// One row of variables for each tuple of inputs.
    struct Family {
        /// Without a classifier, its atoms are fair coins.
        Head head;
        /// The columns of a row are the outcomes of one variable, and not a true-or-false variable each.
        bool exclusive = false;
        bool is_concept = false;

        [[nodiscard]] std::int64_t columns() const { return static_cast<std::int64_t>(head.width()); }
    };
    /// One factor of each clause of a group, in compressed rows. The column past the family's last is the constant 1.
    struct Slot {
        std::size_t family = 0;
        std::vector<std::size_t> arguments;
        std::vector<std::size_t> first{0};
        std::vector<std::int64_t> columns;
        std::vector<float> coefficients;
    };
    struct Group {
        std::vector<Slot> slots;
        /// For each clause, the index of its weight and the caller's number for its rule.
        std::vector<std::int64_t> weights, rules;
    };
    /// Each of these labels of a task network is the same atom as the concept in the corresponding column.
    struct Tie {
        std::size_t task = 0, concepts = 0;
        at::Tensor labels, columns;
    };

    std::vector<Family> families;
    std::vector<Group> groups;
    std::vector<Tie> ties;
    /// `learnable` is 1 for each weight that the M-step may change, and `initial` is the centre of its prior.
    at::Tensor weights, learnable, initial;
    /// Where the matrices of the clauses are kept and multiplied.
    at::Device device = at::kCPU;
};

} // namespace hunch
