// docs/models.md describes the format. A change to it needs a new version, and a way to read the older ones.

#include "neural/storage/model_file.hpp"

#include "engine/error.hpp"
#include "neural/storage/json.hpp"

#include <c10/core/GradMode.h>
#include <fmt/ranges.h>

#include <numeric>

namespace hunch {

namespace {

using nlohmann::json;

constexpr const char* first_version = "1";
constexpr const char* version_with_rules = "2";
constexpr const char* networks_key = "hunch.networks";

NamedTensors tensors_of(const std::string& network, const Network::State& state) {
    NamedTensors tensors;
    for (const auto& [name, tensor] : state.module.tensors) {
        tensors[fmt::format("network/{}/{}", network, name)] = tensor;
    }
    for (const auto& [name, tensor] : state.optimiser.state()) {
        tensors[fmt::format("{}{}/{}", optimiser_prefix, network, name)] = tensor;
    }
    return tensors;
}

template <class Parts>
void require_known_names(std::string_view kind, const Parts& in_program, const json& in_file) {
    for (const auto& [name, part] : in_file.items()) {
        if (!in_program.contains(name)) {
            fail("it holds the {} {}, which the program lacks", kind, name);
        }
    }
}

template <class Parts>
void require_same_names(std::string_view kind, const Parts& in_program, const json& in_file) {
    for (const auto& [name, part] : in_program) {
        if (!in_file.contains(name)) {
            fail("it lacks the program's {} {}", kind, name);
        }
    }
    require_known_names(kind, in_program, in_file);
}

/// A state of the shape that the file describes, still without the file's numbers.
std::unique_ptr<Network::State> matching_state(const Model::NetworkUse& use, const json& saved) {
    const Network& network = *use.network;
    if (const auto architecture = saved.at("architecture").get<std::string>(); architecture != network.architecture()) {
        fail("its network {} is {}, and the program's is {}", network.name(), architecture, network.architecture());
    }
    for (const auto& [predicate, labels] : use.labels) {
        if (const auto then = saved.at("labels").value(predicate, labels); then != labels) {
            fail("it has the labels {} for {}, and the program has {}", then, predicate, labels);
        }
    }
    if (!saved.contains("inputs")) {
        return nullptr;
    }
    std::vector<RowShape> inputs;
    std::ranges::transform(saved.at("inputs"), std::back_inserter(inputs), sizes_in);
    auto state = network.blank_state(inputs);
    state->base_rates = saved.value("base_rates", std::vector<double>());
    for (const double rate : state->base_rates) {
        if (rate != Network::untaught && (rate < 0 || rate > 1 + 1e-6)) {
            fail("its network {} has the base rate {}", network.name(), rate);
        }
    }
    return state;
}

void require_same_tensors(const NamedTensors& in_program, const NamedTensors& in_file) {
    for (const auto& [name, tensor] : in_program) {
        const auto saved = in_file.find(name);
        if (saved == in_file.end()) {
            fail("it lacks the tensor {}", name);
        }
        if (saved->second.sizes() != tensor.sizes() || saved->second.scalar_type() != tensor.scalar_type()) {
            fail("its tensor {} is {} {}, and the program's is {} {}", name, c10::toString(saved->second.scalar_type()),
                 saved->second.sizes().vec(), c10::toString(tensor.scalar_type()), tensor.sizes().vec());
        }
        if (saved->second.isnan().any().item<bool>()) {
            fail("its tensor {} holds NaN", name);
        }
    }
    for (const auto& [name, tensor] : in_file) {
        if (!in_program.contains(name)) {
            fail("it holds the tensor {}, which the program lacks", name);
        }
    }
}

Model::Instances read_instances(const std::string& text, const Model::Clause& clause, const json& saved) {
    Model::Instances instances;
    for (const auto& [arguments, numbers] : saved.items()) {
        auto& probabilities = numbers.get_to(instances[arguments].probabilities);
        if (probabilities.size() < clause.heads || probabilities.size() > clause.heads + 1 ||
            std::ranges::min(probabilities) < 0 ||
            std::abs(std::reduce(probabilities.begin(), probabilities.end()) - 1) > 1e-6) {
            fail("{} are not probabilities for {}", probabilities, text);
        }
    }
    return instances;
}

void fill(const Safetensors& content, Model& model) {
    const auto networks = parse_json(content.metadata.at(networks_key));
    const auto probabilities = parse_json(content.metadata.at(probabilities_key));
    require_same_names("network", model.networks, networks);
    require_same_names("learnable clause", model.clauses, probabilities);
    const auto weights =
        content.metadata.contains(weights_key) ? parse_json(content.metadata.at(weights_key)) : json::object();
    auto rules = weights.get<decltype(model.rules)>();
    require_known_names("learnable rule", model.rules, weights); // a rule that was added since has its initial weight

    std::map<std::string, std::unique_ptr<Network::State>> states;
    NamedTensors destinations;
    for (const auto& [name, use] : model.networks) {
        if (const auto& state = states[name] = matching_state(use, networks.at(name))) {
            destinations.merge(tensors_of(name, *state));
        }
    }
    auto saved = content.tensors;
    std::erase_if(saved, [](const auto& named) {
        return named.first.starts_with(training_prefix) || named.first.starts_with(best_prefix);
    });
    for (const auto& [name, state] : states) {
        // A network that is frozen on only one side has an optimiser on only the other.
        const auto of_optimiser = [prefix = fmt::format("{}{}/", optimiser_prefix, name)](const auto& named) {
            return named.first.starts_with(prefix);
        };
        if (state && (state->module.options.frozen || std::ranges::none_of(saved, of_optimiser))) {
            std::erase_if(saved, of_optimiser);
            std::erase_if(destinations, of_optimiser);
        }
    }
    require_same_tensors(destinations, saved);
    auto clauses = model.clauses;
    for (auto& [text, clause] : clauses) {
        clause.instances = read_instances(text, clause, probabilities.at(text));
    }

    // Everything fits, so only now does anything change.
    const c10::NoGradGuard no_gradients;
    for (const auto& [name, tensor] : destinations) {
        tensor.copy_(content.tensors.at(name));
    }
    for (auto& [name, state] : states) {
        model.networks.at(name).network->restore(std::move(state));
    }
    model.clauses = std::move(clauses);
    model.rules = std::move(rules);
}

} // namespace

Safetensors content_of(const Model& model) {
    Safetensors content;
    auto networks = json::object();
    for (const auto& [name, use] : model.networks) {
        networks[name] = {{"architecture", use.network->architecture()}, {"labels", use.labels}};
        if (const auto* state = use.network->learned()) {
            networks[name]["inputs"] = state->arguments;
            if (!state->base_rates.empty()) {
                networks[name]["base_rates"] = state->base_rates;
            }
            content.tensors.merge(tensors_of(name, *state));
        }
    }
    auto probabilities = json::object();
    for (const auto& [text, clause] : model.clauses) {
        probabilities[text] = json::object();
        for (const auto& [arguments, distribution] : clause.instances) {
            probabilities[text][arguments] = distribution.probabilities;
        }
    }
    content.metadata = {
        {version_key, first_version}, {networks_key, networks.dump()}, {probabilities_key, probabilities.dump()}};
    if (!model.rules.empty()) {
        content.metadata[version_key] = version_with_rules;
        content.metadata[weights_key] = json(model.rules).dump();
    }
    return content;
}

Safetensors read_model_file(const std::filesystem::path& path) {
    auto content = read_safetensors(path);
    const auto version = content.metadata.find(version_key);
    if (version == content.metadata.end()) {
        fail("{}: not a hunch model: it has no format version", path.string());
    }
    if (version->second != first_version && version->second != version_with_rules &&
        version->second != checkpoint_version) {
        fail("{}: the model has format version {}, and this hunch reads only versions {} to {}", path.string(),
             version->second, first_version, checkpoint_version);
    }
    return content;
}

void load_content(const std::filesystem::path& path, const Safetensors& content, Model& model) {
    try {
        fill(content, model);
    } catch (const std::exception& error) {
        fail("{}: the model does not match the program: {}", path.string(), error.what());
    }
}

} // namespace hunch
