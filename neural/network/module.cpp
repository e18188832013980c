#include "neural/network/module.hpp"

#include <c10/core/GradMode.h>

#include <algorithm>

namespace hunch {

NamedTensors under(std::string_view prefix, const NamedTensors& tensors) {
    NamedTensors result;
    for (const auto& [name, tensor] : tensors) {
        if (name.starts_with(prefix)) {
            result[name.substr(prefix.size())] = tensor;
        }
    }
    return result;
}

Module with_options(Module module, const NetworkOptions& options) {
    module.options = options;
    if (options.frozen) {
        for (auto& [name, tensor] : module.tensors) {
            module.constants.push_back(std::exchange(tensor, tensor.detach()));
        }
        module.forward = [forward = std::move(module.forward)](const std::vector<at::Tensor>& arguments,
                                                               const at::Generator*) {
            // A backbone under it may still learn.
            const c10::AutoGradMode gradients(std::ranges::any_of(arguments, &at::Tensor::requires_grad));
            return forward(arguments, nullptr);
        };
    }
    return module;
}

} // namespace hunch
