#include "tests/host/sums.hpp"

using doctest::Approx;
using hunch::Runtime;
using hunch::Solutions;

namespace {

struct OwnFault {
    int code;
};

template <class T>
std::vector<T> all_of(hunch::Answers answers, const char* variable) {
    std::vector<T> values;
    for (const auto& answer : answers) {
        values.push_back(answer.get<T>(variable));
    }
    return values;
}

} // namespace

TEST_CASE("a lambda's types make its predicate") {
    Runtime runtime;
    std::vector<std::string> log;
    runtime.add_predicate("note", [&](std::string_view text) { log.emplace_back(text); });
    runtime.add_predicate("even", [](int number) { return number % 2 == 0; });
    runtime.add_predicate("total", [](const std::vector<double>& all) { return std::reduce(all.begin(), all.end()); });
    runtime.add_predicate("divide", [](int above, int below) {
        return below == 0 ? std::nullopt : std::optional(std::pair(above / below, above % below));
    });
    runtime.add_predicate("wrapped", [](const hunch::Term& term) { return hunch::Term::compound("box", {term}); });
    runtime.add_predicate("brightest", [](const torch::Tensor& picture) { return picture.max().item<double>(); });
    runtime.add_dataset("row", torch::tensor({{0, 51}, {255, 0}}, torch::kByte));

    runtime.query("note('é'), note(\"b\")");
    CHECK(log == std::vector<std::string>{"é", "b"});
    CHECK(all_of<int>(runtime.query("between(1, 5, N), even(N)"), "N") == std::vector{2, 4});
    CHECK(runtime.query("total([1, 2.5], T)").front().get<double>("T") == 3.5);
    CHECK_FALSE(runtime.query("divide(7, 2, 3, 1), \\+ divide(7, 2, 3, 0), \\+ divide(7, 0, _, _)").empty());
    CHECK(runtime.query("wrapped(f([a]), W)").front().get("W").text() == "box(f([a]))");
    CHECK(runtime.query("brightest(row(0), B)").front().get<double>("B") == Approx(0.2));
    CHECK(runtime.query("brightest(?, B)", torch::tensor({1.0, 7.0})).front().get<double>("B") == 7);

    CHECK_ERROR(runtime.query("divide(1, a, _, _)"), "argument 2 of divide: a is not an integer");
    CHECK_ERROR(runtime.query("note(_)"), "argument 1 of note: it must be bound");
    CHECK_ERROR(runtime.add_predicate("atom", [](int) {}), "No permission");
    runtime.add_predicate("picture", [] { return torch::zeros({3}); });
    CHECK_ERROR(runtime.query("picture(P)"), "can't give a tensor");
    CHECK_ERROR(Runtime().query("even(2)"), "even/1");
}

TEST_CASE("many solutions are made one at a time, and dropped at a cut") {
    Runtime runtime;
    const auto made = std::make_shared<int>(0);
    runtime.add_predicate(
        "from", [&](int first) { return Solutions([made, first] { return std::optional(first + (*made)++); }); });
    runtime.add_predicate("each", [](const std::vector<std::string>& all) { return Solutions(std::views::all(all)); });
    runtime.add_predicate("entry", [] { return Solutions(std::map<std::string, int>{{"a", 1}, {"b", 2}}); });

    CHECK(runtime.query("from(10, N), N > 12, !").front().get<int>("N") == 13);
    CHECK(*made == 4);
    CHECK(made.use_count() == 1);
    CHECK(all_of<std::string>(runtime.query("each([x, y], E)"), "E") == std::vector<std::string>{"x", "y"});
    CHECK(runtime.query("each([], E)").empty());
    CHECK(all_of<std::string>(runtime.query("entry(Key, 2)"), "Key") == std::vector<std::string>{"b"});
}

TEST_CASE("host predicates serve prob, why and train, and replace a knowledge base's clauses") {
    Scratch scratch;
    const std::string rules = "allowed(0).\nfine(X) :- digit(X, D), allowed(D).\nt(0.5)::coin.\n";
    Runtime runtime = adder(scratch, rules);
    const auto fine = [&] { return runtime.prob("fine(?)", belief({0.7F, 0.2F, 0.1F})).at(0).probability(); };
    CHECK(fine() == Approx(0.7));

    int least = 1;
    int calls = 0;
    const auto allowed = [&](int digit) { return ++calls, digit >= least; };
    runtime.add_predicate("allowed", allowed);
    CHECK(fine() == Approx(0.3));
    least = 2;
    CHECK(fine() == Approx(0.1));
    runtime.consult(scratch.write("sums.pl", sums + rules));
    CHECK(fine() == Approx(0.1));
    const auto explanation = runtime.why("fine(?)", belief({0.7F, 0.2F, 0.1F})).explanation();
    CHECK(explanation.find("allowed(2)") != std::string::npos);
    CHECK(explanation.find("host_call") == std::string::npos);

    runtime.add_predicate("allowed", allowed, hunch::Purity::pure);
    CHECK(fine() == Approx(0.1));
    calls = 0;
    CHECK(fine() == Approx(0.1));
    CHECK(calls == 0);

    runtime.add_predicate("toss", [] { return Solutions(std::vector{2, 2, 2, 0}); });
    runtime.train("( allowed(N) -> coin ; \\+ coin )", "toss(N)");
    CHECK(runtime.prob("coin").at(0).probability() == Approx(0.75));
}

TEST_CASE("what the host throws comes back as itself, and a knowledge base can catch it") {
    Scratch scratch;
    Runtime runtime = adder(scratch, "t(0.5)::coin.\n");
    runtime.add_predicate("odd", [](int code) { throw OwnFault{code}; });
    runtime.add_predicate("usual", [] { throw std::out_of_range("far out"); });
    runtime.add_predicate("late", [] {
        return Solutions([left = 1]() mutable { return left-- > 0 ? std::optional(1) : throw OwnFault{2}; });
    });
    runtime.add_predicate("nested", [&] { return runtime.query("odd(3)").empty(); });
    const auto code_of = [](const std::function<void()>& call) {
        try {
            call();
        } catch (const OwnFault& fault) {
            return fault.code;
        }
        return 0;
    };
    CHECK(code_of([&] { runtime.query("odd(1)"); }) == 1);
    CHECK(code_of([&] { runtime.query("late(_), fail"); }) == 2);
    CHECK(code_of([&] { runtime.query("nested"); }) == 3);
    CHECK(code_of([&] { static_cast<void>(runtime.prob("digit(?, 2), odd(4)", torch::zeros({3}))); }) == 4);
    CHECK(code_of([&] { runtime.train("coin", "odd(5)"); }) == 5);
    CHECK(code_of([&] {
              runtime.train("coin", "true", {.monitor = [](const auto&) -> bool { throw OwnFault{6}; }});
          }) == 6);
    runtime.add_network("net", torch::nn::Functional([](const torch::Tensor&) -> torch::Tensor { throw OwnFault{7}; }));
    CHECK(code_of([&] { static_cast<void>(runtime.prob("digit(?, D)", torch::zeros({3}))); }) == 7);

    CHECK_THROWS_AS(runtime.query("usual"), std::out_of_range);
    CHECK(runtime.query("catch(usual, error(hunch_error(Text), _), true)").front().get<std::string>("Text") ==
          "far out");
    CHECK_ERROR(runtime.consult(scratch.write("bad.pl", "\n:- usual.\n")), "bad.pl:2: far out");
}

TEST_CASE("a runtime lets go of its predicates") {
    const auto captured = std::make_shared<int>();
    {
        Runtime runtime;
        runtime.add_predicate("held", [captured] {});
        runtime.add_predicate("held", [captured] {});
        runtime.query("held");
    }
    CHECK(captured.use_count() == 1);
}

TEST_CASE("training reports its progress, and ends when the monitor says so") {
    Scratch scratch;
    Runtime runtime = adder(scratch);
    runtime.add_network("net", torch::nn::Linear(3, 3));
    runtime.add_dataset("row", torch::eye(3));
    std::vector<std::pair<std::int64_t, std::int64_t>> places;
    const auto monitor = [&](const hunch::TrainProgress& progress) {
        places.emplace_back(progress.epoch, progress.done);
        CHECK((progress.epochs == 50 && progress.examples == 9 && progress.loss > 0));
        CHECK(progress.figures.contains("validation") == (progress.done == 9));
        CHECK(runtime.prob("digit(row(0), D)").size() == 3);
        return places.size() < 4;
    };
    runtime.train("addition(X, Y, S)", "pair(X, Y, S)",
                  {.epochs = 50,
                   .batch = 3,
                   .more = "validation(addition(A, B, C), C, pair(A, B, C))",
                   .monitor = monitor,
                   .every = 3});
    CHECK(places == decltype(places){{1, 3}, {1, 6}, {1, 9}, {2, 3}});
}
