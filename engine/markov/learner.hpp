#pragma once

#include "engine/markov/pseudo_likelihood.hpp"
#include "engine/markov/satisfy.hpp"
#include "engine/markov/theory.hpp"

namespace hunch::markov {

/// Fits the weights of learnable rules to databases, by pseudo-likelihood with a Gaussian prior. Unobserved atoms are
/// filled in by variational EM.
class Learner {
public:
    struct Settings {
        /// Of the prior, whose mean is the rule's own weight. Infinite for no prior.
        double deviation = 2;
        std::size_t iterations = 2000, rounds = 100;
        std::uint64_t seed = 1;
    };
    struct Parameter {
        std::uint32_t source;
        std::vector<Constant> key;
        double mean, value;
    };

    /// All theories must number their rules and constants alike. Throws a Culprit if the data breaks a hard rule.
    void add_database(const Theory& theory);
    /// Says whether it converged.
    bool fit(const Settings& settings, const Progress& progress);

    /// Those that some grounding needs.
    [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
    [[nodiscard]] std::size_t unobserved_count() const { return unobserved_count_; }
    /// Of the databases without unobserved atoms.
    [[nodiscard]] const PseudoLikelihood& complete() const { return complete_; }

private:
    struct Partial {
        Template model;
        std::vector<Observation> observed;
    };

    std::uint32_t parameter(const Rule& rule, Relation::Binding binding);
    Template ground_template(const Theory& theory);
    void add_expectation(const Partial& database, Random& random, PseudoLikelihood& sum) const;
    bool maximise(const PseudoLikelihood& likelihood, const Settings& settings, const Progress& progress);

    std::vector<Parameter> parameters_;
    std::map<std::pair<std::uint32_t, std::vector<Constant>>, std::uint32_t> numbers_;
    PseudoLikelihood complete_;
    std::vector<Partial> partial_;
    std::size_t unobserved_count_ = 0;
};

} // namespace hunch::markov
