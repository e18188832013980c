#include "prolog/host/watch.hpp"

#include "engine/error.hpp"

#include <SWI-Prolog.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

namespace hunch {

namespace {

using namespace std::chrono_literals;

int stop_signal = 0;
thread_local Watch* innermost = nullptr;

} // namespace

/// One thread raises the signal for all watches, and repeats it until they end.
class Watch::Timer {
public:
    /// It is never destroyed, as other threads may be in a call when the host exits.
    static Timer& instance() {
        static auto& timer = *new Timer();
        return timer;
    }

    /// These two need the lock.
    void set(Watch& watch, Clock::time_point time) {
        clear(watch);
        watch.alarm_ = alarms_.emplace(time, &watch);
        if (time < wake_) {
            changed_.notify_one();
        }
    }
    void clear(Watch& watch) {
        if (watch.alarm_) {
            alarms_.erase(*watch.alarm_);
            watch.alarm_.reset();
        }
    }

    std::mutex mutex;

private:
    Timer() {
        // A thread inherits the mask, and this one must not be handed the host's signals.
        sigset_t all;
        sigset_t before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        std::thread([this] { run(); }).detach();
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
    }

    [[noreturn]] void run() {
        for (std::unique_lock lock(mutex);;) {
            wake_ = alarms_.empty() ? Clock::now() + 1h : alarms_.begin()->first;
            if (alarms_.empty() || Clock::now() < wake_) {
                changed_.wait_until(lock, wake_);
                continue;
            }
            Watch& watch = *alarms_.begin()->second;
            if (watch.reason_ == Reason::none) {
                watch.reason_ = Reason::out_of_time;
            }
            PL_thread_raise((*watch.innermost_)->engine_, stop_signal);
            set(watch, Clock::now() + 50ms);
        }
    }

    std::condition_variable changed_;
    Alarms alarms_;
    Clock::time_point wake_;
};

void Watch::install() {
    pl_sigaction_t action{};
    action.sa_cfunction = on_signal;
    action.sa_flags = PLSIG_SYNC;
    stop_signal = PL_sigaction(0, &action, nullptr);
    if (stop_signal <= 0) {
        fail("SWI-Prolog has no signal left for stopping calls");
    }
}

void Watch::throw_stop(Reason reason) {
    if (reason == Reason::cancelled) {
        throw Cancelled();
    }
    throw TimeLimitExceeded();
}

// The signal is left pending, so a catch/3 is interrupted again before it can recover. Cleanup handlers are not.
void Watch::on_signal(int signal) {
    Watch* const watch = innermost;
    if (watch == nullptr || watch->engine_ != PL_thread_self() || watch->reason() == Reason::none) {
        return; // meant for a call that has ended
    }
    static predicate_t is_autoloading = PL_predicate("is_autoloading", 0, "hunch_host_process");
    if (PL_call_predicate(nullptr, PL_Q_NODEBUG | PL_Q_PASS_EXCEPTION, is_autoloading, 0) != 0) {
        return; // the timer tries again
    }
    watch->delivered_ = watch->reason();
    const term_t ball = PL_new_term_ref();
    if (ball != 0 && PL_put_atom_chars(ball, "$aborted") != 0) {
        PL_raise_exception(ball);
    }
    PL_raise(signal);
}

Watch::Reason Watch::reason() const {
    const Reason own = reason_;
    return own != Reason::none || shielded_ || outer_ == nullptr ? own : outer_->reason();
}

Watch::Watch(const std::optional<Limits>& given)
    : engine_(PL_thread_self()), outer_(innermost), innermost_(&innermost), shielded_(!given),
      limited_((given && (given->time || given->stop.stop_possible())) || (outer_ != nullptr && outer_->limited_)) {
    if (!limited_) {
        innermost = this;
        return;
    }
    const Limits limits = given.value_or(Limits());
    if (limits.stop.stop_requested()) {
        reason_ = Reason::cancelled;
    } else if (limits.time && !(limits.time->count() > 0)) {
        reason_ = Reason::out_of_time;
    }
    if (reason() != Reason::none) {
        throw_stop(reason());
    }
    Timer& timer = Timer::instance();
    {
        const std::scoped_lock lock(timer.mutex);
        if (limits.time && *limits.time < std::chrono::years(100)) { // more would overflow the clock
            timer.set(*this, Clock::now() + std::chrono::ceil<Clock::duration>(*limits.time));
        }
        innermost = this;
    }
    on_stop_.emplace(limits.stop, [this, &timer] {
        const std::scoped_lock lock(timer.mutex);
        reason_ = Reason::cancelled;
        timer.set(*this, Clock::now());
    });
}

Watch::~Watch() {
    on_stop_.reset();
    std::unique_lock<std::mutex> lock;
    if (limited_) {
        lock = std::unique_lock(Timer::instance().mutex);
        Timer::instance().clear(*this);
    }
    innermost = outer_;
}

} // namespace hunch
