#pragma once

#include <boost/container/static_vector.hpp>

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace hunch::markov {

/// Twice an atom's number, plus one if negated.
using Literal = std::uint32_t;
/// The truth value of each atom.
using World = std::vector<std::uint8_t>;
/// Told now and then what a long computation is doing, and what share of that is done.
using Progress = std::function<void(std::string_view stage, double share)>;

constexpr Literal truth = ~Literal{1};
constexpr Literal falsity = ~Literal{0};
constexpr double hard = std::numeric_limits<double>::infinity();

constexpr Literal positive(std::uint32_t atom) { return 2 * atom; }
constexpr Literal opposite(Literal literal) { return literal ^ 1U; }
constexpr bool is_negative(Literal literal) { return (literal & 1U) != 0; }
constexpr bool is_decided(Literal literal) { return literal >= truth; }
constexpr std::uint32_t atom_of(Literal literal) { return literal / 2; }
constexpr double sign_of(Literal literal) { return is_negative(literal) ? -1 : 1; }
inline bool holds(Literal literal, const World& world) {
    return (world[atom_of(literal)] != 0) != is_negative(literal);
}

/// A run of soft clauses over lone atoms, which is one row of a tensor contraction. The Nth has the shared literals,
/// and of each line the literal N atoms on.
struct Bundle {
    boost::container::static_vector<Literal, 3> shared;
    boost::container::static_vector<Literal, 2> lines;
    std::uint32_t length = 0;
    double weight = 0;
};

/// Weighted ground clauses. A world's log weight is the bias of its true atoms, less the weight of its false clauses.
///
/// A variable is one free atom, or several of which exactly one is true. Its Nth value makes its Nth atom true, and a
/// lone atom has a second value that makes it false. No clause mentions a variable twice, so given all the other
/// variables the log weight is linear in a variable's atoms.
struct Network {
    std::vector<std::uint32_t> first_atom{0}; // by variable
    std::vector<std::uint32_t> variable_of;   // by atom
    std::vector<double> bias;                 // by atom
    std::vector<std::uint32_t> first_literal{0};
    std::vector<Literal> literals;
    std::vector<double> weights; // by clause
    /// More clauses. Only mean-field reads these, so unbundle a network for any other use.
    std::vector<Bundle> bundles;

    [[nodiscard]] std::uint32_t variable_count() const { return static_cast<std::uint32_t>(first_atom.size() - 1); }
    [[nodiscard]] std::uint32_t atom_count() const { return first_atom.back(); }
    [[nodiscard]] std::uint32_t clause_count() const { return static_cast<std::uint32_t>(weights.size()); }
    [[nodiscard]] std::uint32_t width(std::uint32_t variable) const {
        return first_atom[variable + 1] - first_atom[variable];
    }
    [[nodiscard]] std::uint32_t values(std::uint32_t variable) const { return std::max(width(variable), 2U); }
    [[nodiscard]] std::span<const Literal> clause(std::uint32_t index) const {
        return std::span(literals).subspan(first_literal[index], first_literal[index + 1] - first_literal[index]);
    }
    /// The literal of the variable's Nth atom that is false under a value.
    [[nodiscard]] Literal falsified(std::uint32_t variable, std::uint32_t index, std::uint32_t value) const {
        return positive(first_atom[variable] + index) + (index == value ? 1 : 0);
    }
    [[nodiscard]] std::uint32_t value_in(const World& world, std::uint32_t variable) const;
    [[nodiscard]] bool has_hard_clauses() const;
    [[nodiscard]] std::size_t bundled_count() const;

    /// Returns its first atom.
    std::uint32_t add_variable(std::uint32_t atoms);
    /// A soft unit clause becomes a bias.
    void add_clause(std::span<const Literal> clause, double weight);
    void append_clause(std::span<const Literal> clause, double weight);
    void unbundle();

    using Emit = std::function<void(std::span<const Literal>)>;
    /// Restates a disjunction as clauses that mention no variable twice. One of them is false exactly where it is.
    /// Uses the disjunction as scratch space.
    void normalise(std::vector<Literal>& disjunction, const Emit& emit) const;
};

/// The clauses that hold each literal.
class Occurrences {
public:
    explicit Occurrences(const Network& network);

    [[nodiscard]] std::span<const std::uint32_t> of(Literal literal) const {
        return std::span(clauses_).subspan(first_[literal], first_[literal + 1] - first_[literal]);
    }
    /// Those of all the literals of one variable.
    [[nodiscard]] std::span<const std::uint32_t> around(const Network& network, std::uint32_t variable) const {
        const std::uint32_t begin = first_[positive(network.first_atom[variable])];
        return std::span(clauses_).subspan(begin, first_[positive(network.first_atom[variable + 1])] - begin);
    }

private:
    std::vector<std::uint32_t> first_, clauses_;
};

/// Turns log weights into probabilities, and returns the logarithm of their total.
double softmax(std::span<double> scores);

} // namespace hunch::markov
