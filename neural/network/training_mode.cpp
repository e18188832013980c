#include "neural/network/training_mode.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <boost/scope/defer.hpp>

namespace hunch {

at::Tensor in_training_mode(const std::function<void(bool)>& set_training, at::Generator ours,
                            const std::function<at::Tensor()>& forward) {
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
    set_training(true);
    BOOST_SCOPE_DEFER[&] {
        set_training(false);
        swap_states();
    };
    return forward();
}

} // namespace hunch
