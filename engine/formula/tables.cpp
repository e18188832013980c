#include "engine/formula/tables.hpp"

#include <algorithm>

namespace hunch {

Tables::Id Tables::open(Owner owner) {
    const auto table = static_cast<Id>(tables_.size());
    tables_.push_back(
        {.owner = owner, .oldest_dependency = table, .status = Status::incomplete, .answers = {}, .readers = {}});
    incomplete_.push_back(table);
    active_.push_back(table);
    return table;
}

void Tables::reopen(Id table) {
    for (const Formula atom : tables_[table].answers) {
        graph_.forget_derivations(atom);
    }
    active_.push_back(table);
}

void Tables::close() { active_.pop_back(); }

std::optional<Tables::Id> Tables::next_pending(Id table) {
    if (tables_[table].oldest_dependency < table) {
        return std::nullopt;
    }
    if (!pending_.empty() && *pending_.rbegin() >= table) {
        return pending_.extract(std::prev(pending_.end())).value();
    }
    // Evaluating a member again may have tied the cycle to an older table.
    auto& oldest = tables_[table].oldest_dependency;
    for (auto member = std::ranges::lower_bound(incomplete_, table); member != incomplete_.end(); ++member) {
        oldest = std::min(oldest, tables_[*member].oldest_dependency);
    }
    if (oldest == table) {
        retire_from(table, Status::complete);
    }
    return std::nullopt;
}

Formula Tables::add_answer(Id table) {
    auto& entry = tables_[table];
    for (const Id reader : entry.readers) {
        if (status(reader) == Status::incomplete) {
            pending_.insert(reader);
        }
    }
    entry.readers.clear(); // they sign up again when they are evaluated again
    return entry.answers.emplace_back(graph_.add_atom(entry.owner));
}

void Tables::depend_on(Id table) {
    ++incomplete_reads_;
    const Id reader = active_.back();
    auto& source = tables_[table];
    auto& oldest = tables_[reader].oldest_dependency;
    oldest = std::min(oldest, source.oldest_dependency);
    if (source.readers.empty() || source.readers.back() != reader) {
        source.readers.push_back(reader);
    }
}

Formula Tables::answer(Id table, std::size_t index) const {
    const Formula atom = tables_[table].answers[index];
    return graph_.is_fact(atom) ? always : atom;
}

void Tables::abandon_from(Id first) {
    std::erase_if(active_, [&](Id table) { return table >= first; });
    pending_.erase(pending_.lower_bound(first), pending_.end());
    retire_from(first, Status::abandoned);
}

void Tables::retire_from(Id first, Status status) {
    for (; !incomplete_.empty() && incomplete_.back() >= first; incomplete_.pop_back()) {
        auto& table = tables_[incomplete_.back()];
        table.status = status;
        table.readers = {};
    }
}

} // namespace hunch
