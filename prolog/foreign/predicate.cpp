#include "prolog/foreign/predicate.hpp"

#include "engine/grounding.hpp"
#include "engine/interrupt.hpp"

namespace hunch::foreign {

namespace {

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
    } catch (const std::exception& error) {
        // LibTorch appends a C++ backtrace to its messages.
        const std::string_view message = error.what();
        return compound(
            "error", compound("hunch_error", std::string(message.substr(0, message.find("\nException raised from")))),
            Term());
    } catch (const PendingException&) {
        throw;
    } catch (...) {
        return compound("error", compound("hunch_error", "unknown C++ exception"), Term());
    }
}

} // namespace

void raise_current_exception() noexcept {
    try {
        PL_raise_exception(ball_of_current_exception().handle());
    } catch (...) { // NOLINT(bugprone-empty-catch): Prolog has its exception already
    }
}

} // namespace hunch::foreign

extern "C" install_t install_hunch_core() {
    using namespace hunch::foreign;
    hunch::set_interrupt_check([] { require(PL_thread_self() < 0 || PL_handle_signals() >= 0); });
    const Definitions define("hunch_core");
    define_grounding(define);
    define_plans(define);
    define_program(define);
    define_slots(define);
}
