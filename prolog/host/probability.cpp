#include "prolog/host/probability.hpp"

#include "engine/circuit/semiring.hpp"
#include "engine/interrupt.hpp"
#include "neural/data/dataset.hpp"
#include "prolog/host/term_bridge.hpp"

#include <boost/scope/defer.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

namespace hunch {

using detail::BatchArgument;
using host::term_of;

namespace {

/// A goal that is ready to be evaluated. A goal that a search answers has no plan, and has its answers already.
struct Posed {
    std::shared_ptr<const Plan> plan;
    std::shared_ptr<const AnswerTable> table;
    std::vector<Input> slots;
    std::vector<Answer> answers;
};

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

Posed pose(Instance& instance, Engine& engine, TermBridge& bridge, std::string_view goal,
           const std::vector<Term>& arguments) {
    static predicate_t find_plan = PL_predicate("plan", 4, "hunch_host");
    static const functor_t planned = foreign::functor("plan", 3);
    const foreign::Term result;
    host::call(find_plan, {instance.module(), term_of(std::string(goal)), bridge.lend(arguments), result});
    Posed posed;
    if (!result.has_functor(planned)) {
        result.for_each([&](foreign::Term pair) {
            posed.answers.emplace_back(bridge.bindings(pair.argument(1)), pair.argument(2).as<double>());
        });
        return posed;
    }
    posed.plan = result.argument(1).shared<Plan>();
    posed.table = engine.answer_tables.find(*posed.plan, goal);
    if (!posed.table) {
        posed.table = read_table(bridge, goal, result.argument(3));
        if (!posed.table->names_inputs) {
            engine.answer_tables.keep(posed.plan, posed.table);
        }
    }
    const std::shared_lock lock(instance.program()->mutex);
    posed.slots = instance.program()->inputs(result.argument(2));
    return posed;
}

void evaluate(foreign::Program& program, std::span<Posed> all) {
    std::vector<PlannedGoal> goals;
    for (const Posed& posed : all) {
        if (posed.plan) {
            goals.push_back({posed.plan.get(), posed.slots});
        }
    }
    std::shared_lock lock(program.mutex);
    const auto weights = joint_probabilities(goals);
    lock.unlock();

    Marginals marginals;
    std::span<const double> rest = weights;
    for (auto& [plan, table, slots, answers] : all) {
        if (!plan) {
            continue;
        }
        check_interrupt();
        marginals.compute(plan->circuit, rest.first(plan->circuit.weight_count()));
        rest = rest.subspan(plan->circuit.weight_count());
        foreign::require_possible_evidence(marginals.log_probability(Plan::evidence_root) != log_of_zero);
        const auto ranking = plan->ranked_answers(marginals);
        answers.reserve(ranking.size());
        for (const auto& [root, probability] : ranking) {
            if (const auto& bindings = table->bindings[root - Plan::first_answer]) {
                answers.emplace_back(bindings, probability);
            }
        }
        if (ranking.empty() && table->is_ground) {
            answers.emplace_back(nullptr, 0.0);
        }
    }
}

/// Poses the queries of a batch. Those that differ only in the rows of its tensors go through Prolog once.
class Batch {
public:
    Batch(Instance& instance, Engine& engine, std::string_view goal, const std::vector<BatchArgument>& arguments)
        : instance_(instance), engine_(engine), goal_(goal), arguments_(arguments) {
        for (const BatchArgument& argument : arguments) {
            if (const auto* each = std::get_if<Each>(&argument)) {
                expect_size(each->values.size());
            } else {
                for_each_tensor(std::get<Term>(argument), [&](const at::Tensor& rows) { add_column(rows); });
            }
        }
    }

    [[nodiscard]] std::size_t size() const {
        if (!size_) {
            fail("a batch needs a tensor or hunch::Each among its arguments");
        }
        return *size_;
    }

    Posed pose_query(std::size_t index) {
        const auto key = key_of(index);
        if (const auto earlier = key ? reusable_.find(*key) : reusable_.end(); earlier != reusable_.end()) {
            Posed posed = earlier->second;
            for (Input& slot : posed.slots) {
                if (sources_.contains(slot.source.get())) {
                    slot.row = static_cast<std::int64_t>(index);
                }
            }
            return posed;
        }
        Posed posed = ask(index);
        // A plan without slots was made for the very rows of this query, or from a state that may change.
        if (key && !posed.slots.empty() && !posed.table->names_inputs && reusable_.size() < most_reusable) {
            reusable_.emplace(*key, posed);
        }
        return posed;
    }

private:
    using Rows = boost::unordered_flat_map<const void*, at::Tensor>;
    static constexpr std::size_t most_reusable = 10'000;

    void expect_size(std::size_t size) {
        if (size_.value_or(size) != size) {
            fail("the arguments of a batch must be of one length, and they have {} and {} rows", size_.value_or(0),
                 size);
        }
        size_ = size;
    }

    void add_column(const at::Tensor& rows) {
        if (auto& column = columns_[rows.unsafeGetTensorImpl()]; !column.second) {
            column = {rows, std::make_shared<Dataset>(TermBridge::source_name, rows)};
            sources_.insert(column.second.get());
            expect_size(static_cast<std::size_t>(rows.size(0)));
        }
    }

    /// The text of the query's own values. There is none if they hold a tensor.
    [[nodiscard]] std::optional<std::string> key_of(std::size_t index) const {
        std::string key;
        bool has_tensor = false;
        for (const BatchArgument& argument : arguments_) {
            if (const auto* each = std::get_if<Each>(&argument)) {
                for_each_tensor(each->values[index], [&](const at::Tensor&) { has_tensor = true; });
                key += each->values[index].text() + ' ';
            }
        }
        return has_tensor ? std::nullopt : std::optional(key);
    }

    static Term with_rows(const Term& term, const Rows& rows) {
        if (term.kind() == Term::Kind::tensor) {
            return rows.at(term.as<at::Tensor>().unsafeGetTensorImpl());
        }
        if (term.arguments().empty()) {
            return term;
        }
        std::vector<Term> parts;
        for (const Term& part : term.arguments()) {
            parts.push_back(with_rows(part, rows));
        }
        return term.kind() == Term::Kind::list ? Term(parts) : Term::compound(term.name(), std::move(parts));
    }

    Posed ask(std::size_t index) {
        const fid_t frame = PL_open_foreign_frame();
        BOOST_SCOPE_DEFER[&] { PL_close_foreign_frame(frame); };
        const auto row = static_cast<std::int64_t>(index);
        TermBridge bridge(*instance_.program());
        Rows rows;
        for (const auto& [identity, column] : columns_) {
            bridge.lend(rows[identity] = column.first[row], {column.second, row});
        }
        std::vector<Term> values;
        for (const BatchArgument& argument : arguments_) {
            const auto* each = std::get_if<Each>(&argument);
            values.push_back(each != nullptr ? each->values[index] : with_rows(std::get<Term>(argument), rows));
        }
        return pose(instance_, engine_, bridge, goal_, values);
    }

    Instance& instance_;
    Engine& engine_;
    std::string_view goal_;
    const std::vector<BatchArgument>& arguments_;
    std::optional<std::size_t> size_;
    boost::unordered_flat_map<const void*, std::pair<at::Tensor, std::shared_ptr<const Source>>> columns_;
    boost::unordered_flat_set<const Source*> sources_;
    boost::unordered_flat_map<std::string, Posed> reusable_;
};

} // namespace

std::vector<Answer> probabilities(Instance& instance, const Limits& limits, std::string_view goal,
                                  const std::vector<Term>& arguments) {
    Posed posed;
    const auto engine = instance.borrow_engine();
    engine->run(limits, [&] {
        TermBridge bridge(*instance.program());
        posed = pose(instance, *engine, bridge, goal, arguments);
        evaluate(*instance.program(), {&posed, 1});
    });
    return std::move(posed.answers);
}

std::vector<std::vector<Answer>> batch_probabilities(Instance& instance, const Limits& limits, std::string_view goal,
                                                     const std::vector<BatchArgument>& arguments) {
    constexpr std::size_t most_at_once = 1024;
    std::vector<std::vector<Answer>> results;
    const auto engine = instance.borrow_engine();
    engine->run(limits, [&] {
        Batch batch(instance, *engine, goal, arguments);
        results.reserve(batch.size());
        for (std::vector<Posed> part; results.size() < batch.size(); part.clear()) {
            while (part.size() < std::min(most_at_once, batch.size() - results.size())) {
                part.push_back(batch.pose_query(results.size() + part.size()));
            }
            evaluate(*instance.program(), part);
            for (Posed& posed : part) {
                results.push_back(std::move(posed.answers));
            }
        }
    });
    return results;
}

} // namespace hunch
