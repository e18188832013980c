#include "prolog/host/instance.hpp"

#include "prolog/host/watch.hpp"

#include <boost/scope/defer.hpp>

namespace hunch {

using host::call;

namespace {

/// Unless told otherwise, Prolog takes over the process's signals, locale and GMP allocators.
void start_once() {
    static std::once_flag started;
    std::call_once(started, [] {
        const bool ours = PL_is_initialised(nullptr, nullptr) == 0;
        if (ours) {
            const std::string locale = std::setlocale(LC_ALL, nullptr); // NOLINT(concurrency-mt-unsafe)
            PL_action(PL_GMP_SET_ALLOC_FUNCTIONS, 0);
            host::start_prolog({"--no-signals", "--sigalert=0", "--no-tty", "--no-packs", "-f", "none"});
            // Nothing of Prolog's may run when the host exits. Engines copy this flag from the main thread.
            call("system", "set_prolog_gc_thread", {host::term_of(false)});
            static_cast<void>(std::setlocale(LC_ALL, locale.c_str())); // NOLINT(concurrency-mt-unsafe)
        }
        Watch::install();
        Engine().run({}, [&] {
            host::load_module("host");
            if (ours) {
                call("hunch_host_process", "guard_process", {});
            }
        });
    });
}

} // namespace

Instance::Instance() {
    start_once();
    Engine().run({}, [&] {
        const foreign::Term module;
        const foreign::Term program;
        call("hunch_host", "create", {module, program});
        module_ = module.as<std::string>();
        program_ = program.shared<foreign::Program>();
    });
}

Instance::~Instance() {
    try {
        run({}, [&] { call("hunch_host", "destroy", {module()}); });
    } catch (...) { // NOLINT(bugprone-empty-catch): at worst some clauses stay behind
    }
    for (auto& engine : idle_engines_) {
        engine->forget_compiled();
    }
}

void Instance::consult(const Limits& limits, const std::filesystem::path& file) {
    BOOST_SCOPE_DEFER[&] { ++loads_; };
    run(limits, [&] {
        host::follow_working_directory();
        call("hunch_host", "consult", {module(), host::term_of(file.string())});
    });
}

Instance::Loan Instance::borrow_engine() {
    std::unique_ptr<Engine> engine;
    if (const std::scoped_lock lock(mutex_); !idle_engines_.empty()) {
        engine = std::move(idle_engines_.back());
        idle_engines_.pop_back();
    }
    if (!engine) {
        engine = std::make_unique<Engine>();
    }
    if (const std::size_t loads = loads_; std::exchange(engine->loads_seen, loads) != loads) {
        engine->run({}, [&] { call("hunch_host", "attach", {module()}); });
    }
    return {engine.release(), GiveBack{this}};
}

void Instance::take_back(std::unique_ptr<Engine> engine) noexcept {
    if (engine->was_stopped()) {
        engine->forget_compiled();
    }
    const std::scoped_lock lock(mutex_);
    idle_engines_.push_back(std::move(engine));
}

} // namespace hunch
