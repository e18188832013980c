#pragma once

#include "engine/markov/theory.hpp"
#include "prolog/foreign/term.hpp"

namespace hunch::foreign {

constexpr const char* markov_module = "hunch_markov_native";

/// Numbers ground terms.
class Constants {
public:
    Constants() = default;
    Constants(const Constants&) = delete;
    Constants& operator=(const Constants&) = delete;
    ~Constants();

    markov::Constant number(Term term);
    /// Appends the numbers of the term's arguments.
    void append_arguments(Term term, std::size_t arity, std::vector<markov::Constant>& numbers);
    /// Overwrites `term`.
    void put(markov::Constant constant, Term term) const;
    [[nodiscard]] std::vector<Term> terms(std::span<const markov::Constant> constants) const;

private:
    boost::unordered_flat_map<atom_t, markov::Constant> atoms_;
    boost::unordered_flat_map<std::int64_t, markov::Constant> integers_;
    boost::unordered_flat_map<std::string, markov::Constant> others_;
    std::vector<record_t> records_;
};

/// Prolog knows a theory's domains and relations by their numbers.
struct NamedTheory {
    std::shared_ptr<Constants> constants;
    markov::Theory theory;
    markov::Domains domains;

    /// Runs `work`. A Culprit becomes the exception `markov_signal(Problem, Source, Values)`.
    void blaming(const std::function<void()>& work) const;
};

/// Reports through Prolog, every few seconds.
markov::Progress paced_progress();

} // namespace hunch::foreign
