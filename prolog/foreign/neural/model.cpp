#include "neural/storage/model_file.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

namespace {

using Path = std::filesystem::path;

/// `networks` has `Name-[Predicate-Labels, ...]` and `clauses` has `Text-Heads`, for all that the program declares.
/// `rules` has `Text-[Instance-Weight, ...]`.
Model model_of(Program& program, Term networks, Term clauses, Term rules) {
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

void define_all(const Definitions& define) {
    define("write_model", [](Program& program, const Path& path, Term networks, Term clauses, Term rules) {
        const std::scoped_lock lock(program.mutex);
        save_model(path, model_of(program, networks, clauses, rules));
    });
    define("read_model", [](Program& program, const Path& path, Term networks, Term clauses, Term rules, Term weights) {
        const std::scoped_lock lock(program.mutex);
        Model model = model_of(program, networks, clauses, rules);
        load_model(path, model);
        program.learnable.clear();
        for (auto& [text, clause] : model.clauses) {
            for (auto& [instance, distribution] : clause.instances) {
                distribution.trained = true;
                program.learnable[text][instance] = std::make_shared<Distribution>(std::move(distribution));
            }
        }
        return weights.unify(weight_terms(model));
    });
}

const Predicates predicates("hunch_neural", define_all);

} // namespace

} // namespace hunch::foreign
