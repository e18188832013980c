// An automaton that accepts the words near the query walks a trie, and leaves a branch as soon as it is stuck.
//
// Near the root every branch is within a few edits, so a plain walk would visit them all. But a word within k edits
// has at most k/2 in its first half, or fewer than the rest in its second. So one walk of the forward trie and one of
// the backward trie, each strict until the middle of the query, find all (Mihov and Schulz's forward-backward method).

#include "engine/lexicon/distance.hpp"

#include "engine/interrupt.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace hunch {

namespace {

template <class T>
using Short = boost::container::small_vector<T, 128>;

struct Query {
    Short<Letter> letters;
    std::size_t alphabet_size;
    std::uint32_t limit;
    /// Until so many letters of the query are used up, only `early_limit` edits are allowed.
    std::size_t middle = 0;
    std::uint32_t early_limit = 0;
};

/// For short queries and few edits. Bit j of a state's word e: the first j letters are matched within e edits.
template <std::size_t limit>
class FewEdits {
public:
    using State = std::array<std::uint64_t, limit + 1>;
    static constexpr std::size_t longest_query = 62;

    explicit FewEdits(const Query& query) : matches_(query.alphabet_size + 1), end_(1ULL << query.letters.size()) {
        for (std::size_t at = 0; at < query.letters.size(); ++at) {
            matches_[query.letters[at]] |= 2ULL << at;
        }
        for (std::size_t edits = 0; edits <= limit; ++edits) {
            allowed_[edits] = ((2 * end_) - 1) & (edits > query.early_limit ? ~0ULL << query.middle : ~0ULL);
        }
    }

    [[nodiscard]] State start() const {
        State state{1};
        for (std::size_t edits = 1; edits <= limit; ++edits) {
            state[edits] = state[edits - 1] | ((state[edits - 1] << 1U) & allowed_[edits]);
        }
        return state;
    }
    bool step(State& state, Letter letter) const {
        const std::uint64_t match = matches_[letter];
        std::uint64_t before = std::exchange(state[0], (state[0] << 1U) & match);
        for (std::size_t edits = 1; edits <= limit; ++edits) {
            const std::uint64_t edited = (before | ((before | state[edits - 1]) << 1U)) & allowed_[edits];
            before = std::exchange(state[edits], ((state[edits] << 1U) & match) | edited | state[edits - 1]);
        }
        return state[limit] != 0;
    }
    [[nodiscard]] std::uint32_t distance(const State& state) const {
        return static_cast<std::uint32_t>(std::ranges::count_if(state, [&](auto bits) { return (bits & end_) == 0; }));
    }

private:
    Short<std::uint64_t> matches_;
    State allowed_{};
    std::uint64_t end_;
};

/// For any query and limit. A state is a row of the table of edit distances.
struct AnyEdits {
    using State = std::vector<std::uint32_t>;

    [[nodiscard]] State start() const {
        State row(query->letters.size() + 1);
        std::iota(row.begin(), row.end(), 0);
        return row;
    }
    bool step(State& row, Letter letter) const {
        std::uint32_t diagonal = row[0]++;
        std::uint32_t least = row[0];
        for (std::size_t at = 1; at < row.size(); ++at) {
            const std::uint32_t replaced = diagonal + (query->letters[at - 1] == letter ? 0 : 1);
            diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
            least = std::min(least, row[at]);
        }
        return least <= query->limit;
    }
    [[nodiscard]] static std::uint32_t distance(const State& row) { return row.back(); }

    const Query* query;
};

struct Replacements {
    struct State {
        std::uint32_t used, edits;
    };

    [[nodiscard]] static State start() { return {.used = 0, .edits = 0}; }
    bool step(State& state, Letter letter) const {
        if (state.used == query->letters.size()) {
            return false;
        }
        state.edits += query->letters[state.used++] == letter ? 0 : 1;
        return state.edits <= (state.used < query->middle ? query->early_limit : query->limit);
    }
    [[nodiscard]] std::uint32_t distance(const State& state) const {
        return state.used == query->letters.size() ? state.edits : query->limit + 1;
    }

    const Query* query;
};

template <class Automaton>
void walk(const Lexicon& lexicon, const Trie& trie, const Automaton& automaton, std::uint32_t limit,
          std::vector<Neighbour>& found) {
    struct Visit {
        const Trie::Node* node;
        std::uint32_t depth;
        Automaton::State state;
    };
    Short<Visit> pending{{.node = &trie.root(), .depth = 0, .state = automaton.start()}};
    InterruptTimer timer;
    while (!pending.empty()) {
        timer.tick();
        auto [node, depth, state] = std::move(pending.back());
        pending.pop_back();
        while (depth < node->depth && automaton.step(state, trie.letter(lexicon.letters(node->entry), depth))) {
            ++depth;
        }
        if (depth < node->depth) {
            continue;
        }
        if (const auto distance = automaton.distance(state);
            distance <= limit && lexicon.letters(node->entry).size() == depth) {
            found.push_back({.distance = distance, .entry = node->entry});
        }
        for (const Trie::Node& child : trie.children(*node)) {
            if (auto next = state; automaton.step(next, child.letter)) {
                // A large index is mostly out of the cache, and so the siblings' loads overlap.
                __builtin_prefetch(trie.children(child).data());
                if (child.depth > depth + 1) {
                    __builtin_prefetch(lexicon.letters(child.entry).data());
                }
                pending.push_back({.node = &child, .depth = depth + 1, .state = std::move(next)});
            }
        }
    }
}

template <class Make>
void walk_both_ways(const Lexicon& lexicon, Query& query, const Make& automaton, std::vector<Neighbour>& found) {
    const std::size_t length = query.letters.size();
    // With an even limit the forward walk is allowed one edit more, so it gets the longer part.
    query.middle = std::min(length, 1 + (length * (query.limit % 2 == 0 ? 6 : 5) / 10));
    query.early_limit = query.limit / 2;
    walk(lexicon, lexicon.forward(), automaton(query), query.limit, found);
    if (query.limit > 0) {
        std::ranges::reverse(query.letters);
        query.middle = length + 1 - query.middle;
        query.early_limit = (query.limit - 1) / 2;
        walk(lexicon, lexicon.backward(), automaton(query), query.limit, found);
    }
}

template <std::size_t limit>
void walk_edits(const Lexicon& lexicon, Query& query, std::vector<Neighbour>& found) {
    if constexpr (limit > 5) {
        walk(lexicon, lexicon.forward(), AnyEdits{&query}, query.limit, found);
    } else if (query.limit == limit && query.letters.size() <= FewEdits<limit>::longest_query) {
        walk_both_ways(lexicon, query, [](const Query& part) { return FewEdits<limit>(part); }, found);
    } else {
        walk_edits<limit + 1>(lexicon, query, found);
    }
}

} // namespace

std::vector<Neighbour> neighbours(const Lexicon& lexicon, std::span<const Symbol> seen, Metric metric,
                                  std::size_t limit) {
    Query query{.letters = {},
                .alphabet_size = lexicon.alphabet().size(),
                .limit = static_cast<std::uint32_t>(std::min(limit, std::max(seen.size(), lexicon.longest())))};
    for (const Symbol symbol : seen) {
        query.letters.push_back(lexicon.letter_of(symbol));
    }
    std::vector<Neighbour> found;
    if (metric == Metric::hamming) {
        walk_both_ways(lexicon, query, [](const Query& part) { return Replacements{&part}; }, found);
    } else {
        walk_edits<0>(lexicon, query, found);
    }
    // One of the two walks may have reached an entry by a longer way.
    std::ranges::sort(found, {}, [](const Neighbour& each) { return std::pair(each.entry, each.distance); });
    found.erase(std::ranges::unique(found, {}, &Neighbour::entry).begin(), found.end());
    std::ranges::sort(found);
    return found;
}

std::vector<Edit> edits(std::span<const Symbol> from, std::span<const Symbol> to) {
    const Query query{.letters = {to.begin(), to.end()}, .alphabet_size = 0, .limit = 0};
    const AnyEdits automaton{&query};
    std::vector<AnyEdits::State> table{automaton.start()};
    for (const Symbol symbol : from) {
        check_interrupt();
        table.push_back(table.back());
        automaton.step(table.back(), symbol);
    }
    std::vector<Edit> result;
    for (std::size_t row = from.size(), column = to.size(); row + column > 0;) {
        const bool differ = row == 0 || column == 0 || from[row - 1] != to[column - 1];
        if (row > 0 && column > 0 && table[row][column] == table[row - 1][column - 1] + (differ ? 1 : 0)) {
            --row;
            --column;
            if (differ) {
                result.push_back({.position = row, .from = from[row], .to = to[column]});
            }
        } else if (row > 0 && table[row][column] == table[row - 1][column] + 1) {
            --row;
            result.push_back({.position = row, .from = from[row], .to = std::nullopt});
        } else {
            result.push_back({.position = row, .from = std::nullopt, .to = to[--column]});
        }
    }
    std::ranges::reverse(result);
    return result;
}

} // namespace hunch
