#pragma once

namespace hunch {

/// Installs the function through which long loops ask whether to stop. It stops them by throwing.
void set_interrupt_check(void (*check)());

void check_interrupt();

/// Checks for an interrupt once in many calls, for loops whose body is too short to check each time.
class InterruptTimer {
public:
    void tick() {
        if (++ticks_ % period == 0) {
            check_interrupt();
        }
    }

private:
    static constexpr unsigned period = 1U << 14U;
    unsigned ticks_ = 0;
};

} // namespace hunch
