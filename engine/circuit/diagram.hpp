#pragma once

#include "engine/interrupt.hpp"

#include <cstdint>
#include <exception>
#include <span>
#include <vector>

namespace hunch {

/// A store of reduced, ordered, many-valued decision diagrams. Equal functions have equal ids, and a child's id is
/// below its parent's. Edges to `bottom` are left out, so a wide variable costs only the outcomes that matter.
class Diagrams {
public:
    using Id = std::uint32_t;
    /// A variable's place in the order: higher ranks are nearer the root, and the two leaves have rank 0.
    using Rank = std::uint32_t;
    struct Edge {
        std::uint32_t outcome;
        Id child;
        bool operator==(const Edge&) const = default;
    };
    struct Full : std::exception {};

    static constexpr Id bottom = 0;
    static constexpr Id top = 1;

    Diagrams();

    /// Adds a variable above all the others.
    Rank add_rank(std::uint32_t outcomes);
    /// Operations throw Full once they have made this many more edges.
    void allow_edges(std::size_t count) { edge_limit_ = edges_.size() + count; }

    Id literal(Rank rank, std::uint32_t outcome);
    Id conjoin(Id left, Id right) { return apply<Operation::conjoin>(left, right); }
    Id disjoin(Id left, Id right) { return apply<Operation::disjoin>(left, right); }
    Id subtract(Id left, Id right) { return apply<Operation::subtract>(left, right); }
    Id negate(Id id) { return subtract(top, id); }
    /// These two use their operands as scratch space.
    Id conjoin_all(std::span<Id> operands);
    Id disjoin_all(std::span<Id> operands);

    [[nodiscard]] Rank rank(Id id) const { return nodes_[id].rank; }
    [[nodiscard]] std::uint32_t outcomes(Rank rank) const { return outcomes_[rank]; }
    [[nodiscard]] std::span<const Edge> edges(Id id) const {
        return std::span(edges_).subspan(nodes_[id].first_edge, nodes_[id + 1].first_edge - nodes_[id].first_edge);
    }
    [[nodiscard]] std::size_t node_count() const { return nodes_.size() - 1; }
    [[nodiscard]] std::size_t edge_count() const { return edges_.size(); }

private:
    enum class Operation : std::uint8_t { none, conjoin, disjoin, subtract };
    static constexpr Id unknown = ~Id{0};

    struct Node {
        Rank rank;
        std::uint32_t first_edge;
    };
    struct Slot {
        std::uint32_t hash = 0;
        Id id = bottom;
    };
    struct Memo {
        Id left = bottom, right = bottom, result = bottom;
        Operation operation = Operation::none;
    };
    /// Walks an operand's outcomes at some rank. An operand below that rank is its own child for every outcome.
    struct Cursor {
        Id id;
        std::uint32_t at, end;
        bool below;
    };
    struct Frame {
        Cursor left, right;
        Rank rank;
        std::uint32_t outcome, first_result;
    };

    template <Operation operation>
    Id apply(Id left, Id right);
    template <Operation operation>
    Id lookup(Id& left, Id& right);
    template <Operation operation>
    Id fold(std::span<Id> operands);

    void push_frame(Id left, Id right);
    [[nodiscard]] std::uint32_t next_outcome(const Cursor& cursor, std::uint32_t from) const;
    Id take_child(Cursor& cursor, std::uint32_t outcome) const;
    Memo& memo(Operation operation, Id left, Id right);
    Id make_node(Rank rank, std::span<const Edge> children);
    void remember(const Memo& result);
    void grow_unique_table();

    std::vector<std::uint32_t> outcomes_;
    std::vector<Node> nodes_; // ends with a sentinel that closes the last node's edges
    std::vector<Edge> edges_;
    std::vector<Slot> unique_;
    std::vector<Memo> memos_;
    std::size_t memos_written_ = 0;
    // An explicit stack, since a diagram is as deep as it has variables.
    std::vector<Frame> frames_;
    std::vector<Edge> results_;
    std::size_t edge_limit_ = ~std::uint32_t{0};
    InterruptTimer timer_;
};

} // namespace hunch
