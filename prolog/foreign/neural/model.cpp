#include "engine/error.hpp"
#include "neural/network/layers.hpp"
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

void declare_layers(Program& program, Atom name, const std::string& architecture, Term layer_list) {
    std::vector<LayerSpec> layers;
    layer_list.for_each([&](Term layer) {
        layers.push_back(
            {.name = layer.argument(1).as<std::string>(), .arguments = layer.argument(2).as<std::vector<double>>()});
    });
    program.add_network(name, std::make_shared<Network>(name.text(), architecture, layer_chain(std::move(layers))));
}

void define_all(const Definitions& define) {
    define("declare_layers", [](Program& program, Atom name, const std::string& architecture, Term layers) {
        declare_layers(program, name, architecture, layers);
    });

    define("put_on_backbone", [](Program& program, Atom name, Atom backbone) {
        const std::scoped_lock lock(program.mutex);
        dynamic_cast<Network&>(*program.networks.at(name.handle)).put_on([&program, backbone, reader = name.text()] {
            const auto found = program.networks.find(backbone.handle);
            if (found == program.networks.end()) {
                fail("network {} is on the backbone {}, which is not declared", reader, backbone.text());
            }
            return std::dynamic_pointer_cast<Network>(found->second);
        });
        PL_register_atom(backbone.handle);
    });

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
