#include "engine/markov/mean_field.hpp"

#include "engine/interrupt.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace hunch::markov {

namespace {

constexpr double tolerance = 1e-4;
// Past this many sweeps, bundles are taken apart if they are not too many, and the updates can no longer oscillate.
constexpr std::size_t parallel_sweeps = 400;
constexpr std::size_t most_unbundled_clauses = 10'000'000;

/// The pull of the bundles on every atom at once.
class BundleField {
public:
    explicit BundleField(const Network& network) : network_(network) {}

    std::span<const double> compute(std::span<const double> false_share) {
        const std::size_t atoms = network_.atom_count();
        pulls_.assign(atoms, 0);
        shares_.resize(2 * atoms);
        for (std::size_t literal = 0; literal < false_share.size(); ++literal) {
            // Products of tiny shares would be subnormal, which is slow.
            shares_[(literal % 2 * atoms) + (literal / 2)] = false_share[literal] < 1e-30 ? 0 : false_share[literal];
        }
        InterruptTimer timer;
        for (const Bundle& bundle : network_.bundles) {
            timer.tick();
            add(bundle);
        }
        return pulls_;
    }

private:
    [[nodiscard]] const double* shares(Literal literal) const {
        return &shares_[(is_negative(literal) ? pulls_.size() : 0) + atom_of(literal)];
    }

    [[nodiscard]] double shared_weight(const Bundle& bundle, Literal except) const {
        double weight = bundle.weight;
        for (const Literal literal : bundle.shared) {
            weight *= literal == except ? 1 : *shares(literal);
        }
        return weight;
    }

    void add(const Bundle& bundle) {
        const Literal first = bundle.lines.front(), last = bundle.lines.back();
        const double* const begin = shares(first);
        const bool has_two = bundle.lines.size() > 1;
        const double sum = has_two ? std::transform_reduce(begin, begin + bundle.length, shares(last), 0.0)
                                   : std::reduce(begin, begin + bundle.length);
        for (const Literal literal : bundle.shared) {
            pulls_[atom_of(literal)] += sign_of(literal) * shared_weight(bundle, literal) * sum;
        }
        const double weight = shared_weight(bundle, truth);
        for (std::size_t line = 0; weight != 0 && line < bundle.lines.size(); ++line) {
            const double scale = sign_of(bundle.lines[line]) * weight;
            const double* const other = shares(line == 0 ? last : first);
            double* const pulls = &pulls_[atom_of(bundle.lines[line])];
            for (std::size_t index = 0; index < bundle.length; ++index) {
                pulls[index] += has_two ? scale * other[index] : scale;
            }
        }
    }

    const Network& network_;
    std::vector<double> shares_; // that each positive literal is false, and then each negative one
    std::vector<double> pulls_;
};

class Field {
public:
    explicit Field(Network& network)
        : network_(network), occurrences_(network), bundles_(network), false_share_(positive(network.atom_count())) {
        for (std::uint32_t variable = 0; variable < network.variable_count(); ++variable) {
            update(variable, [](std::uint32_t) { return 0.0; });
        }
        paces_.resize(network.bundles.empty() ? 0 : network.atom_count());
    }

    /// Returns the largest distance of an atom from where the others pull it.
    double sweep() {
        const auto bundled = paces_.empty() ? std::span<const double>() : bundles_.compute(false_share_);
        double change = 0;
        for (std::uint32_t variable = 0; variable < network_.variable_count(); ++variable) {
            change = std::max(change, update(variable, [&](std::uint32_t atom) {
                                  return (bundled.empty() ? 0 : bundled[atom]) + pull(positive(atom)) -
                                         pull(opposite(positive(atom)));
                              }));
        }
        return change;
    }

    void unbundle() {
        network_.unbundle();
        occurrences_ = Occurrences(network_);
        paces_.clear();
    }

    [[nodiscard]] double probability(std::uint32_t atom) const { return false_share_[opposite(positive(atom))]; }

private:
    /// The expected weight of the clauses that nothing but the literal can satisfy.
    double pull(Literal literal) {
        const double own = std::exchange(false_share_[literal], 1);
        double sum = 0;
        for (const std::uint32_t clause : occurrences_.of(literal)) {
            timer_.tick();
            double weight = network_.weights[clause];
            for (const Literal other : network_.clause(clause)) {
                weight *= false_share_[other];
            }
            sum += weight;
        }
        false_share_[literal] = own;
        return sum;
    }

    template <class Pull>
    double update(std::uint32_t variable, const Pull& pull_on) {
        const std::uint32_t first = network_.first_atom[variable], width = network_.width(variable);
        timer_.tick();
        scores_.assign(network_.values(variable), 0);
        for (std::uint32_t index = 0; index < width; ++index) {
            scores_[index] = network_.bias[first + index] + pull_on(first + index);
        }
        softmax(scores_);
        double change = 0;
        for (std::uint32_t index = 0; index < width; ++index) {
            const double step = scores_[index] - probability(first + index);
            change = std::max(change, std::abs(step));
            if (!paces_.empty()) {
                scores_[index] = probability(first + index) + paces_[first + index].damped(step);
            }
            false_share_[positive(first + index)] = 1 - scores_[index];
            false_share_[opposite(positive(first + index))] = scores_[index];
        }
        return change;
    }

    /// Atoms that move at once overshoot, so each slows down whenever it has to turn round.
    struct Pace {
        double share = 0.5, last_step = 0;

        double damped(double step) {
            share = step * last_step < 0 ? share / 2 : std::min(1.0, share * 1.2);
            last_step = step;
            return share * step;
        }
    };

    Network& network_;
    Occurrences occurrences_;
    BundleField bundles_;
    std::vector<Pace> paces_;         // by atom, if there are bundles
    std::vector<double> false_share_; // by literal
    std::vector<double> scores_;
    InterruptTimer timer_;
};

} // namespace

Estimate mean_field(Network& network, std::size_t iterations, const Progress& progress) {
    Field field(network);
    Estimate estimate{.method = Method::mean_field, .probabilities = {}, .converged = false};
    for (std::size_t done = 0; done < iterations && !estimate.converged; ++done) {
        check_interrupt();
        progress("mean-field", static_cast<double>(done) / static_cast<double>(iterations));
        if (done == parallel_sweeps && network.bundled_count() <= most_unbundled_clauses) {
            field.unbundle();
        }
        estimate.converged = field.sweep() < tolerance;
    }
    for (std::uint32_t atom = 0; atom < network.atom_count(); ++atom) {
        estimate.probabilities.push_back(field.probability(atom));
    }
    return estimate;
}

} // namespace hunch::markov
