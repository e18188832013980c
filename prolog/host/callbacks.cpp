#include "prolog/host/callbacks.hpp"

#include "neural/data/dataset.hpp"
#include "prolog/host/engine.hpp"
#include "prolog/host/term_bridge.hpp"

namespace hunch {

using detail::Terms;
using foreign::Callback;
using foreign::Program;

namespace {

/// An input as a network would read it.
at::Tensor tensor_of(Program& program, foreign::Term term) {
    const std::shared_lock lock(program.mutex);
    const Input input = program.input(term);
    foreign::require(input.source || PL_instantiation_error(term.handle()) != 0);
    return gather({&input, 1}, 1, nullptr).front()[0];
}

bool unify_next(Program& program, const Solutions<Terms>& solutions, foreign::Term result) {
    const auto outputs = call_host([&] { return solutions.next(); });
    return outputs && result.unify(TermBridge(program).to_prolog(*outputs));
}

} // namespace

std::shared_ptr<Callback> predicate_callback(std::shared_ptr<Program> program, detail::HostPredicate predicate) {
    return std::make_shared<Callback>([program = std::move(program), host = std::move(predicate)](foreign::Term pair) {
        Terms inputs;
        const TermBridge bridge(*program);
        pair.argument(1).for_each([&](foreign::Term input) {
            inputs.push_back(host.takes_tensor.at(inputs.size()) ? tensor_of(*program, input)
                                                                 : bridge.from_prolog(input));
        });
        auto solutions = call_host([&] { return host.call(inputs); });
        if (!host.has_many) {
            return unify_next(*program, solutions, pair.argument(2));
        }
        return pair.argument(2).unify(
            std::make_shared<Callback>([program, rest = std::move(solutions)](foreign::Term result) {
                return unify_next(*program, rest, result);
            }));
    });
}

std::shared_ptr<Callback> monitor_callback(std::function<bool(const TrainProgress&)> monitor) {
    return std::make_shared<Callback>([monitor = std::move(monitor)](foreign::Term pairs) {
        TrainProgress progress;
        pairs.for_each([&](foreign::Term pair) {
            if (PL_is_number(pair.argument(2).handle()) != 0) {
                progress.figures[pair.argument(1).name()] = pair.argument(2).as<double>();
            }
        });
        const auto count = [&](const char* name) { return static_cast<std::int64_t>(progress.figures.at(name)); };
        progress.epoch = count("epoch");
        progress.epochs = count("epochs");
        progress.done = count("done");
        progress.examples = count("examples");
        progress.loss = progress.figures.at("loss");
        return call_host([&] { return monitor(progress); });
    });
}

} // namespace hunch
