#include "engine/error.hpp"
#include "neural/network/device.hpp"
#include "neural/network/layers.hpp"
#include "neural/network/module_file.hpp"
#include "neural/network/network.hpp"
#include "neural/storage/weights.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

namespace {

using Path = std::filesystem::path;

/// From `settings(Outputs, Frozen, WeightFiles, Megabytes, Device)`, where Frozen may be `open`.
struct Settings {
    explicit Settings(Term term)
        : options{.probabilities = term.argument(1).name() == "probabilities",
                  .frozen = term.argument(2).name() == "true"},
          must_learn(term.argument(2).name() == "false"), memory(term.argument(4).as<std::int64_t>() << 20U) {
        term.argument(3).for_each([&](Term file) { fill = weights_in(file.as<Path>()); });
    }

    [[nodiscard]] Module apply(const Module& module) const {
        if (fill) {
            fill(module);
        }
        return with_options(module, options);
    }

    NetworkOptions options;
    bool must_learn;
    std::int64_t memory;
    std::function<void(const Module&)> fill;
};

std::vector<LayerSpec> layers_of(Term list) {
    std::vector<LayerSpec> layers;
    list.for_each([&](Term layer) {
        layers.push_back(
            {.name = layer.argument(1).as<std::string>(), .arguments = layer.argument(2).as<std::vector<double>>()});
    });
    return layers;
}

ModuleFile scores() {
    const auto identity = [](const std::vector<at::Tensor>& arguments, const at::Generator*) {
        if (arguments.size() != 1) {
            fail("scores are one input, and it is given {}", arguments.size());
        }
        return arguments.front();
    };
    return {.module = {.forward = identity, .tensors = {}}, .architecture = "scores"};
}

/// `source` is `layers(Text, Layers)`, `file(Path)` or `scores(Kind)`.
std::shared_ptr<Network> make_network(const std::string& name, Term source, const std::vector<std::string>& backbones,
                                      Settings settings) {
    const auto architecture = [&](const std::string& own) {
        return backbones.empty() ? own : fmt::format("on({},{})", backbones.front(), own);
    };
    if (source.name() == "layers") {
        const auto layers = layers_of(source.argument(2));
        const auto factory = [make = layer_chain(layers), settings](const auto& arguments, const auto& random) {
            return settings.apply(make(arguments, random));
        };
        const bool needs_no_training = settings.fill || std::ranges::none_of(layers, &LayerSpec::has_weights);
        return std::make_shared<Network>(name, architecture(source.argument(1).as<std::string>()), factory,
                                         needs_no_training);
    }
    const auto file = source.name() == "file" ? load_module(source.argument(1).as<Path>()) : scores();
    if (std::ranges::none_of(file.module.tensors, [](const auto& named) { return named.second.requires_grad(); })) {
        if (settings.must_learn) {
            fail("{}: network {} can't be trained; only TorchScript with parameters can",
                 source.argument(1).as<std::string>(), name);
        }
        settings.options.frozen = true;
    }
    return std::make_shared<Network>(name, architecture(file.architecture), settings.apply(file.module));
}

Network& network_named(Program& program, Atom name) {
    const auto found = program.networks.find(name.handle);
    if (found == program.networks.end()) {
        fail("network {} is not declared", name.text());
    }
    return dynamic_cast<Network&>(*found->second);
}

void define_all(const Definitions& define) {
    define("declare_network",
           [](Program& program, Atom name, Term source, const std::vector<std::string>& backbones, Term options) {
               const Settings settings(options);
               const auto network = make_network(name.text(), source, backbones, settings);
               network->keep_features_up_to(settings.memory);
               network->move_to(device_named(options.argument(5).as<std::string>()));
               program.add_network(name, network);
           });

    define("put_on_backbone", [](Program& program, Atom name, Atom backbone) {
        const std::scoped_lock lock(program.mutex);
        network_named(program, name).put_on([&program, backbone, reader = name.text()] {
            const auto found = program.networks.find(backbone.handle);
            if (found == program.networks.end()) {
                fail("network {} is on the backbone {}, which is not declared", reader, backbone.text());
            }
            return std::dynamic_pointer_cast<Network>(found->second);
        });
        PL_register_atom(backbone.handle);
    });

    define("write_weights", [](Program& program, Atom name, const Path& path) {
        const std::scoped_lock lock(program.mutex);
        const auto* state = network_named(program, name).state();
        if (state == nullptr) {
            fail("network {} has no weights yet, as their shapes follow from its first input", name.text());
        }
        save_weights(path, state->module);
    });
}

const Predicates predicates("hunch_neural", define_all);

} // namespace

} // namespace hunch::foreign
