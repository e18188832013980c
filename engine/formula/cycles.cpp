// A linear cycle is a system x[i] = b[i] or (a[i][j] and x[j]) or ... Iterating it to a fixpoint goes through the
// diagrams of "reachable in so many steps", which are far larger than those of "reachable". Elimination never does.

#include "engine/formula/cycles.hpp"

#include "engine/interrupt.hpp"

#include <boost/container/flat_map.hpp>
#include <boost/container/flat_set.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <array>

namespace hunch {

namespace {

using Index = std::uint32_t;
/// Member `i` has the column `i + 1`, so that a row is sorted with its constant term first.
constexpr Index constant_column = 0;
constexpr std::size_t most_new_atoms = 2'000'000;

struct Entry {
    Index row, column;
    std::vector<Formula> conjuncts;
};

/// Calls `combine(i, k, j)` for each step in which member `i` comes to use column `j` through member `k`, for as long
/// as that returns true.
template <class Combine>
bool eliminate(std::size_t size, std::span<const Entry> entries, const Combine& combine) {
    std::vector<boost::container::flat_set<Index>> columns(size), users(size + 1);
    const auto link = [&](Index row, Index column) {
        columns[row].insert(column);
        users[column].insert(row);
    };
    for (const Entry& entry : entries) {
        link(entry.row, entry.column);
    }
    InterruptTimer timer;
    for (auto last = static_cast<Index>(size); last-- > 0;) {
        for (const Index row : users[last + 1]) {
            if (row > last) {
                break;
            }
            columns[row].erase(last + 1);
            for (const Index column : columns[last]) {
                timer.tick();
                if (column == row + 1) {
                    continue; // going round a loop proves nothing new
                }
                if (!combine(row, last, column)) {
                    return false;
                }
                link(row, column);
            }
        }
    }
    return true;
}

} // namespace

bool break_linear_cycle(Graph& graph, std::span<const Formula> members) {
    boost::unordered_flat_map<std::uint32_t, Index> column_of;
    for (const Formula member : members) {
        column_of.emplace(node_of(member), static_cast<Index>(column_of.size() + 1));
    }
    std::vector<Entry> entries;
    bool linear = true;
    for (Index row = 0; row < members.size(); ++row) {
        graph.for_each_derivation(members[row], [&](std::span<const Formula> conjuncts) {
            Entry entry{.row = row, .column = constant_column, .conjuncts = {}};
            for (const Formula conjunct : conjuncts) {
                if (const auto member = column_of.find(node_of(conjunct)); member == column_of.end()) {
                    entry.conjuncts.push_back(conjunct);
                } else {
                    linear = linear && !is_negated(conjunct) && entry.column == constant_column;
                    entry.column = member->second;
                }
            }
            if (entry.column != row + 1) {
                entries.push_back(std::move(entry));
            }
        });
    }
    std::size_t steps = 0;
    if (!linear || !eliminate(members.size(), entries, [&](Index, Index, Index) { return ++steps < most_new_atoms; })) {
        return false;
    }

    std::vector<boost::container::flat_map<Index, Formula>> rows(members.size());
    const auto new_atom = [&](Index row) { return graph.add_atom(graph.owner_of(members[row])); };
    for (const Entry& entry : entries) {
        const auto [cell, is_new] = rows[entry.row].try_emplace(entry.column);
        cell->second = is_new ? new_atom(entry.row) : cell->second;
        graph.derive(cell->second, entry.conjuncts);
    }
    eliminate(members.size(), entries, [&](Index row, Index through, Index column) {
        const Formula atom = new_atom(row);
        graph.derive(atom, std::array{rows[row].at(through + 1), rows[through].at(column)});
        if (const auto [cell, is_new] = rows[row].try_emplace(column, atom); !is_new) {
            graph.derive(atom, std::array{std::exchange(cell->second, atom)});
        }
        return true;
    });
    for (Index row = 0; row < members.size(); ++row) {
        graph.forget_derivations(members[row]);
        for (const auto& [column, coefficient] : rows[row]) {
            if (column == constant_column) {
                graph.derive(members[row], std::array{coefficient});
            } else if (column <= row) {
                graph.derive(members[row], std::array{coefficient, members[column - 1]});
            }
        }
    }
    return true;
}

} // namespace hunch
