// Conflict-driven clause learning, with watched literals, first unique implication points and saved phases.

#include "engine/markov/satisfy.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace hunch::markov {

namespace {

constexpr std::uint32_t none = ~std::uint32_t{0};
constexpr std::size_t conflict_limit = 200'000;

class Search {
public:
    explicit Search(World& phases) : world_(phases), atoms_(phases.size()), watches_(2 * phases.size()) {}

    void add(std::span<const Literal> clause, std::size_t origin) {
        if (clause.empty() || (clause.size() == 1 && is_false(clause[0]))) {
            throw Unsatisfiable(origin);
        }
        const std::uint32_t index = store(clause, origin);
        if (clause.size() == 1 && !is_assigned(clause[0])) {
            assign(clause[0], index);
        }
        for (const Literal literal : clause) {
            if (Atom& atom = atoms_[atom_of(literal)]; atom.stamp == 0) {
                atom.stamp = ++clock_;
                queue_.emplace(atom.stamp, atom_of(literal));
            }
        }
    }

    /// Returns the forced literals.
    std::vector<Literal> solve() {
        for (std::size_t conflicts = 0;;) {
            timer_.tick();
            if (const std::uint32_t conflict = propagate(); conflict != none) {
                if (decisions_.empty()) {
                    throw Unsatisfiable(clauses_[conflict].origin);
                }
                if (++conflicts > conflict_limit) {
                    fail("no world that satisfies the hard rules was found in {} attempts", conflict_limit);
                }
                learn(conflict);
            } else if (!decide()) {
                trail_.resize(decisions_.empty() ? trail_.size() : decisions_.front());
                return trail_;
            }
        }
    }

private:
    struct Atom {
        std::uint32_t level = none, reason = none;
        std::size_t stamp = 0; // the atoms of the latest conflicts are decided first
        bool seen = false;
    };
    struct Clause {
        std::size_t first, size, origin;
    };

    [[nodiscard]] bool is_assigned(Literal literal) const { return atoms_[atom_of(literal)].level != none; }
    [[nodiscard]] bool is_false(Literal literal) const { return is_assigned(literal) && !holds(literal, world_); }
    [[nodiscard]] std::uint32_t level(Literal literal) const { return atoms_[atom_of(literal)].level; }
    std::span<Literal> literals(std::uint32_t clause) {
        return std::span(literals_).subspan(clauses_[clause].first, clauses_[clause].size);
    }

    std::uint32_t store(std::span<const Literal> clause, std::size_t origin) {
        const auto index = static_cast<std::uint32_t>(clauses_.size());
        clauses_.push_back({.first = literals_.size(), .size = clause.size(), .origin = origin});
        literals_.insert(literals_.end(), clause.begin(), clause.end());
        if (clause.size() > 1) {
            watches_[clause[0]].push_back(index);
            watches_[clause[1]].push_back(index);
        }
        return index;
    }

    void assign(Literal literal, std::uint32_t reason) {
        world_[atom_of(literal)] = is_negative(literal) ? 0 : 1;
        atoms_[atom_of(literal)].level = static_cast<std::uint32_t>(decisions_.size());
        atoms_[atom_of(literal)].reason = reason;
        trail_.push_back(literal);
    }

    std::uint32_t propagate() {
        std::uint32_t conflict = none;
        while (conflict == none && propagated_ < trail_.size()) {
            const Literal lost = opposite(trail_[propagated_++]);
            std::erase_if(watches_[lost], [&](std::uint32_t index) {
                const auto clause = literals(index);
                if (clause[0] == lost) {
                    std::swap(clause[0], clause[1]);
                }
                if (conflict != none || is_false(opposite(clause[0]))) {
                    return false;
                }
                const auto rest = clause.subspan(2);
                const auto other = std::ranges::find_if_not(rest, [&](Literal literal) { return is_false(literal); });
                if (other != rest.end()) {
                    std::swap(clause[1], *other);
                    watches_[clause[1]].push_back(index);
                    return true;
                }
                if (is_false(clause[0])) {
                    conflict = index;
                } else {
                    assign(clause[0], index);
                }
                return false;
            });
        }
        return conflict;
    }

    bool decide() {
        while (!queue_.empty()) {
            const std::uint32_t atom = queue_.extract(std::prev(queue_.end())).value().second;
            if (atoms_[atom].level == none) {
                decisions_.push_back(trail_.size());
                assign(positive(atom) + (world_[atom] != 0 ? 0 : 1), none);
                return true;
            }
        }
        return false;
    }

    void learn(std::uint32_t conflict) {
        std::vector<Literal> learned(1);
        std::vector<std::uint32_t> seen;
        std::size_t open = 0, at = trail_.size();
        for (std::uint32_t reason = conflict;; reason = atoms_[atom_of(trail_[at])].reason) {
            for (const Literal literal : literals(reason)) {
                if (level(literal) > 0 && !std::exchange(atoms_[atom_of(literal)].seen, true)) {
                    seen.push_back(atom_of(literal));
                    if (level(literal) == decisions_.size()) {
                        ++open;
                    } else {
                        learned.push_back(literal);
                    }
                }
            }
            for (--at; !atoms_[atom_of(trail_[at])].seen;) {
                --at;
            }
            if (--open == 0) {
                break;
            }
        }
        learned[0] = opposite(trail_[at]);
        for (const std::uint32_t atom : seen) {
            queue_.erase({atoms_[atom].stamp, atom});
            atoms_[atom].seen = false;
            atoms_[atom].stamp = ++clock_;
        }
        std::ranges::sort(learned, std::greater(), [&](Literal literal) { return level(literal); });
        backtrack(learned.size() > 1 ? level(learned[1]) : 0);
        assign(learned[0], store(learned, clauses_[conflict].origin));
    }

    void backtrack(std::uint32_t kept_level) {
        for (; trail_.size() > decisions_[kept_level]; trail_.pop_back()) {
            const std::uint32_t atom = atom_of(trail_.back());
            atoms_[atom].level = none;
            queue_.emplace(atoms_[atom].stamp, atom);
        }
        decisions_.resize(kept_level);
        propagated_ = trail_.size();
    }

    World& world_;
    std::vector<Atom> atoms_;
    std::vector<std::vector<std::uint32_t>> watches_;
    std::vector<Clause> clauses_;
    std::vector<Literal> literals_, trail_;
    std::vector<std::size_t> decisions_;
    std::set<std::pair<std::size_t, std::uint32_t>> queue_;
    std::size_t propagated_ = 0, clock_ = 0;
    InterruptTimer timer_;
};

void add_exactly_one(Search& search, const Network& network, std::uint32_t variable, std::size_t origin) {
    std::vector<Literal> some;
    for (std::uint32_t atom = network.first_atom[variable]; atom < network.first_atom[variable + 1]; ++atom) {
        for (const Literal earlier : some) {
            search.add(std::array{opposite(earlier), opposite(positive(atom))}, origin);
        }
        some.push_back(positive(atom));
    }
    search.add(some, origin);
}

} // namespace

Satisfaction satisfy(const Network& network, Random& random) {
    Satisfaction result{.world = World(network.atom_count()), .forced = {}};
    for (std::uint32_t variable = 0; variable < network.variable_count(); ++variable) {
        if (const auto value = random() % network.values(variable); value < network.width(variable)) {
            result.world[network.first_atom[variable] + value] = 1;
        }
    }
    if (!network.has_hard_clauses()) {
        return result;
    }
    Search search(result.world);
    std::vector<bool> constrained(network.variable_count());
    std::size_t number = 0;
    for (std::uint32_t clause = 0; clause < network.clause_count(); ++clause) {
        if (network.weights[clause] != hard) {
            continue;
        }
        search.add(network.clause(clause), number);
        for (const Literal literal : network.clause(clause)) {
            const std::uint32_t variable = network.variable_of[atom_of(literal)];
            if (network.width(variable) > 1 && !constrained[variable]) {
                constrained[variable] = true;
                add_exactly_one(search, network, variable, number);
            }
        }
        ++number;
    }
    result.forced = search.solve();
    return result;
}

} // namespace hunch::markov
