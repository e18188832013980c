#include "engine/markov/relation.hpp"

#include "engine/error.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace hunch::markov {

void Domain::add(Constant constant) {
    if (constant >= positions_.size()) {
        positions_.resize(constant + 1, absent);
    }
    if (positions_[constant] == absent) {
        positions_[constant] = static_cast<std::uint32_t>(members_.size());
        members_.push_back(constant);
    }
}

template <class Columns, class ConstantAt>
Relation::Key Relation::key(const Columns& columns, const ConstantAt& constant_at) const {
    Key result = 0;
    for (const std::size_t column : columns) {
        const std::uint32_t position = columns_[column]->position(constant_at(column));
        if (position == Domain::absent) {
            return no_key;
        }
        result = (result * columns_[column]->size()) + position;
    }
    return result;
}

Relation::Relation(std::size_t arity, std::span<const Constant> tuples, std::span<const Literal> literals)
    : listed_(true), strides_(arity) {
    double volume = 1;
    for (std::size_t column = 0; column < arity; ++column) {
        auto domain = std::make_shared<Domain>();
        for (std::size_t at = column; at < tuples.size(); at += arity) {
            domain->add(tuples[at]);
        }
        volume *= static_cast<double>(domain->size());
        columns_.push_back(std::move(domain));
    }
    if (volume > 1e38) {
        fail("a relation with {} arguments has too many combinations of values to be used in a rule", arity);
    }
    if (volume <= 1e5 + (16.0 * static_cast<double>(literals.size()))) {
        cells_.assign(static_cast<std::size_t>(volume), falsity);
        for (std::size_t column = arity, stride = 1; column-- > 0; stride *= columns_[column]->size()) {
            strides_[column] = stride;
        }
    } else {
        by_key_.reserve(literals.size());
    }
    for (std::size_t row = 0; row < literals.size(); ++row) {
        const auto tuple = tuples.subspan(row * arity, arity);
        const Key place = key(std::views::iota(std::size_t{0}, arity), [&](auto column) { return tuple[column]; });
        Literal& cell = cells_.empty() ? by_key_.try_emplace(place, falsity).first->second
                                       : cells_[static_cast<std::size_t>(place)];
        if (cell == falsity && literals[row] != falsity) {
            cell = literals[row];
            open_ = open_ || cell != truth;
            literals_.push_back(cell);
            tuples_.insert(tuples_.end(), tuple.begin(), tuple.end());
        }
    }
}

Relation::Relation(Domains columns, std::vector<std::size_t> strides, std::vector<Literal> cells)
    : listed_(false), open_(!std::ranges::all_of(cells, is_decided)), columns_(std::move(columns)),
      strides_(std::move(strides)), cells_(std::move(cells)) {}

Literal Relation::listed_at(Slots slots, Binding binding) const {
    const auto found = by_key_.find(
        key(std::views::iota(std::size_t{0}, slots.size()), [&](auto column) { return binding[slots[column]]; }));
    return found == by_key_.end() ? falsity : found->second;
}

const Relation::Index& Relation::index(const std::vector<std::uint32_t>& columns) const {
    const auto [entry, is_new] = indices_.try_emplace(columns);
    Index& index = entry->second;
    if (!is_new) {
        return index;
    }
    index.columns = columns;
    std::vector<std::uint32_t> group_of(row_count());
    for (std::size_t row = 0; row < row_count(); ++row) {
        const Key place = key(columns, [&](auto column) { return constant(row, column); });
        group_of[row] = index.groups.try_emplace(place, index.groups.size()).first->second;
    }
    index.first.resize(index.groups.size() + 2);
    for (const std::uint32_t group : group_of) {
        ++index.first[group + 2];
    }
    std::partial_sum(index.first.begin(), index.first.end(), index.first.begin());
    index.rows.resize(row_count());
    for (std::uint32_t row = 0; row < row_count(); ++row) {
        index.rows[index.first[group_of[row] + 1]++] = row;
    }
    return index;
}

std::span<const std::uint32_t> Relation::rows(const Index& index, Slots slots, Binding binding) const {
    const auto found = index.groups.find(key(index.columns, [&](auto column) { return binding[slots[column]]; }));
    if (found == index.groups.end()) {
        return {};
    }
    const std::uint32_t begin = index.first[found->second];
    return std::span(index.rows).subspan(begin, index.first[found->second + 1] - begin);
}

} // namespace hunch::markov
