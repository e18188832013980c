#include "engine/lexicon/lexicon.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace hunch {

namespace {
constexpr std::size_t most_symbols = 2'000'000'000; // offsets and node numbers have 32 bits

/// All entries in the order of their letters as `spelling` gives them, and then of their numbers. The first letters are
/// packed beside each entry, as looking them up would miss the cache in every comparison.
template <class Spelling>
std::vector<Entry> sorted_entries(std::size_t count, std::size_t alphabet_size, const Spelling& spelling) {
    const auto bits = static_cast<std::size_t>(std::bit_width(alphabet_size + 1));
    std::vector<std::pair<std::uint64_t, Entry>> keyed(count);
    for (Entry entry = 0; entry < count; ++entry) {
        keyed[entry].second = entry;
        std::size_t shift = 64;
        for (const Letter letter : spelling(entry) | std::views::take(64 / bits)) {
            keyed[entry].first |= (letter + std::uint64_t{1}) << (shift -= bits);
        }
    }
    InterruptTimer timer;
    std::ranges::stable_sort(keyed, [&](const auto& left, const auto& right) {
        timer.tick();
        return left.first != right.first
                   ? left.first < right.first
                   : std::ranges::lexicographical_compare(spelling(left.second), spelling(right.second));
    });
    const auto entries = keyed | std::views::values;
    return {entries.begin(), entries.end()};
}

} // namespace

void WordList::add(std::span<const Symbol> word) {
    if (symbols_.size() + word.size() + size() > most_symbols) {
        fail("a ground knowledge base is past the limit of {} symbols", most_symbols);
    }
    symbols_.insert(symbols_.end(), word.begin(), word.end());
    starts_.push_back(static_cast<std::uint32_t>(symbols_.size()));
}

Trie::Trie(const WordList& words, std::span<const Entry> sorted, Direction direction) : direction_(direction) {
    std::vector<std::span<const Entry>> below{sorted};
    nodes_.push_back({.letter = 0, .depth = 0, .first_child = 0, .entry = sorted.front()});
    InterruptTimer timer;
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
        timer.tick();
        const std::uint32_t depth = nodes_[at].depth;
        nodes_[at].first_child = static_cast<std::uint32_t>(nodes_.size());
        auto rest = below[at].subspan(words[nodes_[at].entry].size() == depth ? 1 : 0);
        while (!rest.empty()) {
            const auto first = words[rest.front()];
            const Letter next = letter(first, depth);
            const auto end =
                std::ranges::partition_point(rest, [&](Entry entry) { return letter(words[entry], depth) == next; });
            const auto last = words[*std::prev(end)];
            std::uint32_t shared = depth + 1;
            while (shared < first.size() && letter(first, shared) == letter(last, shared)) {
                ++shared;
            }
            nodes_.push_back({.letter = next, .depth = shared, .first_child = 0, .entry = rest.front()});
            below.emplace_back(rest.begin(), end);
            rest = {end, rest.end()};
        }
    }
    nodes_.push_back({.letter = 0, .depth = 0, .first_child = static_cast<std::uint32_t>(nodes_.size()), .entry = 0});
    nodes_.shrink_to_fit();
}

Lexicon::Lexicon(WordList words) : words_(std::move(words)) {
    InterruptTimer timer;
    for (Symbol& symbol : words_.symbols_) {
        timer.tick();
        const auto [known, is_new] = letters_.try_emplace(symbol, static_cast<Letter>(alphabet_.size()));
        if (is_new) {
            alphabet_.push_back(symbol);
        }
        symbol = known->second;
    }
    forward_ = Trie(words_, drop_duplicates(), Trie::Direction::forward);
    const auto reversed = [&](Entry entry) { return words_[entry] | std::views::reverse; };
    backward_ = Trie(words_, sorted_entries(size(), alphabet_.size(), reversed), Trie::Direction::backward);

    lengths_.resize(forward_.size());
    for (std::size_t at = forward_.size(); at-- > 0;) {
        const Trie::Node& node = (&forward_.root())[at];
        lengths_[at] = length_bit(words_[node.entry].size());
        for (const Trie::Node& child : forward_.children(node)) {
            lengths_[at] |= lengths_[forward_.index_of(child)];
        }
    }
}

std::vector<Entry> Lexicon::drop_duplicates() {
    const auto spelling = [&](Entry entry) { return words_[entry]; };
    auto sorted = sorted_entries(size(), alphabet_.size(), spelling);
    sorted.erase(std::ranges::unique(sorted, std::ranges::equal, spelling).begin(), sorted.end());

    std::vector<bool> is_kept(size());
    for (const Entry entry : sorted) {
        is_kept[entry] = true;
    }
    WordList kept;
    std::vector<Entry> renumbered(size());
    for (Entry entry = 0; entry < size(); ++entry) {
        if (is_kept[entry]) {
            renumbered[entry] = static_cast<Entry>(kept.size());
            kept.add(words_[entry]);
            longest_ = std::max(longest_, words_[entry].size());
        }
    }
    words_ = std::move(kept);
    words_.symbols_.shrink_to_fit();
    words_.starts_.shrink_to_fit();
    std::ranges::transform(sorted, sorted.begin(), [&](Entry entry) { return renumbered[entry]; });
    return sorted;
}

Word Lexicon::word(Entry entry) const {
    Word result(words_[entry].size());
    std::ranges::transform(words_[entry], result.begin(), [&](Letter letter) { return alphabet_[letter]; });
    return result;
}

std::optional<Entry> Lexicon::find(std::span<const Symbol> word) const {
    const Trie::Node* node = &forward_.root();
    while (node->depth < word.size()) {
        const auto children = forward_.children(*node);
        const auto child = std::ranges::lower_bound(children, letter_of(word[node->depth]), {}, &Trie::Node::letter);
        if (child == children.end()) {
            return std::nullopt;
        }
        node = &*child;
    }
    const auto symbol_of = [&](Letter letter) { return alphabet_[letter]; };
    return std::ranges::equal(words_[node->entry], word, {}, symbol_of) ? std::optional(node->entry) : std::nullopt;
}

std::size_t Lexicon::bytes() const {
    const std::size_t numbers =
        words_.symbols_.capacity() + words_.starts_.capacity() + alphabet_.capacity() + (2 * letters_.bucket_count());
    return (numbers * sizeof(Symbol)) + (lengths_.capacity() * sizeof(Lengths)) + forward_.bytes() + backward_.bytes();
}

} // namespace hunch
