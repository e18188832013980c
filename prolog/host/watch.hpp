#pragma once

#include <hunch/limits.hpp>

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>

namespace hunch {

/// While it lives, this stops the thread's current engine when the limits say so, or those of a call that this one is
/// nested in. It uses a signal that exists only inside Prolog, which C++ loops meet in check_interrupt().
class Watch {
public:
    enum class Reason : std::uint8_t { none, cancelled, out_of_time };

    /// Once, after Prolog has started.
    static void install();
    [[noreturn]] static void throw_stop(Reason reason);

    /// Throws Stopped if the call is over before it begins. Without limits it is shielded from outer ones too.
    explicit Watch(const std::optional<Limits>& given);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    /// Why Prolog was interrupted, if it was.
    [[nodiscard]] Reason delivered() const { return delivered_; }

private:
    using Clock = std::chrono::steady_clock;
    using Alarms = std::multimap<Clock::time_point, Watch*>;
    class Timer;

    static void on_signal(int signal);
    [[nodiscard]] Reason reason() const;

    int engine_;
    Watch* outer_;
    /// This thread's variable for its innermost watch. Under a limit it changes only with the timer's lock.
    Watch** innermost_;
    bool shielded_;
    bool limited_;
    std::atomic<Reason> reason_ = Reason::none;
    Reason delivered_ = Reason::none;
    std::optional<Alarms::iterator> alarm_;
    std::optional<std::stop_callback<std::function<void()>>> on_stop_;
};

} // namespace hunch
