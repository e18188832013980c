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

/// The tables that an engine has made, so that a repeated query converts no terms. Prolog decides for each query which
/// plan serves it, and so a table is never stale.
class AnswerTables {
public:
    [[nodiscard]] std::shared_ptr<const AnswerTable> find(const Plan& plan, std::string_view goal) const {
        const auto found = entries_.find(&plan);
        const bool serves =
            found != entries_.end() && !found->second.plan.expired() && found->second.table->goal == goal;
        return serves ? found->second.table : nullptr;
    }

    void keep(const std::shared_ptr<const Plan>& plan, std::shared_ptr<const AnswerTable> table) {
        if (answers_ += 1 + table->bindings.size(); answers_ > most_answers) {
            entries_.clear();
            answers_ = 0;
        }
        entries_[plan.get()] = {plan, std::move(table)};
    }

private:
    struct Entry {
        std::weak_ptr<const Plan> plan;
        std::shared_ptr<const AnswerTable> table;
    };
    static constexpr std::size_t most_answers = 100'000;

    boost::unordered_flat_map<const Plan*, Entry> entries_;
    std::size_t answers_ = 0;
};

} // namespace hunch
