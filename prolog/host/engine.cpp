#include "prolog/host/engine.hpp"

#include "engine/error.hpp"
#include "prolog/host/embedding.hpp"
#include "prolog/host/watch.hpp"

#include <SWI-Stream.h>
#include <boost/scope/defer.hpp>

namespace hunch {

namespace {

thread_local locale_t host_locale = nullptr;

[[noreturn]] void throw_pending_exception() {
    if (const auto thrown = foreign::take_host_exception()) {
        std::rethrow_exception(thrown);
    }
    throw Error(host::take_exception());
}

} // namespace

Engine::Scope::Scope(const Engine& engine) : previous_host_locale_(host_locale) {
    if (PL_set_engine(engine.handle_, &previous_engine_) != PL_ENGINE_SET) {
        fail("a query is used by two threads at once");
    }
    static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    host_locale = previous_locale_ = uselocale(utf8);
}

Engine::Scope::~Scope() {
    Sflush(Soutput);
    uselocale(previous_locale_);
    host_locale = previous_host_locale_;
    PL_set_engine(previous_engine_, nullptr);
}

HostLocale::HostLocale() : ours_(uselocale(host_locale)) {}

Engine::Engine() {
    PL_thread_attr_t attributes{};
    attributes.flags = PL_THREAD_NO_DEBUG;
    handle_ = PL_create_engine(&attributes);
    if (handle_ == nullptr) {
        fail("SWI-Prolog can't make another engine");
    }
}

void Engine::step(const std::optional<Limits>& limits, const std::function<void()>& body) {
    bool raised = false;
    Watch::Reason reason{};
    {
        const Watch watch(limits);
        try {
            body();
        } catch (...) {
            foreign::raise_current_exception();
            raised = true;
        }
        reason = watch.delivered();
    }
    if (reason != Watch::Reason::none) {
        was_stopped_ = true;
        PL_clear_exception();
        Watch::throw_stop(reason);
    }
    if (raised) {
        throw_pending_exception();
    }
}

void Engine::forget_compiled() noexcept {
    was_stopped_ = false;
    prepared = {};
    try {
        run({}, [] { host::call("hunch_host", "forget_compiled", {}); });
    } catch (...) { // NOLINT(bugprone-empty-catch): then the garbage collector frees it
    }
}

void Engine::run_passively(const std::optional<Limits>& limits, const std::function<void()>& body) {
    const Scope scope(*this);
    const fid_t frame = PL_open_foreign_frame();
    BOOST_SCOPE_DEFER[&] { PL_discard_foreign_frame(frame); };
    step(limits, body);
}

} // namespace hunch
