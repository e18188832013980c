#include "engine/interrupt.hpp"

#include <atomic>

namespace hunch {

namespace {
std::atomic<void (*)()> installed_check{nullptr};
}

void set_interrupt_check(void (*check)()) { installed_check = check; }

void check_interrupt() {
    if (auto* check = installed_check.load()) {
        check();
    }
}

} // namespace hunch
