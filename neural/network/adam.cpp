#include "neural/network/adam.hpp"

#include <ATen/Context.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <boost/scope/defer.hpp>
#include <c10/core/GradMode.h>

#include <cfenv>

namespace hunch {

Adam::Adam(const NamedTensors& tensors) {
    for (const auto& [name, tensor] : tensors) {
        if (tensor.requires_grad()) {
            parameters_.push_back(tensor);
            state_[name + ".exp_avg"] = means_.emplace_back(at::zeros_like(tensor));
            state_[name + ".exp_avg_sq"] = squares_.emplace_back(at::zeros_like(tensor));
            state_[name + ".step"] = steps_.emplace_back(at::zeros({}, tensor.options().dtype(at::kFloat)));
        }
    }
}

void Adam::step(const std::vector<at::Tensor>& gradients, double learning_rate, double weight_decay) {
    const c10::NoGradGuard no_gradients;
    std::vector<at::Tensor> parameters, used, means, squares, steps;
    for (std::size_t at = 0; at < gradients.size(); ++at) {
        if (const auto& gradient = gradients[at]; gradient.defined()) {
            const auto& parameter = parameters.emplace_back(parameters_[at]);
            // The fused kernel walks raw memory, so all its tensors need one layout, type and device.
            const bool alike = gradient.strides() == parameter.strides() && gradient.dtype() == parameter.dtype() &&
                               gradient.device() == parameter.device();
            used.push_back(alike ? gradient : at::empty_like(parameter).copy_(gradient));
            means.push_back(means_[at]);
            squares.push_back(squares_[at]);
            if (const auto& count = steps.emplace_back(steps_[at]); count.is_cpu()) {
                *count.data_ptr<float>() += 1; // far cheaper than an operator
            } else {
                count.add_(1);
            }
        }
    }
    if (parameters.empty()) {
        return;
    }
    // The averages of dead units decay into subnormal numbers, which many processors handle very slowly.
    std::fenv_t environment;
    std::fegetenv(&environment);
    BOOST_SCOPE_DEFER[&] { std::fesetenv(&environment); };
    at::Context::setFlushDenormal(true);
    at::_fused_adamw_(parameters, used, means, squares, {}, steps, learning_rate, 0.9, 0.999, weight_decay, 1e-8, false,
                      false);
}

} // namespace hunch
