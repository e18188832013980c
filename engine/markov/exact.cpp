// The variables are decided one by one. A node is the set of clauses that have been begun and are not yet satisfied,
// and an edge pays for the clauses that it leaves false for good.

#include "engine/markov/exact.hpp"

#include "engine/circuit/marginals.hpp"
#include "engine/circuit/semiring.hpp"
#include "engine/interrupt.hpp"

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <queue>
#include <ranges>

namespace hunch::markov {

namespace {

using State = boost::container::small_vector<std::uint64_t, 2>;

/// Grows one region, each time by the neighbour that ends the most clauses and begins the fewest.
std::vector<std::uint32_t> narrow_order(const Network& network, const Occurrences& occurrences) {
    const std::uint32_t count = network.variable_count();
    std::vector<std::int64_t> gain(count);
    for (std::uint32_t variable = 0; variable < count; ++variable) {
        gain[variable] = -std::ssize(occurrences.around(network, variable));
    }
    std::vector<std::uint32_t> decided(network.clause_count()), order;
    std::vector<bool> placed(count);
    std::priority_queue<std::tuple<std::int64_t, std::size_t, std::uint32_t>> queue;
    for (InterruptTimer timer; order.size() < count; timer.tick()) {
        if (queue.empty()) {
            queue.emplace(0, 0, std::ranges::max_element(gain) - gain.begin());
        }
        const std::uint32_t variable = std::get<2>(queue.top());
        queue.pop();
        if (placed[variable]) {
            continue;
        }
        placed[variable] = true;
        gain[variable] = std::numeric_limits<std::int64_t>::min();
        order.push_back(variable);
        for (const std::uint32_t index : occurrences.around(network, variable)) {
            const auto clause = network.clause(index);
            const std::uint32_t done = ++decided[index];
            const int change = (done == 1 ? 1 : 0) + (done + 1 == clause.size() ? 1 : 0);
            for (const Literal literal : clause.first(change == 0 ? 0 : clause.size())) {
                if (const std::uint32_t other = network.variable_of[atom_of(literal)]; !placed[other]) {
                    queue.emplace(gain[other] += change, order.size(), other);
                }
            }
        }
    }
    return order;
}

/// What one value of a variable does to a state.
struct Move {
    double log_weight = 0;
    State cleared, begun;
    std::vector<std::pair<std::uint32_t, double>> ended; // bit, weight
};

void set_bit(State& state, std::uint32_t bit) { state[bit / 64] |= std::uint64_t{1} << (bit % 64); }
bool has_bit(const State& state, std::uint32_t bit) { return ((state[bit / 64] >> (bit % 64)) & 1U) != 0; }

/// Lends each clause a bit of the state, from its first variable to its last.
class Frontier {
public:
    Frontier(const Network& network, const Occurrences& occurrences)
        : network_(network), occurrences_(occurrences), decided_(network.clause_count()),
          bits_(network.clause_count()) {}

    [[nodiscard]] std::size_t words() const { return (bit_count_ + 63) / 64; }

    std::vector<Move> pass(std::uint32_t variable) {
        const auto clauses = occurrences_.around(network_, variable);
        for (const std::uint32_t clause : clauses) {
            if (decided_[clause]++ == 0) {
                if (free_.empty()) {
                    free_.push_back(bit_count_++);
                }
                bits_[clause] = free_.back();
                free_.pop_back();
            }
        }
        std::vector<Move> moves;
        moves.reserve(network_.values(variable));
        for (std::uint32_t value = 0; value < network_.values(variable); ++value) {
            moves.push_back(move(variable, value));
        }
        for (const std::uint32_t clause : clauses) {
            if (is_ended(clause)) {
                free_.push_back(bits_[clause]);
            }
        }
        return moves;
    }

private:
    [[nodiscard]] bool is_ended(std::uint32_t clause) const {
        return decided_[clause] == network_.clause(clause).size();
    }

    [[nodiscard]] Move move(std::uint32_t variable, std::uint32_t value) const {
        Move result{.cleared = State(words()), .begun = State(words()), .ended = {}};
        if (value < network_.width(variable)) {
            result.log_weight = network_.bias[network_.first_atom[variable] + value];
        }
        for (std::uint32_t index = 0; index < network_.width(variable); ++index) {
            const Literal lost = network_.falsified(variable, index, value);
            for (const std::uint32_t clause : occurrences_.of(opposite(lost))) {
                set_bit(result.cleared, bits_[clause]);
            }
            for (const std::uint32_t clause : occurrences_.of(lost)) {
                if (decided_[clause] == 1 && is_ended(clause)) {
                    result.log_weight -= network_.weights[clause];
                } else if (decided_[clause] == 1) {
                    set_bit(result.begun, bits_[clause]);
                } else if (is_ended(clause)) {
                    set_bit(result.cleared, bits_[clause]);
                    result.ended.emplace_back(bits_[clause], network_.weights[clause]);
                }
            }
        }
        return result;
    }

    const Network& network_;
    const Occurrences& occurrences_;
    std::vector<std::uint32_t> decided_, bits_, free_;
    std::uint32_t bit_count_ = 0;
};

/// Returns the edge's log weight.
double apply(const Move& move, State& state) {
    double log_weight = move.log_weight;
    for (const auto& [bit, weight] : move.ended) {
        log_weight -= has_bit(state, bit) ? weight : 0;
    }
    for (std::size_t word = 0; word < state.size(); ++word) {
        state[word] = (state[word] & ~move.cleared[word]) | move.begun[word];
    }
    return log_weight;
}

} // namespace

std::optional<Exact> Exact::compile(const Network& network, std::size_t budget, std::size_t foresight) {
    if (network.literals.size() * foresight > budget) {
        return {};
    }
    const Occurrences occurrences(network);
    Frontier frontier(network, occurrences);
    Exact exact(network);
    InterruptTimer timer;
    // Nodes are numbered from the root down here, and the other way round in a circuit.
    std::vector<std::uint32_t> first_edge{0}, children;
    std::vector<State> states(1), next_states;
    std::size_t variables_left = network.variable_count();
    for (const std::uint32_t variable : narrow_order(network, occurrences)) {
        const auto moves = frontier.pass(variable);
        const std::size_t cost = states.size() * moves.size() * (1 + frontier.words());
        if (cost * std::min(foresight, variables_left--) > budget) {
            return {};
        }
        budget -= cost;
        const std::size_t first_child = first_edge.size() - 1 + states.size();
        boost::unordered_flat_map<State, std::size_t> numbers;
        for (State& state : states) {
            timer.tick();
            state.resize(frontier.words());
            for (std::uint32_t value = 0; value < moves.size(); ++value) {
                State next = state;
                if (const double log_weight = apply(moves[value], next); log_weight != log_of_zero) {
                    const auto [entry, is_new] = numbers.try_emplace(next, first_child + next_states.size());
                    if (is_new) {
                        next_states.push_back(std::move(next));
                    }
                    children.push_back(static_cast<std::uint32_t>(entry->second));
                    exact.log_weights_.push_back(log_weight);
                    exact.true_atoms_.push_back(value < network.width(variable) ? network.first_atom[variable] + value
                                                                                : no_atom);
                }
            }
            first_edge.push_back(static_cast<std::uint32_t>(children.size()));
        }
        states = std::exchange(next_states, {});
    }

    const auto last = static_cast<std::uint32_t>(first_edge.size() - 1); // the empty state after the last variable
    Circuit& circuit = exact.circuit_;
    for (std::uint32_t node = last; node-- > 0;) {
        for (std::uint32_t edge = first_edge[node]; edge < first_edge[node + 1]; ++edge) {
            circuit.edges.push_back({.weight = edge, .child = Circuit::true_node + last - children[edge]});
        }
        circuit.first_edge.push_back(static_cast<std::uint32_t>(circuit.edges.size()));
    }
    circuit.roots = {Circuit::true_node + last};
    return exact;
}

std::vector<double> Exact::marginals() const {
    Marginals sums;
    sums.compute_in_logs(circuit_, log_weights_);
    std::vector<double> flows(log_weights_.size()), result(network_->atom_count());
    sums.posterior(0, flows);
    for (std::size_t edge = 0; edge < flows.size(); ++edge) {
        if (const std::uint32_t atom = true_atoms_[edge]; atom != no_atom) {
            result[atom] = std::min(1.0, result[atom] + flows[edge]);
        }
    }
    return result;
}

World Exact::best_world() const {
    std::vector<double> best;
    evaluate<LogMaxProduct>(circuit_, log_weights_, best);
    World world(network_->atom_count());
    for (std::uint32_t node = circuit_.roots[0]; node != Circuit::true_node;) {
        // From the last edge on, so that a tie leaves an atom false.
        const auto edge = std::ranges::max(circuit_.edges_of(node) | std::views::reverse, {}, [&](const auto& each) {
            return log_weights_[each.weight] + best[each.child];
        });
        if (true_atoms_[edge.weight] != no_atom) {
            world[true_atoms_[edge.weight]] = 1;
        }
        node = edge.child;
    }
    return world;
}

} // namespace hunch::markov
