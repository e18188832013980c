#include "engine/markov/inner_loop.hpp"

#include <algorithm>
#include <numeric>

namespace hunch::markov {

namespace {

constexpr std::size_t shortest_bundle = 4;
constexpr std::size_t most_known_literals = 1U << 22U;
constexpr std::size_t values_per_step = 8;
constexpr std::size_t literals_per_bundle = 8;

} // namespace

bool InnerLoop::suits(const Rule& rule, const Step& step) {
    return rule.weight != hard && rule.keyed_weights.empty() && step.source == nullptr &&
           rule.domains[step.variable]->size() >= 2 * shortest_bundle &&
           std::ranges::count_if(step.tests, &Node::is_open) <=
               std::ptrdiff_t{decltype(Bundle::lines)::static_capacity};
}

InnerLoop::InnerLoop(const Rule& rule, const Step& step, Network& network)
    : network_(network), weight_(rule.sign * rule.weight), variable_(step.variable),
      values_(rule.domains[step.variable]->members()) {
    for (const Node* test : step.tests) {
        (test->is_open() ? open_ : closed_).push_back({.leaf = test});
    }
}

std::span<const Literal> InnerLoop::literals(Column& column, std::span<Constant> binding) {
    Key key;
    for (const std::uint32_t slot : column.leaf->slots) {
        key.push_back(slot == variable_ ? 0 : binding[slot]);
    }
    if (column.known.size() * values_.size() > most_known_literals) {
        column.known.clear();
    }
    auto& found = column.known[key];
    if (found.empty()) {
        found.reserve(values_.size());
        for (const Constant value : values_) {
            binding[variable_] = value;
            found.push_back(column.leaf->value(binding));
        }
        result_.work += values_.size();
    }
    return found;
}

const InnerLoop::Result& InnerLoop::run(std::span<Constant> binding, std::span<const Literal> outer) {
    result_.size = 0;
    result_.work = values_.size() / values_per_step;
    result_.left_over.clear();
    const bool has_rivals = network_.atom_count() != network_.variable_count();
    if (!open_.empty() && (has_rivals || outer.empty() || outer.size() > decltype(Bundle::shared)::static_capacity)) {
        result_.left_over.assign(values_.begin(), values_.end());
        return result_;
    }
    matters_.assign(values_.size(), 1);
    for (Column& column : closed_) {
        std::ranges::transform(matters_, literals(column, binding), matters_.begin(),
                               [](std::uint32_t so_far, Literal literal) { return literal == truth ? 0 : so_far; });
    }
    if (const std::uint32_t count = std::reduce(matters_.begin(), matters_.end()); count > 0) {
        scratch_.assign(outer.begin(), outer.end());
        const auto add = [&](std::span<const Literal> clause) {
            if (open_.empty()) {
                network_.add_clause(clause, weight_ * count);
                result_.size += clause.size() > 1 ? clause.size() : 0;
            } else {
                add_bundles(binding, clause);
            }
        };
        network_.normalise(scratch_, std::cref(add));
    }
    return result_;
}

void InnerLoop::add_bundles(std::span<Constant> binding, std::span<const Literal> shared) {
    const auto first = literals(open_.front(), binding);
    const auto last = open_.size() > 1 ? literals(open_.back(), binding) : first;
    const bool has_two = open_.size() > 1;
    // An atom that is decided, or is in the clause twice, is not independent of the others.
    const auto is_plain = [&](std::size_t at) {
        bool plain = matters_[at] != 0 && !is_decided(first[at]) && !is_decided(last[at]) &&
                     (!has_two || atom_of(first[at]) != atom_of(last[at]));
        for (const Literal literal : shared) {
            plain = plain && atom_of(literal) != atom_of(first[at]) && atom_of(literal) != atom_of(last[at]);
        }
        return plain;
    };
    for (std::size_t begin = 0, end = 0; begin < values_.size(); begin = end) {
        end = begin + 1;
        if (is_plain(begin)) {
            while (end < values_.size() && first[end] == first[end - 1] + 2 && last[end] == last[end - 1] + 2 &&
                   is_plain(end)) {
                ++end;
            }
        }
        if (end - begin >= shortest_bundle) {
            Bundle& bundle = network_.bundles.emplace_back();
            bundle.shared.assign(shared.begin(), shared.end());
            bundle.lines = {first[begin], last[begin]};
            bundle.lines.resize(open_.size());
            bundle.length = static_cast<std::uint32_t>(end - begin);
            bundle.weight = weight_;
            result_.size += literals_per_bundle;
        } else if (matters_[begin] != 0) {
            result_.left_over.insert(result_.left_over.end(), &values_[begin], &values_[end - 1] + 1);
        }
    }
}

} // namespace hunch::markov
