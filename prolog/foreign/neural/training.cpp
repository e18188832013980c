#include "neural/network/device.hpp"
#include "neural/training/identity.hpp"
#include "neural/training/trainer.hpp"
#include "prolog/foreign/neural/concepts.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/words.hpp"

namespace hunch::foreign {

namespace {

constexpr double default_length_bonus = 2;

void read_variational_option(std::string_view name, Term value, VariationalOptions& options) {
    if (name == "rules") {
        options.rules = value.shared<RuleSet>();
    } else if (name == "alpha") {
        options.alpha = value.as<double>();
    } else if (name == "beta") {
        options.beta = value.as<double>();
    } else if (name == "gamma") {
        options.gamma = value.as<double>();
    } else if (name == "sweeps") {
        options.sweeps = value.as<std::size_t>();
    } else if (name == "balance") {
        options.balance = value.as<bool>();
    } else if (name == "prior") {
        options.prior = value.as<double>();
    }
}

/// The options have been checked in Prolog.
TrainingOptions read_options(Term list) {
    TrainingOptions options;
    bool abduces = false;
    bool soft = true;
    std::optional<double> length_bonus;
    list.for_each([&](Term option) {
        const auto name = option.name();
        const Term value = option.argument(1);
        if (name == "method") {
            const auto method = value.name();
            abduces = method == "abduce";
            options.method.assignments = method == "best" ? value.argument(1).as<std::size_t>() : std::size_t{abduces};
        } else if (name == "targets") {
            soft = value.name() == "soft";
        } else if (name == "threshold") {
            options.method.threshold = value.as<double>();
        } else if (name == "length_bonus") {
            length_bonus = value.as<double>();
        } else if (name == "sample") {
            options.sample = value.as<std::size_t>();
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
        } else if (name == "device") {
            options.device = device_named(value.as<std::string>());
        } else if (name == "team") {
            options.team = &value.object<Team>();
        } else {
            read_variational_option(name, value, options.variational);
        }
    });
    options.method.soft = abduces && soft;
    options.method.length_bonus = length_bonus.value_or(abduces ? default_length_bonus : 0);
    return options;
}

bool is_possible(const Plan& plan) { return plan.circuit.roots.at(Plan::first_answer) != Circuit::false_node; }

void define_all(const Definitions& define) {
    define("examples_new", [](Term examples) { return examples.unify(std::make_shared<Examples>()); });
    define("examples_count", [](Examples& examples, Term count) { return count.unify(examples.size()); });
    define("examples_add", [](Program& program, Examples& examples, Term plan_term, Term rows) {
        auto plan = plan_term.shared<Plan>();
        const bool possible = is_possible(*plan);
        if (possible) {
            const std::shared_lock lock(program.mutex);
            examples.add(std::move(plan), program.inputs(rows));
        }
        return possible;
    });
    define("examples_add_scene", [](Program& program, Examples& examples, Term plan_term, Term scene) {
        const auto plan = plan_term.shared<Plan>();
        if (is_possible(*plan)) {
            const std::shared_lock lock(program.mutex);
            InputReader inputs(program);
            examples.add(plan, scene_of(inputs, *plan, scene));
        }
        return is_possible(*plan);
    });
    define("examples_add_reading", [](Program& program, Examples& examples, Term reading) {
        const std::shared_lock lock(program.mutex);
        examples.add(reading_of(program, reading));
    });
    define("examples_keep", [](Examples& examples) { examples.keep_in_every_epoch(); });
    define("examples_digest", [](Program& program, Examples& examples, Term options, Term digest) {
        const std::shared_lock lock(program.mutex);
        return digest.unify(digest_of(examples, read_options(options).variational.rules.get()));
    });
    define("check_device", [](const std::string& name) { device_named(name); });

    define("trainer_new", [](Program& program, Examples& examples, Term options, Term trainer) {
        const std::scoped_lock lock(program.mutex);
        return trainer.unify(std::make_shared<Trainer>(std::exchange(examples, {}), read_options(options)));
    });
    define("trainer_advance",
           [](Program& program, Trainer& trainer, double seconds, std::size_t examples, Term result) {
               const std::scoped_lock lock(program.mutex);
               const Progress& now = trainer.advance(seconds, examples);
               return result.unify(compound(
                   "progress", now.epoch, now.epochs, now.done, now.examples, now.loss, now.finished,
                   compound("readings", now.accepted, now.revised, now.rejected, now.reasoning_seconds, now.seconds)));
           });
    define("trainer_position", [](Trainer& trainer, Term position) {
        const Progress& now = trainer.progress();
        return position.unify(compound("position", now.epoch, now.epochs, now.done, now.examples));
    });
    define("trainer_has_own_noise", [](Trainer& trainer) { return trainer.has_own_noise(); });
    define("trainer_epoch", [](Trainer& trainer, Term list) {
        const auto examples = trainer.epoch();
        return list.unify(std::vector(examples.begin(), examples.end()));
    });
    define("trainer_foresee", [](Program& program, Trainer& trainer, const std::vector<std::size_t>& examples) {
        const std::shared_lock lock(program.mutex);
        trainer.foresee(examples);
    });
    // From `word(Word)` or `rejected`.
    define("trainer_revise", [](Program& program, Trainer& trainer, std::size_t example, Term result) {
        const std::shared_lock lock(program.mutex);
        trainer.revise(example, result.name() == "word" ? std::optional(word_of(result.argument(1))) : std::nullopt);
    });
    define("snapshot_new", [](Program& program, Trainer& trainer, Term snapshot) {
        const std::scoped_lock lock(program.mutex);
        return snapshot.unify(std::make_shared<std::function<void()>>(trainer.snapshot()));
    });
    define("snapshot_restore", [](Program& program, std::function<void()>& snapshot) {
        const std::scoped_lock lock(program.mutex);
        snapshot();
    });
}

const Predicates predicates("hunch_neural", define_all);

} // namespace

} // namespace hunch::foreign
