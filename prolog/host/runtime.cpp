#include "neural/data/dataset.hpp"
#include "neural/network/network.hpp"
#include "prolog/host/query.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <boost/scope/defer.hpp>
#include <hunch/runtime.hpp>

namespace hunch {

using host::call;
using host::term_of;

namespace {

/// Layers such as dropout draw from LibTorch's global generator. While training, they get ours, so that the seed
/// decides and the host's own random numbers are left as they were.
at::Tensor forward_training(torch::nn::Module& module, const Runtime::Forward& forward,
                            const std::vector<at::Tensor>& arguments, at::Generator ours) {
    static std::mutex global_in_use;
    const std::scoped_lock lock(global_in_use);
    at::Generator global = at::detail::getDefaultCPUGenerator();
    const auto swap_states = [&] {
        const std::scoped_lock both(global.mutex(), ours.mutex());
        const auto state = global.get_state();
        global.set_state(ours.get_state());
        ours.set_state(state);
    };
    swap_states();
    module.train();
    BOOST_SCOPE_DEFER[&] {
        module.eval();
        swap_states();
    };
    return forward(arguments);
}

} // namespace

Runtime::Runtime() : instance_(std::make_shared<Instance>()) {}

void Runtime::consult(const std::filesystem::path& file) {
    instance_->run([&] { call("hunch_host", "consult", {term_of(instance_->module()), term_of(file.string())}); });
}

void Runtime::add_module(const std::string& name, const std::shared_ptr<torch::nn::Module>& module, Forward forward) {
    module->eval();
    Module adapted{.forward =
                       [module, forward = std::move(forward)](const std::vector<at::Tensor>& arguments,
                                                              const at::Generator* random) {
                           return random != nullptr ? forward_training(*module, forward, arguments, *random)
                                                    : forward(arguments);
                       },
                   .tensors = {}};
    for (const auto& tensors : {module->named_parameters(), module->named_buffers()}) {
        for (const auto& named : tensors) {
            adapted.tensors[named.key()] = named.value();
        }
    }
    instance_->run([&] {
        const auto atom = term_of(name);
        instance_->program().add_network(atom.as<foreign::Atom>(),
                                         std::make_shared<Network>(name, "host", std::move(adapted)));
        call("hunch_declarations", "given_by_host", {term_of("network"), atom});
    });
}

void Runtime::add_dataset(const std::string& name, const at::Tensor& rows) {
    instance_->run([&] {
        const auto atom = term_of(name);
        instance_->program().add_dataset(atom.as<foreign::Atom>(), std::make_shared<Dataset>(name, rows));
        call("hunch_declarations", "given_by_host", {term_of("dataset"), atom});
    });
}

Answers Runtime::ask(const char* kind, std::string_view goal, const std::vector<Term>& arguments) const {
    return Answers(std::make_unique<Query>(instance_, kind, goal, arguments));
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
    static_cast<void>(ask("library", fmt::format("train(({}), ({}), ?)", goal, examples), {Term(list)}));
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
