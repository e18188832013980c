#include "engine/markov/mean_field.hpp"

#include "engine/interrupt.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hunch::markov {

namespace {

constexpr double tolerance = 1e-4;

class Field {
public:
    explicit Field(const Network& network)
        : network_(network), occurrences_(network), false_share_(positive(network.atom_count())) {
        for (std::uint32_t variable = 0; variable < network.variable_count(); ++variable) {
            update(variable, [](std::uint32_t) { return 0.0; });
        }
    }

    /// Returns the largest change.
    double sweep() {
        double change = 0;
        for (std::uint32_t variable = 0; variable < network_.variable_count(); ++variable) {
            change = std::max(change, update(variable, [&](std::uint32_t atom) {
                                  return pull(positive(atom)) - pull(opposite(positive(atom)));
                              }));
        }
        return change;
    }

    [[nodiscard]] double probability(std::uint32_t atom) const { return false_share_[opposite(positive(atom))]; }

private:
    /// The expected weight of the clauses that nothing but the literal can satisfy.
    double pull(Literal literal) {
        const double own = std::exchange(false_share_[literal], 1);
        double sum = 0;
        for (const std::uint32_t clause : occurrences_.of(literal)) {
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
        scores_.assign(network_.values(variable), 0);
        for (std::uint32_t index = 0; index < width; ++index) {
            scores_[index] = network_.bias[first + index] + pull_on(first + index);
        }
        softmax(scores_);
        double change = 0;
        for (std::uint32_t index = 0; index < width; ++index) {
            change = std::max(change, std::abs(scores_[index] - probability(first + index)));
            false_share_[positive(first + index)] = 1 - scores_[index];
            false_share_[opposite(positive(first + index))] = scores_[index];
        }
        return change;
    }

    const Network& network_;
    Occurrences occurrences_;
    std::vector<double> false_share_; // by literal
    std::vector<double> scores_;
};

} // namespace

Estimate mean_field(const Network& network, std::size_t iterations, const Progress& progress) {
    Field field(network);
    Estimate estimate{.method = Method::mean_field, .probabilities = {}, .converged = false};
    for (std::size_t done = 0; done < iterations && !estimate.converged; ++done) {
        check_interrupt();
        progress("mean-field", static_cast<double>(done) / static_cast<double>(iterations));
        estimate.converged = field.sweep() < tolerance;
    }
    for (std::uint32_t atom = 0; atom < network.atom_count(); ++atom) {
        estimate.probabilities.push_back(field.probability(atom));
    }
    return estimate;
}

} // namespace hunch::markov
