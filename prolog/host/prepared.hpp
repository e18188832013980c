#pragma once

#include "engine/model/plan.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <hunch/answer.hpp>

namespace hunch {

/// The answers of a plan as C++ values, under the names that one text of its goal uses.
struct AnswerTable {
    std::string goal;
    /// For each of the plan's answers. Null for one that the goal's constraints rule out.
    std::vector<std::shared_ptr<const Answer::Bindings>> bindings;
    /// Such a goal has an answer even if no world makes it true.
    bool is_ground = false;
    /// Answers that name an input serve one query only.
    bool names_inputs = false;
};

/// What Prolog has made of a query. It serves all that differ from it only in the numbers of their tensors.
struct Prepared {
    std::shared_ptr<const Plan> plan;
    std::shared_ptr<const AnswerTable> table;
    struct Slot {
        /// Without a source it stands for a tensor of the query, and its row says which.
        Input input;
        /// The data set whose options apply to that tensor, if any.
        std::shared_ptr<const Source> preparer;
    };
    std::vector<Slot> slots;
};

/// What an engine remembers of its queries, so that a repeated one converts no terms, and mostly runs no Prolog.
class PreparedQueries {
public:
    /// Queries are kept for one stamp of Activity.
    [[nodiscard]] const Prepared* find(std::uint64_t stamp, const std::string& signature) const {
        const auto found = stamp == stamp_ ? queries_.find(signature) : queries_.end();
        return found == queries_.end() ? nullptr : &found->second;
    }
    void keep(std::uint64_t stamp, const std::string& signature, Prepared query) {
        if (std::exchange(stamp_, stamp) != stamp || queries_.size() >= most_queries) {
            queries_.clear();
        }
        queries_[signature] = std::move(query);
    }

    /// A table is right for as long as its plan exists.
    [[nodiscard]] std::shared_ptr<const AnswerTable> find(const Plan& plan, std::string_view goal) const {
        const auto found = tables_.find(&plan);
        const bool serves =
            found != tables_.end() && !found->second.first.expired() && found->second.second->goal == goal;
        return serves ? found->second.second : nullptr;
    }
    void keep(const std::shared_ptr<const Plan>& plan, std::shared_ptr<const AnswerTable> table) {
        if (answers_ += 1 + table->bindings.size(); answers_ > most_answers) {
            tables_.clear();
            answers_ = 0;
        }
        tables_[plan.get()] = {plan, std::move(table)};
    }

private:
    static constexpr std::size_t most_queries = 1000;
    static constexpr std::size_t most_answers = 50'000;

    boost::unordered_flat_map<std::string, Prepared> queries_;
    std::uint64_t stamp_ = 0;
    boost::unordered_flat_map<const Plan*, std::pair<std::weak_ptr<const Plan>, std::shared_ptr<const AnswerTable>>>
        tables_;
    std::size_t answers_ = 0;
};

} // namespace hunch
