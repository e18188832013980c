#include "neural/network/squashing.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/isin.h>
#include <ATen/record_function.h>
#include <boost/scope/defer.hpp>
#include <c10/core/GradMode.h>

namespace hunch {

namespace {

thread_local at::Tensor last_squashed; // LibTorch's callbacks can carry no state

void note_result(const at::RecordFunction& call, at::ObserverContext* /*context*/) {
    constexpr std::array<std::string_view, 4> squashing{"aten::sigmoid", "aten::sigmoid_", "aten::softmax",
                                                        "aten::_softmax"};
    if (std::ranges::count(squashing, call.name()) != 0 && !call.outputs().empty()) {
        last_squashed = call.outputs().front().toTensor().clone(); // a later step may work in place
    }
}

/// Logits leave 0..1 sooner or later, and noise of any size can't drive a probability out.
bool withstands_noise(const Module& module, std::vector<at::Tensor> arguments) {
    const auto random = at::detail::createCPUGenerator(0);
    for (int round = 0; round < 32; ++round) {
        for (auto& argument : arguments) {
            if (argument.is_floating_point()) {
                argument = at::empty_like(argument).normal_(0, 1U << (round % 8U), random);
            }
        }
        if (!is_within_0_and_1(module.forward(arguments, nullptr).nan_to_num())) {
            return false;
        }
    }
    return true;
}

} // namespace

bool is_within_0_and_1(const at::Tensor& values) { return values.clamp(0, 1).equal(values); }

std::optional<bool> ends_in_squashing(const Module& module, const std::vector<at::Tensor>& arguments) {
    const c10::NoGradGuard no_gradients;
    if (module.hides_squashing) {
        return withstands_noise(module, arguments);
    }
    const at::RecordFunctionGuard recording;
    const auto observer = at::addThreadLocalCallback(
        at::RecordFunctionCallback(nullptr, note_result).needsOutputs(true).scopes({at::RecordScope::FUNCTION}));
    BOOST_SCOPE_DEFER[&] {
        at::removeCallback(observer);
        last_squashed.reset();
    };
    const auto output = module.forward(arguments, nullptr).to(at::kFloat);
    if (!last_squashed.defined() || !at::isin(output, last_squashed.to(at::kFloat)).all().item<bool>()) {
        return false;
    }
    // A last layer of zeros gives a logit of 0, as a saturated sigmoid before it does.
    return output.any().item<bool>() || output.numel() == last_squashed.numel() ? std::optional(true) : std::nullopt;
}

} // namespace hunch
