#pragma once

#include "prolog/foreign/predicate.hpp"
#include "prolog/host/activity.hpp"
#include "prolog/host/prepared.hpp"

#include <hunch/limits.hpp>

#include <clocale>
#include <functional>

namespace hunch {

/// A Prolog engine, which one thread at a time can run. It keeps what it has compiled.
class Engine {
public:
    /// Runs the engine on the calling thread for a while, in a locale that can name any file. The host's own engine
    /// and locale come back afterwards.
    class Scope {
    public:
        explicit Scope(const Engine& engine);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        PL_engine_t previous_engine_ = nullptr;
        locale_t previous_locale_, previous_host_locale_;
    };

    Engine();
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine() { PL_destroy_engine(handle_); }

    /// Runs `body`, which may make terms and call Prolog, inside a Scope. Prolog's exceptions are thrown as Error, and
    /// those that came from the host as themselves. Bookkeeping passes no limits, and then nothing stops it.
    void step(const std::optional<Limits>& limits, const std::function<void()>& body);
    /// A step with a Scope of its own, whose terms are gone afterwards.
    void run(const std::optional<Limits>& limits, const std::function<void()>& body) {
        const Activity activity;
        run_passively(limits, body);
    }
    /// The same for a body that marks its own Activity, if it has any.
    void run_passively(const std::optional<Limits>& limits, const std::function<void()>& body);

    /// Frees what it has compiled. That is due after a stop, which can come between any two changes to its caches.
    void forget_compiled() noexcept;
    [[nodiscard]] bool was_stopped() const { return was_stopped_; }

    PreparedQueries prepared;
    /// How many files its runtime had loaded when it last took up their settings.
    std::optional<std::size_t> loads_seen;

private:
    PL_engine_t handle_;
    bool was_stopped_ = false;
};

/// Gives the thread the host's locale again, for a call back into the host.
class HostLocale {
public:
    HostLocale();
    HostLocale(const HostLocale&) = delete;
    HostLocale& operator=(const HostLocale&) = delete;
    ~HostLocale() { uselocale(ours_); }

private:
    locale_t ours_;
};

/// Calls the host's code, and packs whatever it throws for the way through Prolog.
template <class Body>
auto call_host(const Body& body) {
    const Activity activity; // the host may ask about what its caller has just changed
    const HostLocale locale;
    try {
        return body();
    } catch (...) {
        throw foreign::HostException{std::current_exception()};
    }
}

} // namespace hunch
