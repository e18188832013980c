#include "prolog/host/instance.hpp"

#include <SWI-Stream.h>
#include <boost/scope/defer.hpp>

namespace hunch {

using host::call;
using host::term_of;

namespace {

PL_engine_t new_engine() {
    PL_thread_attr_t attributes{};
    attributes.flags = PL_THREAD_NO_DEBUG;
    PL_engine_t engine = PL_create_engine(&attributes);
    if (engine == nullptr) {
        fail("SWI-Prolog can't make another engine");
    }
    return engine;
}

void run_in(PL_engine_t engine, const std::function<void()>& body) {
    const EngineScope scope(engine);
    const fid_t frame = PL_open_foreign_frame();
    BOOST_SCOPE_DEFER[&] { PL_discard_foreign_frame(frame); };
    try {
        body();
    } catch (const foreign::PendingException&) {
        throw Error(host::take_exception());
    }
}

/// Unless told otherwise, Prolog takes over the process's signals, locale and GMP allocators.
void start_once() {
    static std::once_flag started;
    std::call_once(started, [] {
        const bool ours = PL_is_initialised(nullptr, nullptr) == 0;
        if (ours) {
            const std::string locale = std::setlocale(LC_ALL, nullptr); // NOLINT(concurrency-mt-unsafe)
            PL_action(PL_GMP_SET_ALLOC_FUNCTIONS, 0);
            host::start_prolog({"--no-signals", "--sigalert=0", "--no-tty", "--no-packs", "-f", "none"});
            static_cast<void>(std::setlocale(LC_ALL, locale.c_str())); // NOLINT(concurrency-mt-unsafe)
        }
        PL_engine_t engine = new_engine();
        BOOST_SCOPE_DEFER[&] { PL_destroy_engine(engine); };
        run_in(engine, [&] {
            host::load_module("host");
            if (ours) {
                call("hunch_host", "start", {});
            }
        });
    });
}

} // namespace

EngineScope::EngineScope(PL_engine_t engine) {
    if (PL_set_engine(engine, &previous_engine_) != PL_ENGINE_SET) {
        fail("a query is used by two threads at once");
    }
    static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_locale_ = uselocale(utf8);
}

EngineScope::~EngineScope() {
    Sflush(Soutput);
    uselocale(previous_locale_);
    PL_set_engine(previous_engine_, nullptr);
}

Instance::Instance() {
    start_once();
    run([&] {
        const foreign::Term module;
        const foreign::Term program;
        call("hunch_host", "create", {module, program});
        module_ = module.as<std::string>();
        program_ = program.shared<foreign::Program>();
        call("hunch_host", "attach", {module});
    });
}

Instance::~Instance() {
    for (PL_engine_t engine : idle_engines_) {
        try {
            run_in(engine, [&] {
                call("hunch_host", engine == idle_engines_.back() ? "destroy" : "detach", {term_of(module_)});
            });
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): at worst some clauses stay behind
        }
        PL_destroy_engine(engine);
    }
}

PL_engine_t Instance::borrow_engine() {
    if (const std::scoped_lock lock(mutex_); !idle_engines_.empty()) {
        PL_engine_t engine = idle_engines_.back();
        idle_engines_.pop_back();
        return engine;
    }
    PL_engine_t engine = new_engine();
    if (program_) {
        run_in(engine, [&] { call("hunch_host", "attach", {term_of(module_)}); });
    }
    return engine;
}

void Instance::return_engine(PL_engine_t engine) {
    const std::scoped_lock lock(mutex_);
    idle_engines_.push_back(engine);
}

void Instance::run(const std::function<void()>& body) {
    PL_engine_t engine = borrow_engine();
    BOOST_SCOPE_DEFER[&] { return_engine(engine); };
    run_in(engine, body);
}

} // namespace hunch
