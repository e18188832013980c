#pragma once

#include "neural/network/network.hpp"
#include "neural/storage/safetensors.hpp"

namespace hunch {

constexpr const char* version_key = "hunch.format_version";
constexpr const char* probabilities_key = "hunch.probabilities";
constexpr const char* weights_key = "hunch.weights";
constexpr const char* checkpoint_version = "3";
constexpr std::string_view optimiser_prefix = "adam/";
/// The tensors that only a checkpoint has.
constexpr std::string_view training_prefix = "training/", best_prefix = "best/";

/// The parts of a program that learn.
struct Model {
    struct NetworkUse {
        std::shared_ptr<Network> network;
        /// What its outputs mean: the text of the label list of each predicate that uses it.
        std::map<std::string, std::string> labels;
    };
    /// The distributions of one clause with `t/1` annotations, by the arguments that tell them apart.
    using Instances = std::map<std::string, Distribution>;
    struct Clause {
        std::size_t heads = 0;
        Instances instances;
    };

    std::map<std::string, NetworkUse> networks;
    std::map<std::string, Clause> clauses; // by their text
    /// For the text of each learnable rule, its weights by the constants that tell them apart.
    std::map<std::string, std::map<std::string, double>> rules;
};

/// What its model file holds. The tensors are the model's own, not copies.
Safetensors content_of(const Model& model);

/// Throws Error unless it is a model file of a known version.
Safetensors read_model_file(const std::filesystem::path& path);

/// Fills the model's networks, and sets the probabilities of its clauses' instances. A file that does not match the
/// model is an Error, and then nothing has changed.
void load_content(const std::filesystem::path& path, const Safetensors& content, Model& model);

} // namespace hunch
