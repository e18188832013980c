#pragma once

#include "engine/formula/graph.hpp"

#include <optional>
#include <set>

namespace hunch {

/// Schedules tabled subgoals. The caller evaluates a table by enumerating all its derivations. A table that read
/// from an incomplete one is evaluated again whenever that one gains an answer, until their cycle stands still.
class Tables {
public:
    using Id = std::uint32_t;
    enum class Status : std::uint8_t { incomplete, complete, abandoned };

    explicit Tables(Graph& graph) : graph_(graph) {}

    /// Makes a table and starts its first evaluation.
    Id open(Owner owner);
    /// Starts another evaluation, which will record all the derivations again.
    void reopen(Id table);
    /// Ends the innermost evaluation.
    void close();
    /// After an evaluation of `table`: a table of the cycle it leads that must be evaluated again. If there is none,
    /// completes the cycle. A table that depends on an older incomplete one leads no cycle.
    std::optional<Id> next_pending(Id table);

    Formula add_answer(Id table);
    /// Notes that the innermost evaluation reads from an incomplete table.
    void depend_on(Id table);

    [[nodiscard]] Status status(Id table) const {
        return table < first_current_ ? Status::abandoned : tables_[table].status;
    }
    [[nodiscard]] std::size_t answer_count(Id table) const { return tables_[table].answers.size(); }
    [[nodiscard]] Formula answer(Id table, std::size_t index) const;
    /// Grows whenever something reads from an incomplete table.
    [[nodiscard]] std::size_t incomplete_reads() const { return incomplete_reads_; }
    [[nodiscard]] std::size_t size() const { return tables_.size(); }
    [[nodiscard]] Owner current_owner() const { return active_.empty() ? 0 : tables_[active_.back()].owner; }

    /// Abandons the incomplete tables from `first` on, after an exception has ended their evaluation.
    void abandon_from(Id first);
    /// Abandons all the tables there are, while none is being evaluated. Their answers can still be read.
    void expire() { first_current_ = static_cast<Id>(tables_.size()); }

private:
    struct Table {
        Owner owner;
        Id oldest_dependency;
        Status status = Status::incomplete;
        std::vector<Formula> answers;
        std::vector<Id> readers;
    };

    void retire_from(Id first, Status status);

    Graph& graph_;
    std::vector<Table> tables_;
    std::vector<Id> incomplete_;
    std::vector<Id> active_;
    std::set<Id> pending_;
    Id first_current_ = 0;
    std::size_t incomplete_reads_ = 0;
};

} // namespace hunch
