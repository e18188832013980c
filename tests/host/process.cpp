#include "tests/host/sums.hpp"

#include <dlfcn.h>
#include <malloc.h>

#include <atomic>
#include <clocale>
#include <csignal>
#include <thread>

using hunch::Runtime;

TEST_CASE("no knowledge base can halt the host") {
    Scratch scratch;
    Runtime runtime;
    for (const std::string goal : {"halt", "halt(3)", "halt(abort)", "system:halt(1)", "G = halt, call(G, 4)"}) {
        CAPTURE(goal);
        CHECK_ERROR(runtime.query(goal), "No permission to halt");
        CHECK_ERROR(runtime.prob(goal), "No permission to halt");
        CHECK_ERROR(Runtime().consult(scratch.write("now.pl", ":- " + goal + ".\n")), "No permission to halt");
        CHECK_ERROR(Runtime().consult(scratch.write("then.pl", ":- initialization((" + goal + ")).\n")),
                    "No permission to halt");
        const auto ended = runtime.query("thread_create((" + goal + "), Thread), thread_join(Thread, Status)").front();
        CHECK(ended.get("Status").text().starts_with("exception(error(permission_error(halt"));
    }
    CHECK_ERROR(runtime.query("abort"), "borted");
    CHECK_ERROR(Runtime().consult(scratch.write("abort.pl", ":- abort.\n")), "borted");
    CHECK_ERROR(runtime.query("thread_exit(done)"), "No permission to exit");
    CHECK_ERROR(runtime.query("thread_self(Me), thread_signal(Me, halt), sleep(10)"), "No permission to halt");
    CHECK_FALSE(runtime.query("thread_create(thread_exit(done), T), thread_join(T, exited(done))").empty());
    CHECK_FALSE(runtime.query("thread_create(abort, T), thread_join(T, exception(_))").empty());
    CHECK_FALSE(runtime.query("thread_create((trace, atom_length(a, _)), T), thread_join(T, true)").empty());
    runtime.consult(scratch.write("script.pl", "main.\n:- initialization(main, main).\n"));
    CHECK_FALSE(runtime.query("main").empty());
}

TEST_CASE("the threads of a knowledge base end with its runtime") {
    const auto ticks = std::make_shared<std::atomic<int>>();
    {
        Runtime runtime;
        runtime.add_predicate("tick", [ticks] { ++*ticks, ticks->notify_all(); });
        runtime.query("thread_create((repeat, tick, sleep(0.001), fail), _, [alias(ticker)])");
        ticks->wait(0);
    }
    CHECK(ticks.use_count() == 1);
    CHECK(Runtime().query("thread_join(ticker, Status)").front().get("Status").text() == "exception('$aborted')");
}

TEST_CASE("queries leave no memory behind") {
    Runtime runtime;
    const auto in_use_after = [&](int queries) {
        for (int query = 0; query < queries; ++query) {
            runtime.query("Name = ?, Term = f(Name, ?)", "é", torch::zeros({100}));
        }
        return mallinfo2().uordblks;
    };
    const auto before = in_use_after(10);
    CHECK(in_use_after(3000) < before + 200'000);
}

TEST_CASE("the host keeps its signals and its locale") {
    Scratch scratch;
    Runtime runtime = adder(scratch, "0.5::coin.\n");
    runtime.query("bounds(coin, _, _), catch(call_with_time_limit(0.01, (repeat, fail)), time_limit_exceeded, true)");
    CHECK_THROWS_AS(runtime.with({.time = std::chrono::milliseconds(10)}).query("repeat, fail"), hunch::Stopped);
    CHECK_ERROR(runtime.query("on_signal(int, _, throw)"), "No permission to handle signal");
    CHECK_ERROR(runtime.query("prolog_alert_signal(_, usr2)"), "No permission to handle signal");
    CHECK_ERROR(runtime.query("setlocale(all, _, 'C.UTF-8')"), "No permission to modify locale");
    CHECK_FALSE(runtime.query("on_signal(int, Handler, Handler), setlocale(all, Locale, Locale)").empty());

    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    for (int signal = 1; signal < 32; ++signal) {
        CAPTURE(signal);
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        Dl_info handler{};
        CHECK((dladdr(reinterpret_cast<void*>(action.sa_handler), &handler) == 0 ||
               std::string(handler.dli_fname).find("swipl") == std::string::npos));
        CHECK(sigismember(&blocked, signal) == 0);
    }
    CHECK(std::string(std::setlocale(LC_ALL, nullptr)) == "C"); // NOLINT(concurrency-mt-unsafe)
    const auto has_own_locale = [] { return uselocale(nullptr) == LC_GLOBAL_LOCALE; };
    runtime.add_predicate("has_own_locale", has_own_locale);
    CHECK_FALSE(runtime.query("has_own_locale").empty());
    CHECK(has_own_locale());
}
