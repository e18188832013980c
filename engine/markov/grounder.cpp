#include "engine/markov/grounder.hpp"

#include "engine/interrupt.hpp"
#include "engine/markov/inner_loop.hpp"
#include "engine/markov/join.hpp"
#include "engine/markov/satisfy.hpp"

#include <algorithm>
#include <utility>

namespace hunch::markov {

namespace {

using Kind = Node::Kind;

// A step that keeps nothing costs time but no memory, so there may be more of them.
constexpr std::size_t steps_per_literal = 20;
constexpr std::size_t steps_between_reports = 1U << 20U;
constexpr std::uint32_t no_variable = ~std::uint32_t{0};

/// A ground formula from which the evidence is gone: a literal, or a connective over two or more parts.
struct Tree {
    Literal literal = falsity;
    bool is_any = false;
    std::vector<Tree> parts = {};

    static Tree connective(bool is_any) { return {.literal = is_any ? falsity : truth, .is_any = is_any}; }

    /// False once the part has decided the connective.
    bool add(Tree part) {
        if (part.parts.empty() && is_decided(part.literal)) {
            if (part.literal != literal) {
                *this = std::move(part);
                return false;
            }
        } else if (!part.parts.empty() && part.is_any == is_any) {
            std::ranges::move(part.parts, std::back_inserter(parts));
        } else {
            parts.push_back(std::move(part));
        }
        return true;
    }
    Tree finished() && { return std::move(parts.size() == 1 ? parts.front() : *this); }
};

class Grounder {
public:
    Grounder(const Theory& theory, std::span<const Rule> rules, const Sink& sink, Network* bulk)
        : theory_(theory), rules_(rules), sink_(sink), bulk_(bulk), costs_(rules.size()),
          size_(theory.base.atom_count()) {}

    void run() {
        for (const Rule& rule : rules_) {
            const bool is_idle = rule.weight == 0 && rule.keyed_weights.empty() && !rule.learnable;
            if (rule.weight != hard && (is_idle || std::ranges::none_of(rule.disjuncts, &Node::is_open))) {
                continue;
            }
            rule_ = &rule;
            steps_ = plan_join(rule);
            is_flat_ = std::ranges::all_of(rule.disjuncts, &Node::is_leaf);
            binding_.assign(rule.domains.size(), 0);
            binding_.insert(binding_.end(), rule.constants.begin(), rule.constants.end());
            inner_loop_.reset();
            if (bulk_ != nullptr && is_flat_ && steps_.size() > 1 && InnerLoop::suits(rule, steps_.back())) {
                inner_loop_.emplace(rule, steps_.back(), *bulk_);
            }
            visit(0, falsity, no_variable);
            check_limits();
        }
    }

private:
    void check_limits() {
        const std::size_t cost = (size_ * steps_per_literal) + work_;
        const auto current = static_cast<std::size_t>(rule_ - rules_.data());
        costs_[current] += cost - std::exchange(charged_, cost);
        if (size_ > theory_.size_limit || work_ > theory_.size_limit * steps_per_literal) {
            throw Culprit(Culprit::Problem::too_large,
                          rules_[std::ranges::max_element(costs_) - costs_.begin()].source);
        }
        check_interrupt();
        theory_.progress("grounding", static_cast<double>(current) / static_cast<double>(rules_.size()));
    }

    void spend(std::size_t steps = 1) {
        work_ += steps;
        if (work_ >= next_report_) {
            next_report_ = work_ + steps_between_reports;
            check_limits();
        }
    }

    /// False if the grounding no longer matters. `witness` is the observed variable that satisfies it, if any.
    bool extend(Literal literal, std::uint32_t& witness) {
        if (is_decided(literal)) {
            return literal == falsity;
        }
        if (theory_.observation(atom_of(literal)) == (is_negative(literal) ? Observation::no : Observation::yes)) {
            const std::uint32_t variable = theory_.base.variable_of[atom_of(literal)];
            if (witness != no_variable && witness != variable) {
                return false;
            }
            witness = variable;
        }
        clause_.push_back(literal);
        return true;
    }

    void visit(std::size_t depth, Literal joined, std::uint32_t witness) {
        spend();
        const std::size_t size = clause_.size();
        if (extend(joined, witness) && std::ranges::all_of(steps_[depth].tests, [&](const Node* test) {
                return extend(test->value(binding_), witness);
            })) {
            if (depth + 1 < steps_.size()) {
                loop(depth + 1, witness);
            } else if (is_flat_) {
                emit();
            } else {
                expand_nested();
            }
        }
        clause_.resize(size);
    }

    void loop(std::size_t depth, std::uint32_t witness) {
        const Step& step = steps_[depth];
        if (inner_loop_ && depth + 1 == steps_.size()) {
            const auto& result = inner_loop_->run(binding_, clause_);
            size_ += result.size;
            spend(result.work);
            for (const Constant constant : result.left_over) {
                binding_[step.variable] = constant;
                visit(depth, falsity, witness);
            }
            return;
        }
        if (step.source == nullptr) {
            for (const Constant constant : rule_->domains[step.variable]->members()) {
                binding_[step.variable] = constant;
                visit(depth, falsity, witness);
            }
            return;
        }
        const Relation& relation = *step.source->relation;
        for (const std::uint32_t row : relation.rows(*step.index, step.source->slots, binding_)) {
            bool fits = true;
            for (const auto& [column, slot] : step.binds) {
                binding_[slot] = relation.constant(row, column);
                fits = fits && rule_->domains[slot]->position(binding_[slot]) != Domain::absent;
            }
            for (std::size_t column = 0; step.repeats && column < step.source->slots.size(); ++column) {
                fits = fits && binding_[step.source->slots[column]] == relation.constant(row, column);
            }
            visit(depth, fits ? opposite(relation.literal(row)) : truth, witness);
        }
    }

    void emit() {
        if (clause_.size() < 2) {
            deliver(clause_);
        } else {
            scratch_ = clause_;
            theory_.base.normalise(scratch_, deliver_);
        }
    }

    void deliver(std::span<const Literal> clause) {
        if (!clause.empty()) {
            size_ += sink_(*rule_, binding_, clause);
            if (size_ > theory_.size_limit) {
                check_limits();
            }
        } else if (rule_->weight == hard) {
            throw Culprit(Culprit::Problem::broken, rule_->source, std::span(binding_).first(rule_->free_variables));
        }
    }

    void expand_nested() {
        Tree tree = Tree::connective(true);
        for (const Node& node : rule_->disjuncts) {
            if (!node.is_leaf() && !tree.add(instance(node))) {
                break;
            }
        }
        expand(std::move(tree).finished());
    }

    Tree instance(const Node& node) {
        spend();
        if (node.is_leaf()) {
            return {.literal = node.value(binding_)};
        }
        Tree tree = Tree::connective(node.kind == Kind::any || node.kind == Kind::exists);
        const bool quantifies = !node.slots.empty();
        const std::size_t count = quantifies ? rule_->domains[node.slots[0]]->size() : node.parts.size();
        for (std::size_t index = 0; index < count; ++index) {
            if (quantifies) {
                binding_[node.slots[0]] = rule_->domains[node.slots[0]]->members()[index];
            }
            if (!tree.add(instance(node.parts[quantifies ? 0 : index]))) {
                break;
            }
        }
        return std::move(tree).finished();
    }

    Tree assuming(const Tree& tree, Literal assumed) {
        spend();
        if (tree.parts.empty()) {
            const Literal decided = tree.literal == assumed ? truth : falsity;
            return {.literal = atom_of(tree.literal) == atom_of(assumed) ? decided : tree.literal};
        }
        Tree result = Tree::connective(tree.is_any);
        for (const Tree& part : tree.parts) {
            if (!result.add(assuming(part, assumed))) {
                break;
            }
        }
        return std::move(result).finished();
    }

    /// Emits one clause for each of the disjoint ways in which the tree is false, by Shannon expansion.
    void expand(Tree tree) {
        const std::size_t size = clause_.size();
        while (!tree.parts.empty()) {
            if (!tree.is_any && rule_->weight == hard) { // these need not be disjoint
                for (Tree& part : tree.parts) {
                    expand(std::move(part));
                }
                tree = {.literal = truth};
            } else if (!tree.is_any || !take_literals(tree)) {
                const Tree* first = &tree;
                while (!first->parts.empty()) {
                    first = first->parts.data();
                }
                const Literal literal = first->literal;
                clause_.push_back(literal);
                const std::size_t work_before = work_;
                Tree rest = assuming(tree, opposite(literal));
                const std::size_t held = work_ - work_before; // each level of the recursion holds such a copy
                size_ += held;
                expand(std::move(rest));
                size_ -= held;
                clause_.back() = opposite(literal);
                tree = assuming(tree, literal);
            }
        }
        if (tree.literal != truth) {
            if (tree.literal != falsity) {
                clause_.push_back(tree.literal);
            }
            emit();
        }
        clause_.resize(size);
    }

    /// Moves a disjunction's literals to the clause, and says whether there were any.
    bool take_literals(Tree& tree) {
        const std::size_t size = clause_.size();
        Tree rest = Tree::connective(true);
        for (Tree& part : tree.parts) {
            if (part.parts.empty()) {
                clause_.push_back(part.literal);
            } else {
                rest.parts.push_back(std::move(part));
            }
        }
        tree = std::move(rest).finished();
        return clause_.size() > size;
    }

    const Theory& theory_;
    std::span<const Rule> rules_;
    const Sink& sink_;
    Network* bulk_;
    Network::Emit deliver_ = [this](auto clause) { deliver(clause); };
    std::vector<std::size_t> costs_; // by rule
    std::size_t size_, work_ = 0, charged_ = 0, next_report_ = steps_between_reports;

    const Rule* rule_ = nullptr;
    std::vector<Step> steps_;
    bool is_flat_ = true;
    std::optional<InnerLoop> inner_loop_;
    std::vector<Constant> binding_;
    std::vector<Literal> clause_, scratch_;
};

} // namespace

void ground(const Theory& theory, std::span<const Rule> rules, const Sink& sink, Network* bulk) {
    Grounder(theory, rules, sink, bulk).run();
}

Culprit blame_hard_clause(const Theory& theory, std::size_t number) {
    Culprit culprit(Culprit::Problem::unsatisfiable, Culprit::no_rule);
    std::size_t next = theory.base.clause_count();
    for (const Rule& rule : theory.rules) {
        if (rule.weight == hard) {
            ground(theory, {&rule, 1}, [&](const Rule&, Relation::Binding binding, auto) {
                if (next++ == number) {
                    culprit = Culprit(culprit.problem, rule.source, binding.first(rule.free_variables));
                }
                return 0;
            });
        }
    }
    return culprit;
}

void require_satisfiable(const Theory& theory, const Network& network) {
    try {
        Random random; // NOLINT(bugprone-random-generator-seed): any world will do
        satisfy(network, random);
    } catch (const Unsatisfiable& error) {
        throw blame_hard_clause(theory, error.hard_clause);
    }
}

} // namespace hunch::markov
