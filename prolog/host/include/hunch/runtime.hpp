#pragma once

#include <hunch/answer.hpp>
#include <hunch/batch.hpp>
#include <hunch/limits.hpp>
#include <hunch/network_options.hpp>
#include <hunch/predicate.hpp>
#include <hunch/training.hpp>
#include <torch/nn/module.h>

#include <filesystem>
#include <functional>

namespace hunch {

class Instance;

/// A knowledge base with its data sets and networks. Any number can exist, and any thread may use one. A copy is the
/// same runtime.
///
/// In the text of a goal, each `?` stands for the next argument. Arguments are passed as terms and never pasted into
/// the text. Every fault is thrown as hunch::Error, and what the host's own functions throw comes back as itself.
class Runtime {
public:
    using Forward = std::function<at::Tensor(const std::vector<at::Tensor>&)>;

    Runtime();

    /// The same runtime, with calls that throw Cancelled or TimeLimitExceeded when the limits say so.
    [[nodiscard]] Runtime with(Limits limits) const;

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

    /// Makes a function a predicate, in place of any clauses of that name and arity. Its parameters are the first
    /// arguments, and its result gives the rest: void and bool none, a tuple or pair one for each part, and any other
    /// type one. With false or an empty std::optional the call fails, and Solutions has many results.
    template <class Function>
    void add_predicate(const std::string& name, Function function, Purity purity = Purity::impure) {
        add_host_predicate(name, detail::host_predicate(name, std::function(std::move(function))), purity);
    }

    /// Each answer with its exact probability, likeliest first.
    template <class... Arguments>
    [[nodiscard]] std::vector<Answer> prob(std::string_view goal, const Arguments&... arguments) const {
        return ask_probabilities(goal, {Term(arguments)...});
    }

    /// The result of `prob` for each of many queries, whose inputs reach the networks together. A tensor has a row for
    /// each query, and Each a value. Other arguments are the same for all.
    template <class... Arguments>
    [[nodiscard]] std::vector<std::vector<Answer>> prob_batch(std::string_view goal,
                                                              const Arguments&... arguments) const {
        return ask_batch(goal, {detail::BatchArgument(arguments)...});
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
    void add_host_predicate(const std::string& name, detail::HostPredicate predicate, Purity purity);
    [[nodiscard]] std::vector<Answer> ask_probabilities(std::string_view goal,
                                                        const std::vector<Term>& arguments) const;
    [[nodiscard]] std::vector<std::vector<Answer>> ask_batch(std::string_view goal,
                                                             const std::vector<detail::BatchArgument>& arguments) const;
    [[nodiscard]] Answers ask(const char* kind, std::string_view goal, const std::vector<Term>& arguments) const;

    std::shared_ptr<Instance> instance_;
    Limits limits_;
};

} // namespace hunch
