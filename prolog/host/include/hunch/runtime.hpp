#pragma once

#include <hunch/answer.hpp>
#include <hunch/network_options.hpp>
#include <torch/nn/module.h>

#include <filesystem>
#include <functional>

namespace hunch {

/// The options of train/3. What is left empty keeps its default.
struct TrainOptions {
    std::optional<std::string> method = {};
    std::optional<int> epochs = {};
    std::optional<int> batch = {};
    std::optional<std::int64_t> seed = {};
    std::optional<double> learning_rate = {};
    std::optional<int> threads = {};
    bool progress = false;
    /// Any further options, as Prolog text that shares the goal's variables: "sample(500), revise(nearest(X, W))".
    std::string more = {};
};

class Instance;

/// A knowledge base with its data sets and networks. Any number can exist, and any thread may use one.
///
/// In the text of a goal, each `?` stands for the next argument. Arguments are passed as terms and never pasted into
/// the text. Every fault is thrown as hunch::Error.
class Runtime {
public:
    using Forward = std::function<at::Tensor(const std::vector<at::Tensor>&)>;

    Runtime();

    /// Loads a Prolog file, or loads it again. After an error the runtime gives no answers until that file loads.
    void consult(const std::filesystem::path& file);

    /// Supplies a torch::nn module, its holder or a shared pointer to it, in place of a network/2 directive. Its
    /// `forward` takes one batch for each input, or a vector of them, and returns logits. Training changes it. A
    /// function of such batches will do too, and is frozen.
    template <class Net>
    // NOLINTNEXTLINE(performance-unnecessary-value-param): a module that comes by value is moved
    void add_network(const std::string& name, Net network, NetworkOptions options = {}) {
        if constexpr (requires { network.ptr(); }) {
            add_network(name, network.ptr(), options);
        } else if constexpr (std::derived_from<Net, torch::nn::Module>) {
            add_network(name, std::make_shared<Net>(std::move(network)), options);
        } else if constexpr (!requires { network->parameters(); }) {
            options.frozen = true;
            add_module(
                name, std::make_shared<torch::nn::Module>(),
                [function = AsModule<Net>{std::move(network)}](const std::vector<at::Tensor>& inputs) mutable {
                    return apply(function, inputs);
                },
                options);
        } else {
            add_module(
                name, network, [network](const std::vector<at::Tensor>& inputs) { return apply(*network, inputs); },
                options);
        }
    }

    /// Supplies a model that is no network, such as a decision tree, in place of a network/2 directive. It has
    ///
    ///     at::Tensor predict(const at::Tensor& inputs);                  // a row of probabilities for each input
    ///     void fit(const at::Tensor& inputs, const at::Tensor& targets); // and here a row of targets for each
    ///
    /// Training calls `fit` once an epoch, on all that it learned in that epoch. A copy must be independent of later
    /// calls of `fit`, as validation keeps one to go back to. Model files don't hold such a model.
    template <std::copyable Model>
    void add_classifier(const std::string& name, const std::shared_ptr<Model>& model) {
        add_fitted(
            name, [model](const at::Tensor& inputs) -> at::Tensor { return model->predict(inputs); },
            [model](const at::Tensor& inputs, const at::Tensor& targets) { model->fit(inputs, targets); },
            [model] { return [model, copy = *model] { *model = copy; }; });
    }

    /// Makes `name(0)`, `name(1)`, ... the rows of a tensor, in place of a dataset/2 directive. The tensor is not
    /// copied, and must not change.
    void add_dataset(const std::string& name, const at::Tensor& rows);

    /// Each answer with its exact probability, likeliest first.
    template <class... Arguments>
    [[nodiscard]] std::vector<Answer> prob(std::string_view goal, const Arguments&... arguments) const {
        std::vector<Answer> all;
        for (const Answer& answer : ask("prob", goal, {Term(arguments)...})) {
            all.push_back(answer);
        }
        return all;
    }

    /// Each assignment that makes the goal true, likeliest first.
    template <class... Arguments>
    [[nodiscard]] Answers abduce(std::string_view goal, const Arguments&... arguments) const {
        return ask("abduce", goal, {Term(arguments)...});
    }

    /// The best proof. Throws Error if no world makes the goal true.
    template <class... Arguments>
    [[nodiscard]] Answer why(std::string_view goal, const Arguments&... arguments) const {
        return ask("why", goal, {Term(arguments)...}).front();
    }

    /// Runs any goal as a plain call.
    template <class... Arguments>
    Answers query(std::string_view goal, const Arguments&... arguments) { // NOLINT(modernize-use-nodiscard)
        return ask("query", goal, {Term(arguments)...});
    }

    /// As train/3. The two texts share their variables.
    void train(std::string_view goal, std::string_view examples, const TrainOptions& options = {});
    /// As accuracy/4.
    [[nodiscard]] double accuracy(std::string_view goal, std::string_view output, std::string_view examples) const;
    void save_model(const std::filesystem::path& file) const;
    void load_model(const std::filesystem::path& file);

private:
    template <class Callable>
    struct AsModule {
        Callable forward;
    };

    template <class Net>
    static at::Tensor apply(Net& network, const std::vector<at::Tensor>& inputs) {
        // Sequential's forward accepts any types, so a vector is passed only where one tensor would not do.
        if constexpr (requires { network.forward(inputs); } && !requires { network.forward(inputs[0]); }) {
            return network.forward(inputs);
        } else {
            return apply_spread<1>(network, inputs);
        }
    }

    template <std::size_t count, class Net>
    static at::Tensor apply_spread(Net& network, const std::vector<at::Tensor>& inputs) {
        constexpr std::size_t most_inputs = 8;
        if constexpr (count <= most_inputs) {
            return [&]<std::size_t... index>(std::index_sequence<index...>) -> at::Tensor {
                if constexpr (requires { network.forward(inputs[index]...); }) {
                    if (inputs.size() == count) {
                        return network.forward(inputs[index]...);
                    }
                }
                return apply_spread<count + 1>(network, inputs);
            }(std::make_index_sequence<count>());
        } else {
            throw Error("its forward does not take " + std::to_string(inputs.size()) + " tensor(s)");
        }
    }

    void add_module(const std::string& name, const std::shared_ptr<torch::nn::Module>& module, Forward forward,
                    const NetworkOptions& options);
    void add_fitted(const std::string& name, std::function<at::Tensor(const at::Tensor&)> predict,
                    std::function<void(const at::Tensor&, const at::Tensor&)> fit,
                    std::function<std::function<void()>()> checkpoint);
    [[nodiscard]] Answers ask(const char* kind, std::string_view goal, const std::vector<Term>& arguments) const;

    std::shared_ptr<Instance> instance_;
};

} // namespace hunch
