#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace hunch {

/// A character is its code point. Any other symbol has a number past those.
using Symbol = std::uint32_t;
using Word = std::vector<Symbol>;
/// A symbol's number within one lexicon, so that searches can keep tables by letter.
using Letter = std::uint32_t;
using Entry = std::uint32_t;

/// Words laid end to end.
class WordList {
public:
    void add(std::span<const Symbol> word);
    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
    [[nodiscard]] std::span<const Symbol> operator[](std::size_t index) const {
        return std::span(symbols_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
    }

private:
    friend class Lexicon;
    std::vector<Symbol> symbols_;
    std::vector<std::uint32_t> starts_{0};
};

/// A trie in which a chain of single children is one node. The chain's letters are read from an entry below it, so
/// there are fewer than two nodes for each entry, however long the entries are.
class Trie {
public:
    struct Node {
        Letter letter; // the first of the chain
        std::uint32_t depth, first_child;
        Entry entry; // the shortest way on, so if any entry ends here it is this one
    };
    enum class Direction : std::uint8_t { forward, backward };

    Trie() = default;
    /// `sorted` lists distinct entries, in the order of their letters as read in that direction.
    Trie(const WordList& words, std::span<const Entry> sorted, Direction direction);

    [[nodiscard]] const Node& root() const { return nodes_.front(); }
    [[nodiscard]] std::span<const Node> children(const Node& node) const {
        return {nodes_.data() + node.first_child, nodes_.data() + (&node + 1)->first_child};
    }
    [[nodiscard]] Letter letter(std::span<const Letter> word, std::size_t depth) const {
        return word[direction_ == Direction::forward ? depth : word.size() - 1 - depth];
    }
    [[nodiscard]] std::size_t size() const { return nodes_.size() - 1; }
    [[nodiscard]] std::size_t index_of(const Node& node) const {
        return static_cast<std::size_t>(&node - nodes_.data());
    }
    [[nodiscard]] std::size_t bytes() const { return nodes_.capacity() * sizeof(Node); }

private:
    std::vector<Node> nodes_; // breadth first, and one more to end the last node's children
    Direction direction_ = Direction::forward;
};

/// A ground knowledge base: distinct words, numbered in the order in which they first came. It never changes.
class Lexicon {
public:
    /// `words` must not be empty.
    explicit Lexicon(WordList words);

    [[nodiscard]] std::size_t size() const { return words_.size(); }
    [[nodiscard]] std::size_t longest() const { return longest_; }
    [[nodiscard]] Word word(Entry entry) const;
    [[nodiscard]] std::optional<Entry> find(std::span<const Symbol> word) const;
    [[nodiscard]] std::size_t bytes() const;

    /// By letter.
    [[nodiscard]] const Word& alphabet() const { return alphabet_; }
    /// All symbols that no entry has share the letter `alphabet().size()`.
    [[nodiscard]] Letter letter_of(Symbol symbol) const {
        const auto found = letters_.find(symbol);
        return found == letters_.end() ? static_cast<Letter>(alphabet_.size()) : found->second;
    }
    [[nodiscard]] std::span<const Letter> letters(Entry entry) const { return words_[entry]; }
    [[nodiscard]] const Trie& forward() const { return forward_; }
    [[nodiscard]] const Trie& backward() const { return backward_; }
    /// False only if no entry below this node of the forward trie is that long.
    [[nodiscard]] bool may_reach(const Trie::Node& node, std::size_t length) const {
        return (lengths_[forward_.index_of(node)] & length_bit(length)) != 0;
    }

private:
    using Lengths = std::uint16_t;
    static Lengths length_bit(std::size_t length) { return static_cast<Lengths>(1U << (length % 16)); }

    /// Returns the remaining entries in sorted order.
    std::vector<Entry> drop_duplicates();

    WordList words_; // as letters
    Word alphabet_;
    boost::unordered_flat_map<Symbol, Letter> letters_;
    Trie forward_, backward_;
    std::vector<Lengths> lengths_; // by node
    std::size_t longest_ = 0;
};

} // namespace hunch
