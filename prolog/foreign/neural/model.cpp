#include "neural/training/checkpoint.hpp"
#include "neural/training/identity.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

namespace {

using Path = std::filesystem::path;

Program& program_of(Term parts) { return parts.argument(1).object<Program>(); }

/// From `model(Program, Networks, Clauses, Rules)`. Networks has `Name-[Predicate-Labels, ...]` and Clauses has
/// `Text-Heads`, for all that the program declares. Rules has `Text-[Instance-Weight, ...]`.
Model model_of(Term parts) {
    Program& program = program_of(parts);
    const Term networks = parts.argument(2), clauses = parts.argument(3), rules = parts.argument(4);
    Model model;
    networks.for_each([&](Term entry) {
        const auto name = entry.argument(1).as<Atom>();
        auto& use = model.networks[name.text()];
        use.network = std::dynamic_pointer_cast<Network>(program.networks.at(name.handle));
        entry.argument(2).for_each([&](Term labels) {
            use.labels[labels.argument(1).as<std::string>()] = labels.argument(2).as<std::string>();
        });
    });
    clauses.for_each([&](Term entry) {
        const auto text = entry.argument(1).as<std::string>();
        auto& clause = model.clauses[text];
        clause.heads = entry.argument(2).as<std::size_t>();
        for (const auto& [instance, distribution] : program.learnable[text]) {
            if (distribution->trained) {
                clause.instances[instance] = *distribution;
            }
        }
    });
    rules.for_each([&](Term entry) {
        auto& weights = model.rules[entry.argument(1).as<std::string>()];
        entry.argument(2).for_each(
            [&](Term pair) { weights[pair.argument(1).as<std::string>()] = pair.argument(2).as<double>(); });
    });
    return model;
}

std::vector<Term> weight_terms(const Model& model) {
    std::vector<Term> terms;
    for (const auto& [text, weights] : model.rules) {
        for (const auto& [instance, weight] : weights) {
            terms.push_back(compound("weight", text, instance, weight));
        }
    }
    return terms;
}

/// Calls `fill` with the program's model, and makes the result the program's. Plans that exist see it too.
/// Gives `weight(Rule, Instance, Weight)` for each learned weight.
bool replace_model(Term parts, Term weights, const std::function<void(Model&)>& fill) {
    Program& program = program_of(parts);
    const std::scoped_lock lock(program.mutex);
    Model model = model_of(parts);
    fill(model);
    auto old = std::exchange(program.learnable, {});
    for (auto& [text, clause] : model.clauses) {
        for (auto& [instance, loaded] : clause.instances) {
            auto& distribution = program.learnable[text][instance] = old[text][instance];
            if (!distribution || distribution->probabilities.size() != loaded.probabilities.size()) {
                distribution = std::make_shared<Distribution>();
            }
            distribution->probabilities = std::move(loaded.probabilities);
            distribution->trained = true;
        }
    }
    return weights.unify(weight_terms(model));
}

void define_checkpoints(const Definitions& define) {
    // `identity` has `Name-Text`. `found` is `found(Origin, Status)`, with `none` or `status(Finished, Scores)`.
    define("checkpoint_open", [](const Path& path, Term identity, const std::string& origin, Term handle, Term found) {
        Checkpoint::Identity texts;
        identity.for_each(
            [&](Term pair) { texts[pair.argument(1).as<std::string>()] = pair.argument(2).as<std::string>(); });
        const auto checkpoint = std::make_shared<Checkpoint>(path, texts, origin);
        const auto& status = checkpoint->found();
        return handle.unify(checkpoint) &&
               found.unify(status ? compound("found", checkpoint->origin(),
                                             compound("status", status->finished, status->scores))
                                  : compound("found", checkpoint->origin(), "none"));
    });
    define("checkpoint_restore", [](Checkpoint& checkpoint, Trainer& trainer, Term which, Term parts, Term weights) {
        return replace_model(parts, weights, [&](Model& model) {
            if (which.name() == "best") {
                checkpoint.restore_best(trainer, model);
            } else {
                Checkpoint::Sources sources;
                for (const auto& [key, source] : program_of(parts).datasets) {
                    sources[source->name()] = source;
                }
                checkpoint.restore_latest(trainer, model, sources);
            }
        });
    });
    define("checkpoint_note_best", [](Checkpoint& checkpoint, Trainer& trainer, Term parts) {
        const std::scoped_lock lock(program_of(parts).mutex);
        checkpoint.note_best(trainer, model_of(parts));
    });
    define("checkpoint_write", [](Checkpoint& checkpoint, Trainer& trainer, Term parts, Term status) {
        const std::scoped_lock lock(program_of(parts).mutex);
        trainer.require_saveable();
        checkpoint.write(
            trainer, model_of(parts),
            {.finished = status.argument(1).as<bool>(), .scores = status.argument(2).as<std::vector<double>>()});
    });
}

void define_all(const Definitions& define) {
    define("write_model", [](const Path& path, Term parts) {
        const std::scoped_lock lock(program_of(parts).mutex);
        write_safetensors(path, content_of(model_of(parts)));
    });
    define("read_model", [](const Path& path, Term parts, Term weights) {
        return replace_model(parts, weights, [&](Model& model) { load_content(path, read_model_file(path), model); });
    });
    define("model_history", [](Term parts, Term history) {
        const std::scoped_lock lock(program_of(parts).mutex);
        return history.unify(history_of(content_of(model_of(parts))));
    });
    define("model_tensors_digest", [](Term parts, Term digest) {
        const std::scoped_lock lock(program_of(parts).mutex);
        return digest.unify(digest_of(content_of(model_of(parts)).tensors));
    });
    define_checkpoints(define);
}

const Predicates predicates("hunch_neural", define_all);

} // namespace

} // namespace hunch::foreign
