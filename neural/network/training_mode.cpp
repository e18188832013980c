#include "neural/network/training_mode.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>
#include <boost/scope/defer.hpp>

namespace hunch {

at::Tensor in_training_mode(const std::function<void(bool)>& set_training, at::Generator ours,
                            const std::function<at::Tensor()>& forward, at::Device device) {
    static std::mutex global_in_use;
    const std::scoped_lock lock(global_in_use);
    at::Generator global = at::detail::getDefaultCPUGenerator();
    const auto swap_states = [&] {
        const std::scoped_lock both(global.mutex(), ours.mutex());
        const auto state = global.get_state();
        global.set_state(ours.get_state());
        ours.set_state(state);
    };
    at::Generator remote = at::globalContext().defaultGenerator(device);
    at::Tensor remote_state;
    if (!device.is_cpu()) {
        const std::scoped_lock both(remote.mutex(), ours.mutex());
        remote_state = remote.get_state();
        remote.set_current_seed(ours.get<at::CPUGeneratorImpl>()->random64());
    }
    swap_states();
    set_training(true);
    BOOST_SCOPE_DEFER[&] {
        set_training(false);
        swap_states();
        if (remote_state.defined()) {
            const std::scoped_lock own(remote.mutex());
            remote.set_state(remote_state);
        }
    };
    return forward();
}

} // namespace hunch
