#include "engine/markov/join.hpp"

#include <algorithm>

namespace hunch::markov {

namespace {

class Planner {
public:
    explicit Planner(const Rule& rule) : rule_(rule), bound_(rule.domains.size() + rule.constants.size(), true) {
        std::fill_n(bound_.begin(), rule.free_variables, false);
        for (const Node& node : rule.disjuncts) {
            if (node.is_leaf()) {
                waiting_.push_back(&node);
            }
        }
    }

    std::vector<Step> plan() {
        std::vector<Step> steps(1);
        take_tests(steps.back());
        while (std::ranges::count(bound_, false) > 0) {
            const auto best = std::ranges::min_element(waiting_, {}, [&](const Node* node) { return rows(*node); });
            steps.push_back(best != waiting_.end() && rows(**best) != hard ? join(**best) : enumerate());
            take_tests(steps.back());
        }
        return steps;
    }

private:
    [[nodiscard]] double rows(const Node& node) const {
        if (node.kind != Node::Kind::atom || !node.negated || !node.relation->is_listed()) {
            return hard;
        }
        if (node.slots.size() == 1 && 2 * node.relation->row_count() > rule_.domains[node.slots[0]]->size()) {
            return hard; // a type hardly narrows its variable down, so it is a test
        }
        auto count = static_cast<double>(node.relation->row_count());
        for (std::size_t column = 0; column < node.slots.size() && count > 0; ++column) {
            count /= bound_[node.slots[column]] ? static_cast<double>(node.relation->columns()[column]->size()) : 1;
        }
        return count;
    }

    Step join(const Node& node) {
        Step step;
        step.source = &node;
        std::vector<std::uint32_t> given;
        for (std::uint32_t column = 0; column < node.slots.size(); ++column) {
            if (bound_[node.slots[column]]) {
                given.push_back(column);
            }
        }
        for (std::uint32_t column = 0; column < node.slots.size(); ++column) {
            if (const std::uint32_t slot = node.slots[column]; !bound_[slot]) {
                step.binds.emplace_back(column, slot);
                bound_[slot] = true;
            }
        }
        step.index = &node.relation->index(given);
        step.repeats = given.size() + step.binds.size() < node.slots.size();
        std::erase(waiting_, &node);
        return step;
    }

    /// Takes the variable that lets the most disjuncts be tested. Those that no uncertain atom has come last, where a
    /// loop only has to count.
    Step enumerate() {
        Step step;
        std::pair<bool, std::ptrdiff_t> best(false, -1);
        for (std::uint32_t slot = 0; slot < rule_.free_variables; ++slot) {
            if (bound_[slot]) {
                continue;
            }
            bound_[slot] = true;
            std::pair<bool, std::ptrdiff_t> merit(false, 0);
            for (const Node* node : waiting_) {
                merit.first = merit.first || (node->is_open() && std::ranges::count(node->slots, slot) > 0);
                merit.second += is_bound(*node) ? 1 : 0;
            }
            bound_[slot] = false;
            if (merit > best) {
                best = merit;
                step.variable = slot;
            }
        }
        bound_[step.variable] = true;
        return step;
    }

    [[nodiscard]] bool is_bound(const Node& node) const {
        return std::ranges::all_of(node.slots, [&](std::uint32_t slot) { return bound_[slot]; });
    }

    void take_tests(Step& step) {
        std::erase_if(waiting_, [&](const Node* node) {
            if (is_bound(*node)) {
                step.tests.push_back(node);
            }
            return is_bound(*node);
        });
    }

    const Rule& rule_;
    std::vector<bool> bound_;
    std::vector<const Node*> waiting_;
};

} // namespace

std::vector<Step> plan_join(const Rule& rule) { return Planner(rule).plan(); }

} // namespace hunch::markov
