#include "prolog/host/probability.hpp"

#include "engine/circuit/semiring.hpp"
#include "engine/interrupt.hpp"
#include "neural/data/dataset.hpp"
#include "prolog/host/tensors.hpp"
#include "prolog/host/term_bridge.hpp"

#include <boost/scope/defer.hpp>
#include <boost/scope/scope_exit.hpp>

namespace hunch {

using detail::BatchArgument;
using host::term_of;

namespace {

/// A query that is ready to be evaluated. One that a search answers has no plan, and has its answers already.
struct Posed {
    std::shared_ptr<const Plan> plan = {};
    std::shared_ptr<const AnswerTable> table = {};
    std::vector<Input> slots = {};
    std::vector<Answer> answers = {};
};

Posed filled(const Prepared& query, const std::vector<Input>& tensors) {
    Posed posed{query.plan, query.table};
    posed.slots.reserve(query.slots.size());
    for (const auto& [input, preparer] : query.slots) {
        const Input& row = input.source ? input : tensors[static_cast<std::size_t>(input.row)];
        posed.slots.push_back(preparer ? Input{preparer->prepared(*row.source, row.row), 0} : row);
    }
    return posed;
}

std::vector<Prepared::Slot> read_slots(foreign::Program& program, foreign::Term rows,
                                       const std::vector<Input>& tensors) {
    boost::unordered_flat_map<std::pair<const Source*, std::int64_t>, std::int64_t> numbers;
    for (const Input& tensor : tensors) {
        numbers.try_emplace({tensor.source.get(), tensor.row}, std::ssize(numbers));
    }
    std::vector<Prepared::Slot> slots;
    const std::shared_lock lock(program.mutex);
    rows.for_each([&](foreign::Term row) {
        const auto preparer = program.preparer_of(row);
        const Input input = program.input(preparer ? row.argument(1) : row);
        const auto number = numbers.find({input.source.get(), input.row});
        slots.push_back({number == numbers.end() ? input : Input{nullptr, number->second}, preparer});
    });
    return slots;
}

std::shared_ptr<AnswerTable> read_table(const TermBridge& bridge, std::string_view goal, foreign::Term question) {
    const foreign::Term all;
    const foreign::Term is_ground;
    const foreign::Term names_inputs;
    host::call("hunch_host", "plan_answers", {question, all, is_ground, names_inputs});
    auto table = std::make_shared<AnswerTable>(
        AnswerTable{std::string(goal), {}, is_ground.as<bool>(), names_inputs.as<bool>()});
    all.for_each([&](foreign::Term names) {
        table->bindings.push_back(PL_is_list(names.handle()) != 0 ? bridge.bindings(names) : nullptr);
    });
    return table;
}

/// The queries of one call of the host's, in its engine.
class Asker {
public:
    Asker(Instance& instance, Engine& engine, std::string_view goal)
        : instance_(instance), program_(*instance.program()), prepared_(engine.prepared), goal_(goal) {}

    /// `rows` hold the numbers of `tensors`, which are those of the arguments. `keep` is called if what Prolog has made
    /// serves other tensors too.
    Posed ask_prolog(const std::vector<Term>& arguments, const std::vector<at::Tensor>& tensors,
                     const std::vector<Input>& rows, const std::function<void(const Prepared&)>& keep) {
        static predicate_t find_plan = PL_predicate("plan", 4, "hunch_host");
        static const functor_t planned = foreign::functor("plan", 4);
        const fid_t frame = PL_open_foreign_frame();
        BOOST_SCOPE_DEFER[&] { PL_close_foreign_frame(frame); };
        boost::scope::scope_exit note_effects([] { Activity(); });

        TermBridge bridge(program_);
        bridge.lend(tensors, rows);
        const foreign::Term result;
        host::call(find_plan, {instance_.module(), term_of(std::string(goal_)), bridge.to_prolog(arguments), result});
        if (!result.has_functor(planned)) {
            Posed posed;
            result.for_each([&](foreign::Term pair) {
                posed.answers.emplace_back(bridge.bindings(pair.argument(1)), pair.argument(2).as<double>());
            });
            return posed;
        }
        Prepared query;
        auto& [plan, table, slots] = query;
        plan = result.argument(1).shared<Plan>();
        table = prepared_.find(*plan, goal_);
        if (!table) {
            table = read_table(bridge, goal_, result.argument(3));
            if (!table->names_inputs) {
                prepared_.keep(plan, table);
            }
        }
        slots = read_slots(program_, result.argument(2), rows);
        const bool is_general = result.argument(4).as<bool>();
        note_effects.set_active(!is_general);
        if (is_general && !table->names_inputs) {
            keep(query);
        }
        return filled(query, rows);
    }

    /// Prolog is left out if it has seen such a query, and nothing that could change a program has run since.
    Posed pose(const std::vector<Term>& arguments) {
        auto [signature, tensors] = signature_of(arguments);
        signature.append("?- ").append(goal_);
        const auto rows = copies_of(tensors);
        const auto stamp = Activity::stamp();
        if (const Prepared* known = stamp ? prepared_.find(*stamp, signature) : nullptr) {
            return filled(*known, rows);
        }
        const bool may_keep = stamp && !tensors.empty() && host::call("hunch_host_process", "has_no_threads", {});
        return ask_prolog(arguments, tensors, rows, [&](const Prepared& query) {
            if (may_keep) {
                prepared_.keep(*stamp, signature, query);
            }
        });
    }

    void evaluate(std::span<Posed> all) const {
        std::vector<PlannedGoal> goals;
        for (const Posed& query : all) {
            if (query.plan) {
                goals.push_back({query.plan.get(), query.slots});
            }
        }
        std::shared_lock lock(program_.mutex);
        const auto weights = joint_probabilities(goals);
        lock.unlock();

        Marginals marginals;
        std::span<const double> rest = weights;
        for (Posed& query : all) {
            if (query.plan) {
                check_interrupt();
                const Circuit& circuit = query.plan->circuit;
                marginals.compute(circuit, rest.first(circuit.weight_count()));
                rest = rest.subspan(circuit.weight_count());
                query.answers = answers_of(query, marginals);
            }
        }
    }

private:
    static std::vector<Answer> answers_of(const Posed& query, const Marginals& marginals) {
        foreign::require_possible_evidence(marginals.log_probability(Plan::evidence_root) != log_of_zero);
        const auto ranking = query.plan->ranked_answers(marginals);
        std::vector<Answer> answers;
        answers.reserve(ranking.size());
        for (const auto& [root, probability] : ranking) {
            if (const auto& bindings = query.table->bindings[root - Plan::first_answer]) {
                answers.emplace_back(bindings, probability);
            }
        }
        if (ranking.empty() && query.table->is_ground) {
            answers.emplace_back(nullptr, 0.0);
        }
        return answers;
    }

    Instance& instance_;
    foreign::Program& program_;
    PreparedQueries& prepared_;
    std::string_view goal_;
};

/// The queries of a batch. Those that differ only in the rows of its tensors go through Prolog once.
class BatchQueries {
public:
    explicit BatchQueries(const std::vector<BatchArgument>& arguments) : arguments_(arguments) {
        std::vector<Term> shared;
        for (const BatchArgument& argument : arguments) {
            if (const auto* each = std::get_if<Each>(&argument)) {
                expect_size(each->values.size());
            } else {
                shared.push_back(std::get<Term>(argument));
            }
        }
        columns_ = signature_of(shared).tensors;
        for (const at::Tensor& column : columns_) {
            rows_.push_back({std::make_shared<Dataset>(tensor_source_name, column), 0});
            expect_size(static_cast<std::size_t>(column.size(0)));
        }
    }

    [[nodiscard]] std::size_t size() const {
        if (!size_) {
            fail("a batch needs a tensor or hunch::Each among its arguments");
        }
        return *size_;
    }

    Posed pose(Asker& asker, std::size_t index) {
        std::vector<Term> own;
        for (const BatchArgument& argument : arguments_) {
            if (const auto* each = std::get_if<Each>(&argument)) {
                own.push_back(each->values[index]);
            }
        }
        auto [signature, tensors] = signature_of(own);
        auto rows = copies_of(tensors);
        for (const Input& column : rows_) {
            rows.push_back({column.source, static_cast<std::int64_t>(index)});
        }
        if (const Prepared* known = prepared_.find(0, signature)) {
            return filled(*known, rows);
        }

        RowViews views;
        for (const at::Tensor& column : columns_) {
            tensors.push_back(views[column.unsafeGetTensorImpl()] = column[static_cast<std::int64_t>(index)]);
        }
        std::vector<Term> values;
        for (const BatchArgument& argument : arguments_) {
            const auto* each = std::get_if<Each>(&argument);
            values.push_back(each != nullptr ? each->values[index] : with_rows(std::get<Term>(argument), views));
        }
        return asker.ask_prolog(values, tensors, rows,
                                [&](const Prepared& query) { prepared_.keep(0, signature, query); });
    }

private:
    using RowViews = boost::unordered_flat_map<const void*, at::Tensor>;

    void expect_size(std::size_t size) {
        if (const std::size_t expected = size_.value_or(size); expected != size) {
            fail("the arguments of a batch must be of one length, and they have {} and {} rows", expected, size);
        }
        size_ = size;
    }

    static Term with_rows(const Term& term, const RowViews& views) {
        if (term.kind() == Term::Kind::tensor) {
            return views.at(term.as<at::Tensor>().unsafeGetTensorImpl());
        }
        if (term.arguments().empty()) {
            return term;
        }
        std::vector<Term> parts;
        for (const Term& part : term.arguments()) {
            parts.push_back(with_rows(part, views));
        }
        return term.kind() == Term::Kind::list ? Term(parts) : Term::compound(term.name(), std::move(parts));
    }

    const std::vector<BatchArgument>& arguments_;
    std::optional<std::size_t> size_;
    std::vector<at::Tensor> columns_;
    std::vector<Input> rows_; // the first of each column
    PreparedQueries prepared_;
};

} // namespace

std::vector<Answer> probabilities(Instance& instance, const Limits& limits, std::string_view goal,
                                  const std::vector<Term>& arguments) {
    Posed posed;
    const auto engine = instance.borrow_engine();
    engine->run_passively(limits, [&] {
        Asker asker(instance, *engine, goal);
        posed = asker.pose(arguments);
        asker.evaluate({&posed, 1});
    });
    return std::move(posed.answers);
}

std::vector<std::vector<Answer>> batch_probabilities(Instance& instance, const Limits& limits, std::string_view goal,
                                                     const std::vector<BatchArgument>& arguments) {
    constexpr std::size_t most_at_once = 1024;
    std::vector<std::vector<Answer>> results;
    const auto engine = instance.borrow_engine();
    engine->run_passively(limits, [&] {
        Asker asker(instance, *engine, goal);
        BatchQueries batch(arguments);
        results.reserve(batch.size());
        for (std::vector<Posed> part; results.size() < batch.size(); part.clear()) {
            while (part.size() < std::min(most_at_once, batch.size() - results.size())) {
                part.push_back(batch.pose(asker, results.size() + part.size()));
            }
            asker.evaluate(part);
            for (Posed& posed : part) {
                results.push_back(std::move(posed.answers));
            }
        }
    });
    return results;
}

} // namespace hunch
