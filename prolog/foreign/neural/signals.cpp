// Training notes a signal itself, because Prolog holds back its handlers for as long as it loads a file, and so
// throughout a `?- train(...)` directive.

#include "prolog/foreign/predicate.hpp"

#include <atomic>
#include <csignal>

namespace hunch::foreign {

namespace {

std::atomic<int> noted{0};

/// While it lives, the signal is only noted.
class Trap {
public:
    explicit Trap(int signal) : signal_(signal) {
        struct sigaction action{};
        action.sa_handler = [](int number) { noted = number; };
        action.sa_flags = SA_RESTART;
        sigaction(signal_, &action, &old_);
    }
    Trap(const Trap&) = delete;
    Trap& operator=(const Trap&) = delete;
    ~Trap() {
        sigaction(signal_, &old_, nullptr);
        noted = 0;
    }

private:
    int signal_;
    struct sigaction old_{};
};

void define_all(const Definitions& define) {
    // `name` is `int` or `term`.
    define("trap_new", [](Term name, Term trap) {
        return trap.unify(std::make_shared<Trap>(name.name() == "int" ? SIGINT : SIGTERM));
    });
    define("trapped", [](Term name) { return noted != 0 && name.unify(noted == SIGINT ? "int" : "term"); });
}

const Predicates predicates("hunch_neural", define_all);

} // namespace

} // namespace hunch::foreign
