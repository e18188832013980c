#include "neural/network/device.hpp"

#include "engine/error.hpp"

#include <ATen/Context.h>

#include <map>

namespace hunch {

at::Device device_named(const std::string& name) {
    const at::Device device(name);
    if (device.is_cpu()) {
        return device;
    }
    if (!at::hasCUDA()) {
        fail("the device {} is not available: {}", name,
             at::Context::hasCUDART() ? "CUDA finds no GPU, or no driver for it"
                                      : "this LibTorch was built without CUDA; environment-cuda.yml has one with it");
    }
    // A tensor's device always has an index, and must compare equal to this one.
    const auto index = std::max<at::DeviceIndex>(device.index(), 0);
    if (const auto count = at::detail::getCUDAHooks().deviceCount(); index >= count) {
        fail("the device {} is not available: CUDA finds {} GPU(s), numbered from 0", name, int{count});
    }
    return {at::kCUDA, index};
}

void move_in_place(const std::vector<at::Tensor>& tensors, at::Device device) {
    using Memory = std::tuple<const void*, std::vector<std::int64_t>, std::vector<std::int64_t>, at::ScalarType>;
    std::map<Memory, at::Tensor> copies;
    // All are copied before any is replaced, so a device that runs out of memory leaves them as they were.
    std::vector<std::pair<at::Tensor, at::Tensor>> moves;
    for (const auto& tensor : tensors) {
        if (tensor.device() != device) {
            auto& copy =
                copies[{tensor.const_data_ptr(), tensor.sizes().vec(), tensor.strides().vec(), tensor.scalar_type()}];
            copy = copy.defined() ? copy : tensor.detach().to(device);
            moves.emplace_back(tensor, copy);
        }
    }
    for (const auto& [tensor, copy] : moves) {
        tensor.set_data(copy);
    }
}

} // namespace hunch
