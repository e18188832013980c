#include "engine/error.hpp"
#include "neural/data/dataset.hpp"
#include "neural/network/network.hpp"
#include "neural/network/training_mode.hpp"
#include "prolog/host/callbacks.hpp"
#include "prolog/host/probability.hpp"
#include "prolog/host/query.hpp"

#include <hunch/runtime.hpp>

namespace hunch {

using host::call;
using host::term_of;

namespace {

/// Faults that LibTorch or hunch find in a model are reported with its name and input. Others are the host's own.
template <class Result, class... Parameters>
void mark_as_host(std::function<Result(Parameters...)>& function) {
    if (function) {
        function = [inner = std::move(function)](Parameters... arguments) {
            const HostLocale locale;
            try {
                return inner(arguments...);
            } catch (const Error&) {
                throw;
            } catch (const c10::Error&) {
                throw;
            } catch (...) {
                throw foreign::HostException{std::current_exception()};
            }
        };
    }
}

void give_network(Instance& instance, const std::string& name, Module module) {
    mark_as_host(module.forward);
    mark_as_host(module.fit);
    instance.run({}, [&] {
        const auto atom = term_of(name);
        instance.program()->add_network(atom.as<foreign::Atom>(),
                                        std::make_shared<Network>(name, "host", std::move(module)));
        call("hunch_declarations", "given_by_host", {term_of("network"), atom});
    });
}

const at::Tensor& only_argument(const std::vector<at::Tensor>& arguments) {
    if (arguments.size() != 1) {
        fail("a classifier takes one input, and is given {}", arguments.size());
    }
    return arguments.front();
}

/// A tree or a vote gives many labels no chance at all, and then no entry of a knowledge base might have any.
at::Tensor logits_of(const at::Tensor& probabilities) {
    constexpr double least = 1e-6;
    if (!probabilities.defined() || probabilities.dim() != 2 || !probabilities.ge(0).all().item<bool>()) {
        fail("its predict must give a row of probabilities for each input");
    }
    return probabilities.detach().to(at::kFloat).clamp_min(least).log();
}

} // namespace

Runtime::Runtime() : instance_(std::make_shared<Instance>()) {}

Runtime Runtime::with(Limits limits) const {
    Runtime limited = *this;
    limited.limits_ = std::move(limits);
    return limited;
}

void Runtime::consult(const std::filesystem::path& file) { instance_->consult(limits_, file); }

void Runtime::add_module(const std::string& name, const std::shared_ptr<torch::nn::Module>& module, Forward forward,
                         const NetworkOptions& options) {
    module->eval();
    Module adapted{.forward =
                       [module, forward = std::move(forward)](const std::vector<at::Tensor>& arguments,
                                                              const at::Generator* random) {
                           return random != nullptr
                                      ? in_training_mode([&](bool on) { module->train(on); }, *random,
                                                         [&] { return forward(arguments); }, arguments.front().device())
                                      : forward(arguments);
                       },
                   .tensors = {}};
    for (const auto& tensors : {module->named_parameters(), module->named_buffers()}) {
        for (const auto& named : tensors) {
            adapted.tensors[named.key()] = named.value();
        }
    }
    give_network(*instance_, name, with_options(std::move(adapted), options));
}

void Runtime::add_fitted(const std::string& name, std::function<at::Tensor(const at::Tensor&)> predict,
                         std::function<void(const at::Tensor&, const at::Tensor&)> fit,
                         std::function<std::function<void()>()> checkpoint) {
    give_network(*instance_, name,
                 {.forward =
                      [predict = std::move(predict)](const auto& arguments, const at::Generator*) {
                          return logits_of(predict(only_argument(arguments)));
                      },
                  .tensors = {},
                  .fit = [fit = std::move(fit)](const auto& arguments,
                                                const at::Tensor& targets) { fit(only_argument(arguments), targets); },
                  .checkpoint = std::move(checkpoint)});
}

void Runtime::add_dataset(const std::string& name, const at::Tensor& rows) {
    instance_->run({}, [&] {
        const auto atom = term_of(name);
        instance_->program()->add_dataset(atom.as<foreign::Atom>(), std::make_shared<Dataset>(name, rows));
        call("hunch_declarations", "given_by_host", {term_of("dataset"), atom});
    });
}

void Runtime::add_host_predicate(const std::string& name, detail::HostPredicate predicate, Purity purity) {
    instance_->run({}, [&] {
        call("hunch_host_predicates", "add_predicate",
             {instance_->module(), term_of(name), term_of(predicate.takes_tensor.size()), term_of(predicate.outputs),
              term_of(predicate.has_many), term_of(purity == Purity::pure),
              term_of(predicate_callback(instance_->program(), std::move(predicate)))});
    });
}

std::vector<Answer> Runtime::ask_probabilities(std::string_view goal, const std::vector<Term>& arguments) const {
    return probabilities(*instance_, limits_, goal, arguments);
}

std::vector<std::vector<Answer>> Runtime::ask_batch(std::string_view goal,
                                                    const std::vector<detail::BatchArgument>& arguments) const {
    return batch_probabilities(*instance_, limits_, goal, arguments);
}

Answers Runtime::ask(const char* kind, std::string_view goal, const std::vector<Term>& arguments) const {
    return Answers(std::make_unique<Query>(instance_, limits_, kind, goal, arguments));
}

void Runtime::train(std::string_view goal, std::string_view examples, const TrainOptions& options) {
    std::vector<Term> list{Term::compound("progress", {options.progress})};
    const auto add = [&](const char* name, const auto& value) {
        if (value) {
            list.push_back(Term::compound(name, {*value}));
        }
    };
    add("method", options.method);
    add("epochs", options.epochs);
    add("batch", options.batch);
    add("seed", options.seed);
    add("learning_rate", options.learning_rate);
    add("threads", options.threads);
    add("every", options.every);
    const auto all = options.more.empty() ? "?" : fmt::format("[{} | ?]", options.more);
    const auto text = fmt::format("train(({}), ({}), {})", goal, examples, all);
    instance_->run(limits_, [&] {
        const auto monitors =
            options.monitor ? std::vector{term_of(monitor_callback(options.monitor))} : std::vector<foreign::Term>();
        call(
            "hunch_host", "train_with",
            {instance_->module(), term_of(text), TermBridge(*instance_->program()).to_prolog(list), term_of(monitors)});
    });
}

double Runtime::accuracy(std::string_view goal, std::string_view output, std::string_view examples) const {
    const auto text = fmt::format("accuracy(({}), ({}), ({}), Share__)", goal, output, examples);
    return ask("library", text, {}).front().get<double>("Share__");
}

void Runtime::save_model(const std::filesystem::path& file) const {
    static_cast<void>(ask("library", "save_model(?)", {file.string()}));
}

void Runtime::load_model(const std::filesystem::path& file) {
    static_cast<void>(ask("library", "load_model(?)", {file.string()}));
}

} // namespace hunch
