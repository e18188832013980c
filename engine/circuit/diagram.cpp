#include "engine/circuit/diagram.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <utility>

namespace hunch {

namespace {

constexpr std::size_t initial_table_size = 64;
constexpr std::size_t largest_memo_table = std::size_t{1} << 22U;
constexpr std::uint32_t no_outcome = ~std::uint32_t{0};

constexpr std::uint64_t mix(std::uint64_t hash, std::uint32_t first, std::uint32_t second) {
    hash = (hash ^ ((std::uint64_t{first} << 32U) | second)) * 0x9e3779b97f4a7c15ULL;
    hash = (hash ^ (hash >> 32U)) * 0xd6e8feb86659fd93ULL;
    return hash ^ (hash >> 32U);
}

} // namespace

Diagrams::Diagrams()
    : outcomes_{0}, nodes_(3, {.rank = 0, .first_edge = 0}), unique_(initial_table_size), memos_(initial_table_size) {}

Diagrams::Rank Diagrams::add_rank(std::uint32_t outcomes) {
    outcomes_.push_back(outcomes);
    return static_cast<Rank>(outcomes_.size() - 1);
}

Diagrams::Id Diagrams::literal(Rank rank, std::uint32_t outcome) {
    const Edge edge{.outcome = outcome, .child = top};
    return make_node(rank, {&edge, 1});
}

Diagrams::Memo& Diagrams::memo(Operation operation, Id left, Id right) {
    return memos_[mix(static_cast<std::uint64_t>(operation) << 29U, left, right) & (memos_.size() - 1)];
}

template <Diagrams::Operation operation>
Diagrams::Id Diagrams::lookup(Id& left, Id& right) {
    if constexpr (operation == Operation::subtract) {
        if (left == bottom || right == top || left == right) {
            return bottom;
        }
        if (right == bottom) {
            return left;
        }
    } else {
        if (left > right) {
            std::swap(left, right);
        }
        constexpr Id neutral = operation == Operation::conjoin ? top : bottom;
        if (left == right || left == neutral) {
            return right;
        }
        if (left <= top) {
            return left;
        }
    }
    const Memo& known = memo(operation, left, right);
    return known.left == left && known.right == right && known.operation == operation ? known.result : unknown;
}

void Diagrams::push_frame(Id left, Id right) {
    const Rank highest = std::max(rank(left), rank(right));
    const auto cursor = [&](Id id) {
        return Cursor{
            .id = id, .at = nodes_[id].first_edge, .end = nodes_[id + 1].first_edge, .below = rank(id) < highest};
    };
    frames_.push_back({.left = cursor(left),
                       .right = cursor(right),
                       .rank = highest,
                       .outcome = 0,
                       .first_result = static_cast<std::uint32_t>(results_.size())});
}

std::uint32_t Diagrams::next_outcome(const Cursor& cursor, std::uint32_t from) const {
    if (cursor.below) {
        return from;
    }
    return cursor.at < cursor.end ? edges_[cursor.at].outcome : no_outcome;
}

Diagrams::Id Diagrams::take_child(Cursor& cursor, std::uint32_t outcome) const {
    if (cursor.below) {
        return cursor.id;
    }
    while (cursor.at < cursor.end && edges_[cursor.at].outcome < outcome) {
        ++cursor.at;
    }
    return cursor.at < cursor.end && edges_[cursor.at].outcome == outcome ? edges_[cursor.at++].child : bottom;
}

template <Diagrams::Operation operation>
Diagrams::Id Diagrams::apply(Id left, Id right) {
    if (const Id known = lookup<operation>(left, right); known != unknown) {
        return known;
    }
    frames_.clear();
    results_.clear();
    push_frame(left, right);
    for (;;) {
        Frame& frame = frames_.back();
        std::uint32_t outcome = next_outcome(frame.left, frame.outcome);
        if constexpr (operation == Operation::conjoin) {
            outcome = std::max(outcome, next_outcome(frame.right, frame.outcome));
        } else if constexpr (operation == Operation::disjoin) {
            outcome = std::min(outcome, next_outcome(frame.right, frame.outcome));
        }

        Id result = unknown;
        if (outcome < outcomes_[frame.rank]) {
            frame.outcome = outcome + 1;
            left = take_child(frame.left, outcome);
            right = take_child(frame.right, outcome);
            result = lookup<operation>(left, right);
            if (result == unknown) {
                push_frame(left, right);
                continue;
            }
        } else {
            result = make_node(frame.rank, std::span(results_).subspan(frame.first_result));
            remember({.left = frame.left.id, .right = frame.right.id, .result = result, .operation = operation});
            results_.resize(frame.first_result);
            frames_.pop_back();
            timer_.tick();
            if (frames_.empty()) {
                return result;
            }
        }
        if (result != bottom) {
            results_.push_back({.outcome = frames_.back().outcome - 1, .child = result});
        }
    }
}

template Diagrams::Id Diagrams::apply<Diagrams::Operation::conjoin>(Id, Id);
template Diagrams::Id Diagrams::apply<Diagrams::Operation::disjoin>(Id, Id);
template Diagrams::Id Diagrams::apply<Diagrams::Operation::subtract>(Id, Id);

// Neighbours in the order are combined first, in a balanced tree, so that a long chain costs n log n and not n².
template <Diagrams::Operation operation>
Diagrams::Id Diagrams::fold(std::span<Id> operands) {
    if (operands.empty()) {
        return operation == Operation::conjoin ? top : bottom;
    }
    std::ranges::sort(operands, {}, [&](Id id) { return std::pair(rank(id), id); });
    if (operands.size() <= 8) {
        Id result = operands.front();
        for (const Id operand : operands.subspan(1)) {
            result = apply<operation>(result, operand);
        }
        return result;
    }
    for (std::size_t step = 1; step < operands.size(); step *= 2) {
        for (std::size_t at = 0; at + step < operands.size(); at += 2 * step) {
            operands[at] = apply<operation>(operands[at], operands[at + step]);
        }
    }
    return operands.front();
}

Diagrams::Id Diagrams::conjoin_all(std::span<Id> operands) { return fold<Operation::conjoin>(operands); }

Diagrams::Id Diagrams::disjoin_all(std::span<Id> operands) {
    // A goal that enumerates one variable gives one operand for each outcome: together they are a single node.
    boost::container::small_vector<Edge, 32> merged;
    for (const Id operand : operands) {
        const auto children = edges(operand);
        if (children.empty() || rank(operand) != rank(operands.front()) ||
            (!merged.empty() && merged.back().outcome >= children.front().outcome)) {
            return fold<Operation::disjoin>(operands);
        }
        merged.insert(merged.end(), children.begin(), children.end());
    }
    return merged.empty() ? bottom : make_node(rank(operands.front()), {merged.data(), merged.size()});
}

Diagrams::Id Diagrams::make_node(Rank rank, std::span<const Edge> children) {
    if (children.empty()) {
        return bottom;
    }
    const Id first = children.front().child;
    if (children.size() == outcomes_[rank] &&
        std::ranges::all_of(children, [&](const Edge& edge) { return edge.child == first; })) {
        return first;
    }

    std::uint64_t wide_hash = mix(0, rank, 0);
    for (const Edge& edge : children) {
        wide_hash = mix(wide_hash, edge.outcome, edge.child);
    }
    const auto hash = static_cast<std::uint32_t>(wide_hash);
    const std::size_t mask = unique_.size() - 1;
    std::size_t at = hash & mask;
    for (; unique_[at].id != bottom; at = (at + 1) & mask) {
        const Slot slot = unique_[at];
        if (slot.hash == hash && nodes_[slot.id].rank == rank && std::ranges::equal(edges(slot.id), children)) {
            return slot.id;
        }
    }

    if (edges_.size() + children.size() > edge_limit_) {
        throw Full();
    }
    const auto id = static_cast<Id>(node_count());
    edges_.insert(edges_.end(), children.begin(), children.end());
    nodes_.back().rank = rank;
    nodes_.push_back({.rank = 0, .first_edge = static_cast<std::uint32_t>(edges_.size())});
    unique_[at] = {.hash = hash, .id = id};
    if (2 * nodes_.size() > unique_.size()) {
        grow_unique_table();
    }
    return id;
}

void Diagrams::grow_unique_table() {
    const auto old_slots = std::exchange(unique_, std::vector<Slot>(2 * unique_.size()));
    const std::size_t mask = unique_.size() - 1;
    for (const Slot slot : old_slots) {
        if (slot.id != bottom) {
            std::size_t at = slot.hash & mask;
            while (unique_[at].id != bottom) {
                at = (at + 1) & mask;
            }
            unique_[at] = slot;
        }
    }
}

// The table follows the work and not the number of nodes: results that are forgotten too soon are found again and
// again, without making any.
void Diagrams::remember(const Memo& result) {
    if (++memos_written_ > memos_.size() / 2 && memos_.size() < largest_memo_table) {
        for (const Memo& old : std::exchange(memos_, std::vector<Memo>(2 * memos_.size()))) {
            memo(old.operation, old.left, old.right) = old;
        }
    }
    memo(result.operation, result.left, result.right) = result;
}

} // namespace hunch
