#include "neural/training/trainer.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

namespace {

/// The options have been checked in Prolog.
TrainingOptions read_options(Term list) {
    TrainingOptions options;
    list.for_each([&](Term option) {
        const auto name = option.name();
        const Term value = option.argument(1);
        if (name == "method") {
            const auto method = value.name();
            options.method.assignments =
                method == "best" ? value.argument(1).as<std::size_t>() : std::size_t{method == "abduce"};
        } else if (name == "epochs") {
            options.epochs = value.as<std::size_t>();
        } else if (name == "batch") {
            options.batch = value.as<std::size_t>();
        } else if (name == "seed") {
            options.seed = static_cast<std::uint64_t>(value.as<std::int64_t>());
        } else if (name == "learning_rate") {
            options.learning_rate = value.as<double>();
        } else if (name == "threads") {
            options.threads = value.as<int>();
        }
    });
    return options;
}

void define_all(const Definitions& define) {
    define("examples_new", [](Term examples) { return examples.unify(std::make_shared<Examples>()); });
    define("examples_count", [](Examples& examples, Term count) { return count.unify(examples.size()); });
    define("examples_add", [](Program& program, Examples& examples, Term plan_term, Term rows) {
        auto plan = plan_term.shared<Plan>();
        const bool possible = plan->circuit.roots.at(Plan::first_answer) != Circuit::false_node;
        if (possible) {
            const std::shared_lock lock(program.mutex);
            examples.add(std::move(plan), program.inputs(rows));
        }
        return possible;
    });

    define("trainer_new", [](Program& program, Examples& examples, Term options, Term trainer) {
        const std::scoped_lock lock(program.mutex);
        return trainer.unify(std::make_shared<Trainer>(std::exchange(examples, {}), read_options(options)));
    });
    define("trainer_advance",
           [](Program& program, Trainer& trainer, double seconds, std::size_t examples, Term result) {
               const std::scoped_lock lock(program.mutex);
               const Progress& now = trainer.advance(seconds, examples);
               return result.unify(
                   compound("progress", now.epoch, now.epochs, now.done, now.examples, now.loss, now.finished));
           });
}

const Predicates predicates("hunch_neural", define_all);

} // namespace

} // namespace hunch::foreign
