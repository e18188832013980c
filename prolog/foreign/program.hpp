#pragma once

#include "engine/model/choice.hpp"
#include "prolog/foreign/term.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <map>
#include <mutex>
#include <optional>
#include <shared_mutex>

namespace hunch::foreign {

/// What a knowledge base has declared and learned. Lock it shared to read or to predict, and alone to change it.
struct Program {
    std::shared_mutex mutex;
    boost::unordered_flat_map<functor_t, std::shared_ptr<const Source>> datasets;
    boost::unordered_flat_map<atom_t, std::shared_ptr<Classifier>> networks;
    /// By the text of the clause, and then of the arguments that tell its instances apart.
    std::map<std::string, std::map<std::string, std::shared_ptr<Distribution>>> learnable;

    /// These take the lock.
    void add_dataset(Atom name, std::shared_ptr<const Source> dataset);
    void add_network(Atom name, std::shared_ptr<Classifier> network);

    /// A host's tensor is the term `host_tensor(Number)` while its query lasts. These need no lock.
    std::int64_t lend(Input tensor);
    void take_back(std::int64_t number);

    /// Whether the term has the functor of some source's rows.
    [[nodiscard]] bool looks_like_row(Term term) const;
    /// Empty unless the term names a row that exists.
    [[nodiscard]] std::optional<Input> find_row(Term term) const;
    /// For a host's tensor inside the name of a data set, as in `img(host_tensor(3))`, that data set. Otherwise null.
    [[nodiscard]] std::shared_ptr<const Source> preparer_of(Term term) const;
    /// A row, a slot or numbers. Anything else is an error.
    [[nodiscard]] Input input(Term term) const;
    [[nodiscard]] std::vector<Input> inputs(Term list) const;
    /// From `head(Network, Outcomes, Kind, Origin)`, where Kind is `label`, `fact`, `ctc` or
    /// `concept(Column, Columns)`.
    [[nodiscard]] Head head(Term term, std::size_t arity) const;
    /// From `learnable(Clause, Instance, Initial, LearnableOutcomes)`. Needs the lock alone.
    std::shared_ptr<Distribution> distribution(Term term);

private:
    mutable std::mutex lent_mutex_;
    boost::unordered_flat_map<std::int64_t, Input> lent_;
    std::int64_t next_lent_ = 0;
};

void require_possible_evidence(bool possible);

functor_t slot_functor();
functor_t host_tensor_functor();

} // namespace hunch::foreign
