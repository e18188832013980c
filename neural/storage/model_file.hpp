#pragma once

#include "neural/network/network.hpp"

#include <filesystem>

namespace hunch {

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

void save_model(const std::filesystem::path& path, const Model& model);

/// Fills the model's networks, and sets the probabilities of its clauses' instances. A file that does not match the
/// model is an Error, and then nothing has changed.
void load_model(const std::filesystem::path& path, Model& model);

} // namespace hunch
