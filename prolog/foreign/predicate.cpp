#include "prolog/foreign/predicate.hpp"

#include "engine/grounding.hpp"
#include "engine/interrupt.hpp"

namespace hunch::foreign {

namespace {

auto& waiting() {
    static std::vector<std::pair<const char*, void (*)(const Definitions&)>> files;
    return files;
}

std::string message_of(const std::exception_ptr& thrown) {
    try {
        std::rethrow_exception(thrown);
    } catch (const std::exception& error) {
        // LibTorch appends a C++ backtrace to its messages.
        const std::string_view message = error.what();
        return std::string(message.substr(0, message.find("\nException raised from")));
    } catch (...) {
        return "unknown C++ exception";
    }
}

// Owners are numbers, which ground.pl turns into predicates when it catches these signals.
Term ball_of_current_exception() {
    try {
        throw;
    } catch (const GroundingTooLarge& error) {
        return compound("hunch_signal", compound("too_large", "grounding", error.owner));
    } catch (const CircuitTooLarge& error) {
        return compound("hunch_signal", compound("too_large", "circuit", error.owner));
    } catch (const NegativeCycle& error) {
        return compound("hunch_signal", compound("negative_cycle", error.owners));
    } catch (const std::bad_alloc&) {
        return compound("error", compound("resource_error", "memory"), Term());
    } catch (const HostException& error) {
        return compound("error", compound("hunch_error", message_of(error.thrown)),
                        compound("host_exception", std::make_shared<HostException>(error)));
    } catch (const PendingException&) {
        throw;
    } catch (...) {
        return compound("error", compound("hunch_error", message_of(std::current_exception())), Term());
    }
}

} // namespace

void raise_current_exception() noexcept {
    try {
        PL_raise_exception(ball_of_current_exception().handle());
    } catch (...) { // NOLINT(bugprone-empty-catch): Prolog has its exception already
    }
}

std::exception_ptr take_host_exception() {
    const Term ball(PL_exception(nullptr));
    if (ball.handle() == 0 || !ball.has_functor(functor("error", 2)) ||
        !ball.argument(2).has_functor(functor("host_exception", 1))) {
        return nullptr;
    }
    const Term handle = ball.argument(2).argument(1);
    if (!handle.holds<HostException>()) {
        return nullptr;
    }
    auto thrown = handle.object<HostException>().thrown;
    handle.release();
    PL_clear_exception();
    return thrown;
}

Predicates::Predicates(const char* module, void (*define_all)(const Definitions&)) noexcept {
    waiting().emplace_back(module, define_all);
}

} // namespace hunch::foreign

extern "C" install_t install_hunch() {
    using namespace hunch::foreign;
    hunch::set_interrupt_check([] { require(PL_thread_self() < 0 || PL_handle_signals() >= 0); });
    for (const auto& [module, define_all] : std::exchange(waiting(), {})) {
        define_all(Definitions(module));
    }
}
