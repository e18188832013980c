#include "tests/host/sums.hpp"

#include <future>
#include <latch>

using namespace std::chrono_literals;
using doctest::Approx;
using hunch::Cancelled;
using hunch::Runtime;
using hunch::TimeLimitExceeded;

namespace {

constexpr const char* endless = R"(
spin :- spin.
stubborn :- catch(spin, _, stubborn).
0.5::edge(_, _).
cell(X-Y) :- between(1, 14, X), between(1, 14, Y).
step(X-Y, To) :- member(DX-DY, [0-1, 1-0, 0-(-1), (-1)-0]), A is X + DX, B is Y + DY, To = A-B, cell(To), edge(X-Y, To).
reach(1-1).
reach(To) :- reach(From), step(From, To).
)";

void check_works(const Runtime& runtime) {
    const auto left = belief({0.7F, 0.2F, 0.1F});
    CHECK(runtime.prob("addition(?, ?, 0)", left, left.clone()).at(0).probability() == Approx(0.49));
}

} // namespace

TEST_CASE("from a cold start, a stop at any moment leaves the runtime right") {
    Scratch scratch;
    Runtime runtime;
    runtime.add_network("net", Identity{});
    const auto file = scratch.write("sums.pl", std::string(":- use_module(library(assoc)).\n") + sums);
    const auto input = belief({0.7F, 0.2F, 0.1F});
    const auto until_done = [&](const std::function<double(Runtime)>& call) {
        for (std::chrono::duration<double> time = 10us;; time *= 1.1) {
            try {
                return call(runtime.with({.time = time}));
            } catch (const TimeLimitExceeded&) { // NOLINT(bugprone-empty-catch): try again with more time
            }
        }
    };
    until_done([&](Runtime limited) { return limited.consult(file), 0; });
    CHECK(until_done([&](const Runtime& limited) { return limited.prob("digit(?, 0)", input).at(0).probability(); }) ==
          Approx(0.7));
    CHECK(until_done([&](const Runtime& limited) { return limited.why("digit(?, 1)", input).probability(); }) ==
          Approx(0.2));
    CHECK(until_done([&](Runtime limited) {
              return limited.query("bounds(digit(?, 2), Lower, _)", input).front().get<double>("Lower");
          }) == Approx(0.1));
}

TEST_CASE("a time limit ends any loop, whatever it catches, and the runtime lives on") {
    Scratch scratch;
    Runtime runtime = adder(scratch, endless);
    Runtime limited = runtime.with({.time = 30ms});
    for (const char* goal : {"spin", "repeat, fail", "stubborn", "repeat, catch(spin, _, true), fail", "sleep(1000)",
                             "catch(spin, _, true)", "thread_get_message(never)", "findall(X, between(1, inf, X), _)",
                             "bounds((edge(a, b), repeat, fail), _, _, [time_limit(1000)])"}) {
        CAPTURE(goal);
        CHECK_THROWS_AS(limited.query(goal), TimeLimitExceeded);
        check_works(runtime);
    }
    CHECK_THROWS_AS(static_cast<void>(limited.prob("edge(a, b), catch((repeat, fail), _, true)")), TimeLimitExceeded);
    CHECK_THROWS_AS(static_cast<void>(limited.why("edge(a, b), repeat, fail")), TimeLimitExceeded);
    runtime.query("set_prolog_flag(hunch_circuit_limit, 2_000_000_000)");
    CHECK_THROWS_AS(static_cast<void>(runtime.with({.time = 500ms}).prob("reach(14-14)")), TimeLimitExceeded);
    check_works(runtime);

    CHECK_THROWS_AS(runtime.with({.time = 0s}).query("true"), TimeLimitExceeded);
    check_works(runtime.with({.time = std::chrono::duration<double>::max()}));

    CHECK_THROWS_AS(limited.consult(scratch.write("slow.pl", ":- stubborn.\nfine.\n")), TimeLimitExceeded);
    CHECK_ERROR(runtime.query("true"), "gives no answers");
    runtime.consult(scratch.write("slow.pl", "fine.\n"));
    CHECK_FALSE(runtime.query("fine").empty());
}

TEST_CASE("another thread cancels a call, its cleanup runs, and other calls go on") {
    Scratch scratch;
    Runtime runtime = adder(scratch, endless);
    std::latch running(3);
    runtime.add_predicate("started", [&] { running.count_down(); });
    runtime.add_predicate("inner", [&] { runtime.query("started, stubborn"); });
    std::stop_source source; // NOLINT(misc-const-correctness): request_stop is const only in libstdc++
    const auto start = [&](const char* goal) {
        return std::async(std::launch::async, [&, goal] { runtime.with({.stop = source.get_token()}).query(goal); });
    };
    auto cleaned = start("setup_call_cleanup(true, (started, spin), (atom(a), assertz(cleaned)))");
    auto nested = start("catch(inner, _, stubborn)");
    auto other = std::async(std::launch::async, [&] { return runtime.query("started, sleep(0.2)").empty(); });
    running.wait();
    source.request_stop();
    CHECK_THROWS_AS(cleaned.get(), Cancelled);
    CHECK_THROWS_AS(nested.get(), Cancelled);
    CHECK_FALSE(other.get());
    CHECK_FALSE(runtime.query("cleaned").empty());
    CHECK_THROWS_AS(start("true").get(), Cancelled);
    check_works(runtime);
}

TEST_CASE("a lazy range and training can be cancelled") {
    Scratch scratch;
    Runtime runtime = adder(scratch);
    std::stop_source for_range; // NOLINT(misc-const-correctness): request_stop is const only in libstdc++
    auto answers = runtime.with({.stop = for_range.get_token()}).query("between(1, inf, X)");
    answers.pop_front();
    for_range.request_stop();
    CHECK_THROWS_AS(answers.pop_front(), Cancelled);
    CHECK(answers.empty());

    torch::manual_seed(1);
    runtime.add_network("net", torch::nn::Linear(3, 3));
    runtime.add_dataset("row", torch::eye(3));
    std::stop_source source; // NOLINT(misc-const-correctness): request_stop is const only in libstdc++
    const auto monitor = [&](const hunch::TrainProgress& progress) {
        if (progress.loss < 0.05) {
            source.request_stop();
            runtime.query("true"); // a nested call is under the same limits
        }
        return true;
    };
    CHECK_THROWS_AS(
        runtime.with({.stop = source.get_token()})
            .train("addition(X, Y, S)", "pair(X, Y, S)", {.epochs = 2000, .learning_rate = 0.5, .monitor = monitor}),
        Cancelled);
    CHECK(runtime.accuracy("addition(X, Y, S)", "S", "pair(X, Y, S)") == 1);
    CHECK_THROWS_AS(
        runtime.with({.time = 200ms}).train("addition(X, Y, S)", "pair(X, Y, S)", {.epochs = 1'000'000'000}),
        TimeLimitExceeded);
    CHECK(runtime.prob("digit(row(0), D)").size() == 3);
}
