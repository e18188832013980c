#pragma once

#include "engine/markov/network.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <map>
#include <memory>

namespace hunch::markov {

/// Constants are numbered from 0, without large gaps.
using Constant = std::uint32_t;

class Domain {
public:
    static constexpr std::uint32_t absent = ~std::uint32_t{0};

    void add(Constant constant);
    [[nodiscard]] std::uint32_t position(Constant constant) const {
        return constant < positions_.size() ? positions_[constant] : absent;
    }
    [[nodiscard]] std::span<const Constant> members() const { return members_; }
    [[nodiscard]] std::size_t size() const { return members_.size(); }

private:
    std::vector<Constant> members_;
    std::vector<std::uint32_t> positions_;
};

using Domains = std::vector<std::shared_ptr<const Domain>>;

/// The literal that each tuple of constants stands for. A tuple is given as slots in a binding.
class Relation {
public:
    using Slots = std::span<const std::uint32_t>;
    using Binding = std::span<const Constant>;

    /// Only these tuples can be true. `tuples` has `arity` constants for each of the literals.
    Relation(std::size_t arity, std::span<const Constant> tuples, std::span<const Literal> literals);
    /// Every tuple of the columns' members has a cell, at its positions times the strides.
    Relation(Domains columns, std::vector<std::size_t> strides, std::vector<Literal> cells);

    [[nodiscard]] Literal at(Slots slots, Binding binding) const {
        if (cells_.empty()) {
            return listed_at(slots, binding);
        }
        std::size_t cell = 0;
        for (std::size_t column = 0; column < slots.size(); ++column) {
            const std::uint32_t position = columns_[column]->position(binding[slots[column]]);
            if (position == Domain::absent) {
                return falsity;
            }
            cell += position * strides_[column];
        }
        return cells_[cell];
    }

    [[nodiscard]] bool is_listed() const { return listed_; }
    /// Whether any tuple's truth is uncertain.
    [[nodiscard]] bool is_open() const { return open_; }
    [[nodiscard]] const Domains& columns() const { return columns_; }
    [[nodiscard]] std::size_t row_count() const { return listed_ ? literals_.size() : cells_.size(); }
    [[nodiscard]] Literal literal(std::size_t row) const { return listed_ ? literals_[row] : cells_[row]; }
    [[nodiscard]] Constant constant(std::size_t row, std::size_t column) const {
        return listed_ ? tuples_[(row * columns_.size()) + column]
                       : columns_[column]->members()[row / strides_[column] % columns_[column]->size()];
    }

    using Key = __uint128_t;
    /// The rows of a listed relation, grouped by some of its columns.
    struct Index {
        std::vector<std::uint32_t> columns, first, rows;
        boost::unordered_flat_map<Key, std::uint32_t> groups;
    };
    [[nodiscard]] const Index& index(const std::vector<std::uint32_t>& columns) const;
    [[nodiscard]] std::span<const std::uint32_t> rows(const Index& index, Slots slots, Binding binding) const;

private:
    static constexpr Key no_key = ~Key{0};

    template <class Columns, class ConstantAt>
    Key key(const Columns& columns, const ConstantAt& constant_at) const;
    [[nodiscard]] Literal listed_at(Slots slots, Binding binding) const;

    bool listed_, open_ = false;
    Domains columns_;
    std::vector<std::size_t> strides_;
    std::vector<Literal> cells_; // also of a listed relation, if they take little room
    std::vector<Constant> tuples_;
    std::vector<Literal> literals_;
    boost::unordered_flat_map<Key, Literal> by_key_;
    mutable std::map<std::vector<std::uint32_t>, Index> indices_;
};

} // namespace hunch::markov
