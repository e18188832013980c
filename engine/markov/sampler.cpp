// MC-SAT (Poon and Domingos, 2006) keeps a random set of the satisfied clauses, and draws the next world from those
// that satisfy the set. SampleSAT draws that world only roughly, which biases the marginals. Here blocks of linked
// variables are redrawn exactly, by enumeration, so the chain has the right distribution. A Gibbs sweep follows each
// step, since it can trade one heavy clause for another.

#include "engine/markov/sampler.hpp"

#include "engine/interrupt.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace hunch::markov {

namespace {

constexpr std::size_t chain_count = 4;
constexpr double largest_standard_error = 0.05;

class Chain {
public:
    Chain(const Network& network, const Occurrences& occurrences, Random& random)
        : network_(network), occurrences_(occurrences), random_(random), world_(satisfy(network, random).world),
          values_(network.variable_count()), alive_(network.clause_count()), kept_(network.clause_count()),
          keep_share_(network.clause_count()), taken_(network.variable_count()), order_(network.variable_count()) {
        for (std::uint32_t clause = 0; clause < network.clause_count(); ++clause) {
            alive_[clause] = static_cast<std::uint32_t>(
                std::ranges::count_if(network.clause(clause), [&](Literal literal) { return holds(literal, world_); }));
        }
        for (std::uint32_t variable = 0; variable < network.variable_count(); ++variable) {
            values_[variable] = network.value_in(world_, variable);
        }
        std::iota(order_.begin(), order_.end(), 0);
        set_coldness(1);
    }

    /// Multiplies the soft weights.
    void set_coldness(double coldness) {
        coldness_ = coldness;
        std::ranges::transform(network_.weights, keep_share_.begin(),
                               [&](double weight) { return -std::expm1(-coldness * std::abs(weight)); });
    }

    /// Adds each atom's probability given the others to `sums`.
    void step(std::span<double> sums) {
        check_interrupt();
        keep_clauses();
        // Small blocks can always be enumerated. Large ones can if they are nearly rigid, as under equivalences.
        constexpr std::array<std::size_t, 6> sizes{2, 3, 4, 8, 32, ~std::size_t{0}};
        const std::size_t size = sizes[random_() % sizes.size()];
        for (std::size_t next = 0; next < order_.size(); ++next) {
            std::swap(order_[next], order_[next + (random_() % (order_.size() - next))]);
            if (taken_[order_[next]] == 0) {
                grow_block(order_[next], size);
                redraw_block();
            }
        }
        for (std::uint32_t variable = 0; variable < network_.variable_count(); ++variable) {
            redraw(variable, sums);
        }
    }

    [[nodiscard]] const World& world() const { return world_; }

    [[nodiscard]] double log_weight() const {
        double sum = std::inner_product(world_.begin(), world_.end(), network_.bias.begin(), 0.0);
        for (std::uint32_t clause = 0; clause < network_.clause_count(); ++clause) {
            sum -= alive_[clause] == 0 ? network_.weights[clause] : 0;
        }
        return sum;
    }

private:
    // A false clause of negative weight is kept false, by holding its variables still.
    void keep_clauses() {
        std::ranges::fill(taken_, 0);
        for (std::uint32_t clause = 0; clause < network_.clause_count(); ++clause) {
            const bool is_positive = network_.weights[clause] > 0;
            const bool keep = is_positive == (alive_[clause] > 0) && uniform(random_) < keep_share_[clause];
            kept_[clause] = keep && is_positive ? 1 : 0;
            if (keep && !is_positive) {
                for (const Literal literal : network_.clause(clause)) {
                    taken_[network_.variable_of[atom_of(literal)]] = 1;
                }
            }
        }
    }

    // The block depends on the kept clauses alone, and not on the world, or else redrawing it would be biased.
    void grow_block(std::uint32_t seed, std::size_t size) {
        block_.assign(1, seed);
        taken_[seed] = 1;
        for (std::size_t next = 0; next < block_.size() && block_.size() < size; ++next) {
            const auto clauses = occurrences_.around(network_, block_[next]);
            const std::size_t start = random_() % std::max<std::size_t>(clauses.size(), 1);
            for (std::size_t count = 0; count < clauses.size() && block_.size() < size; ++count) {
                const std::uint32_t clause = clauses[(start + count) % clauses.size()];
                for (const Literal literal : kept_[clause] != 0 ? network_.clause(clause) : std::span<Literal>()) {
                    const std::uint32_t variable = network_.variable_of[atom_of(literal)];
                    if (block_.size() < size && std::exchange(taken_[variable], 1) == 0) {
                        block_.push_back(variable);
                    }
                }
            }
        }
    }

    /// Says whether every kept clause can still hold.
    bool assign(std::uint32_t variable, std::uint32_t value) {
        timer_.tick();
        bool possible = true;
        values_[variable] = value;
        for (std::uint32_t index = 0; index < network_.width(variable); ++index) {
            world_[network_.first_atom[variable] + index] = index == value ? 1 : 0;
            for (const std::uint32_t clause : occurrences_.of(network_.falsified(variable, index, value))) {
                possible = (--alive_[clause] != 0 || kept_[clause] == 0) && possible;
            }
        }
        return possible;
    }

    void unassign(std::uint32_t variable) {
        for (std::uint32_t index = 0; index < network_.width(variable); ++index) {
            for (const std::uint32_t clause : occurrences_.of(network_.falsified(variable, index, values_[variable]))) {
                ++alive_[clause];
            }
        }
    }

    [[nodiscard]] double bias(std::uint32_t variable, std::uint32_t value) const {
        return value < network_.width(variable) ? coldness_ * network_.bias[network_.first_atom[variable] + value] : 0;
    }

    void redraw_block() {
        if (block_.size() == 1) {
            return; // the Gibbs sweep does better
        }
        before_.clear();
        std::size_t budget = 64;
        for (const std::uint32_t variable : block_) {
            before_.push_back(values_[variable]);
            budget += std::size_t{network_.values(variable)} * network_.values(variable);
            unassign(variable);
        }
        const auto& values = enumerate(budget) ? drawn_ : before_;
        for (std::size_t index = 0; index < block_.size(); ++index) {
            assign(block_[index], values[index]);
        }
    }

    /// Draws one solution for the block, depth first, unless that takes more assignments than the budget allows.
    bool enumerate(std::size_t budget) {
        path_.assign(1, 0);
        scores_.assign(1, 0);
        double top = -hard, total = 0;
        for (; !path_.empty() && budget > 0; --budget) {
            const std::uint32_t variable = block_[path_.size() - 1], value = path_.back();
            if (value == network_.values(variable)) {
                retreat();
                continue;
            }
            const double score = scores_.back() + bias(variable, value);
            if (assign(variable, value)) {
                if (path_.size() < block_.size()) {
                    path_.push_back(0);
                    scores_.push_back(score);
                    continue;
                }
                const double share = score > top ? 1 : std::exp(score - top);
                total = (score > top ? total * std::exp(top - score) : total) + share;
                top = std::max(top, score);
                if (uniform(random_) * total < share) {
                    drawn_ = path_;
                }
            }
            unassign(variable);
            ++path_.back();
        }
        const bool finished = path_.empty();
        while (!path_.empty()) {
            retreat();
        }
        return finished;
    }

    void retreat() {
        path_.pop_back();
        scores_.pop_back();
        if (!path_.empty()) {
            unassign(block_[path_.size() - 1]);
            ++path_.back();
        }
    }

    /// The weight of the clauses that nothing but the literal satisfies, or could.
    [[nodiscard]] double pull(Literal literal) const {
        const std::uint32_t own = holds(literal, world_) ? 1 : 0;
        double sum = 0;
        for (const std::uint32_t clause : occurrences_.of(literal)) {
            sum += alive_[clause] == own ? network_.weights[clause] : 0;
        }
        return coldness_ * sum;
    }

    void redraw(std::uint32_t variable, std::span<double> sums) {
        const std::uint32_t first = network_.first_atom[variable], width = network_.width(variable);
        timer_.tick();
        scores_.assign(network_.values(variable), 0);
        for (std::uint32_t index = 0; index < width; ++index) {
            // Hard clauses pull one way only, since the present world satisfies them.
            const Literal literal = positive(first + index);
            scores_[index] = bias(variable, index) + pull(literal) - pull(opposite(literal));
        }
        softmax(scores_);
        for (std::uint32_t index = 0; index < width; ++index) {
            sums[first + index] += scores_[index];
        }
        double rest = uniform(random_);
        for (std::uint32_t value = 0; value < scores_.size() && rest >= 0; ++value) {
            rest -= scores_[value];
            if (rest < 0 && value != values_[variable]) {
                unassign(variable);
                assign(variable, value);
            }
        }
    }

    const Network& network_;
    const Occurrences& occurrences_;
    Random& random_;
    double coldness_ = 1;
    World world_;
    std::vector<std::uint32_t> values_; // by variable
    std::vector<std::uint32_t> alive_;  // by clause: how many of its literals are not false
    std::vector<std::uint8_t> kept_;
    std::vector<double> keep_share_;
    std::vector<std::uint8_t> taken_; // by variable
    std::vector<std::uint32_t> order_, block_, before_, drawn_, path_;
    std::vector<double> scores_;
    InterruptTimer timer_;
};

} // namespace

Estimate mc_sat(const Network& network, std::size_t samples, Random& random, const Progress& progress) {
    const Occurrences occurrences(network);
    const std::size_t length = (samples + chain_count - 1) / chain_count, burn_in = 20 + (length / 10);
    // Conditional probabilities vary less than the worlds, but only a mean of worlds is sure to respect hard clauses.
    const bool count_worlds = network.has_hard_clauses();
    std::vector<double> means(network.atom_count()), squares(means), sums(means), unused(means);
    for (std::size_t number = 0; number < chain_count; ++number) {
        Chain chain(network, occurrences, random);
        std::ranges::fill(sums, 0);
        for (std::size_t step = 0; step < burn_in + length; ++step) {
            const double share = static_cast<double>(step) / static_cast<double>(burn_in + length);
            progress("MC-SAT", (static_cast<double>(number) + share) / chain_count);
            chain.step(step < burn_in || count_worlds ? unused : sums);
            if (step >= burn_in && count_worlds) {
                std::ranges::transform(sums, chain.world(), sums.begin(), std::plus());
            }
        }
        for (std::size_t atom = 0; atom < sums.size(); ++atom) {
            const double mean = sums[atom] / static_cast<double>(length);
            means[atom] += mean / chain_count;
            squares[atom] += mean * mean / chain_count;
        }
    }
    double variance = 0;
    for (std::size_t atom = 0; atom < means.size(); ++atom) {
        variance = std::max(variance, (squares[atom] - (means[atom] * means[atom])) / (chain_count - 1));
    }
    return {.method = Method::mc_sat,
            .probabilities = std::move(means),
            .converged = std::sqrt(variance) <= largest_standard_error};
}

World anneal(const Network& network, std::size_t steps, Random& random, const Progress& progress) {
    constexpr double warmest = 0.2, coldest = 50;
    const Occurrences occurrences(network);
    Chain chain(network, occurrences, random);
    std::vector<double> unused(network.atom_count());
    World best = chain.world();
    double best_score = chain.log_weight();
    for (std::size_t step = 1; step <= steps; ++step) {
        const double share = static_cast<double>(step) / static_cast<double>(steps);
        progress("annealing", share);
        chain.set_coldness(share > 0.99 ? 1e6 : warmest * std::pow(coldest / warmest, share));
        chain.step(unused);
        if (const double score = chain.log_weight(); score > best_score) {
            best_score = score;
            best = chain.world();
        }
    }
    return best;
}

} // namespace hunch::markov
