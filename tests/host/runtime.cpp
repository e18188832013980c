#include "tests/host/sums.hpp"

using doctest::Approx;
using hunch::Runtime;

TEST_CASE("tensors are inputs of prob, abduce, why and plain calls") {
    Scratch scratch;
    Runtime runtime = adder(scratch);
    const auto left = belief({0.7F, 0.2F, 0.1F});
    const auto right = belief({0.1F, 0.3F, 0.6F});

    const auto answers = runtime.prob("addition(?, ?, Sum)", left, right);
    REQUIRE(answers.size() == 5);
    CHECK(answers[0].get<int>("Sum") == 2);
    CHECK(answers[0].probability() == Approx(0.42 + 0.06 + 0.01));
    CHECK(runtime.prob("addition(?, ?, 1)", left, left).at(0).probability() == 0);
    CHECK(runtime.query("addition(?, ?, Sum)", left, right).front().get<int>("Sum") == 2);

    const auto best = runtime.abduce("addition(?, ?, 3)", left, right).front();
    CHECK(best.probability() == Approx(0.12));
    CHECK(best.outcomes().at(0).arguments().at(0).as<torch::Tensor>().is_same(left));
    CHECK(best.outcomes().at(0).arguments().at(1).as<int>() == 1);

    const auto why = runtime.why("addition(?, ?, 3)", left, right);
    CHECK(why.probability() == Approx(0.15));
    CHECK(why.proof().name() == "rule");
    CHECK(why.explanation().find("revised from") != std::string::npos);
    CHECK(why.explanation().find("sums.pl:3") != std::string::npos);
    CHECK_ERROR(runtime.why("addition(?, ?, 9)", left, right), "No world makes");
}

TEST_CASE("arguments stay data, and answers keep their types") {
    Runtime runtime;
    const std::string text = "x), halt, f('é";
    const auto answer =
        runtime.query("A = ?, B = ?, C = ?, D is 2 ** 80, E = f(\"s\", _)", text, std::vector{1.5, 2.0}, true).front();
    CHECK(answer.get<std::string>("A") == text);
    CHECK(answer.get<std::vector<double>>("B") == std::vector{1.5, 2.0});
    CHECK(answer.get<bool>("C"));
    CHECK(answer.get<std::string>("D") == "1208925819614629174706176");
    CHECK(answer.get("E").text() == "f(\"s\",_)");
    CHECK_ERROR(answer.get<int>("A"), "is not an integer");
    CHECK_ERROR(answer.get<int>("Z"), "no variable Z");
    CHECK_ERROR(runtime.query("X = ?"), "1 placeholder(s), and is given 0");
}

TEST_CASE("queries are lazy, and may be interleaved or outlive their runtime") {
    auto runtime = std::make_unique<Runtime>();
    auto first = runtime->query("between(1, inf, X)");
    auto second = runtime->query("between(10, inf, X)");
    runtime.reset();
    for (int step = 0; step < 3; ++step, first.pop_front(), second.pop_front()) {
        CHECK(first.front().get<int>("X") == 1 + step);
        CHECK(second.front().get<int>("X") == 10 + step);
    }
}

TEST_CASE("faults are exceptions, and the runtime lives on") {
    Scratch scratch;
    Runtime runtime = adder(scratch);
    CHECK_ERROR(runtime.query("nothing_here"), "nothing_here/0");
    CHECK_ERROR(runtime.query("foo("), "Syntax error");
    CHECK_ERROR(runtime.query("throw(oops)"), "oops");
    CHECK_ERROR(runtime.consult(scratch.path("absent.pl")), "absent.pl");
    CHECK_ERROR(runtime.prob("digit(?, D)", torch::zeros({4})), "has 4 outputs, but the predicate lists 3 labels");
    CHECK_ERROR(runtime.prob("digit(?, D)", torch::ones({3}) / 3), "gives probabilities");
    CHECK_ERROR(runtime.prob("digit(?, D)", torch::zeros({3}) / 0), "non-finite");

    CHECK_ERROR(runtime.consult(scratch.write("more.pl", "fine.\nbroken(.\n")), "more.pl:2");
    CHECK_ERROR(runtime.query("fine"), "gives no answers");
    runtime.consult(scratch.write("more.pl", "fine.\n"));
    CHECK_FALSE(runtime.query("fine").empty());
}

TEST_CASE("runtimes that load the same files share nothing") {
    Scratch scratch;
    scratch.write("facts.pl", ":- dynamic seen/1.\nt(0.5)::coin.\n");
    const auto main = scratch.write("main.pl", ":- consult(facts).\n");
    Runtime first;
    Runtime second;
    first.consult(main);
    second.consult(main);
    first.query("assertz(seen(1))");
    first.train("G", "member(G, [coin, coin, coin, \\+ coin])");
    CHECK(first.prob("coin").at(0).probability() == Approx(0.75));
    CHECK(second.prob("coin").at(0).probability() == Approx(0.5));
    CHECK(second.query("seen(_)").empty());
}

TEST_CASE("the flags and global variables that a file sets hold in every query") {
    Scratch scratch;
    Runtime runtime;
    {
        const std::array earlier{runtime.query("true"), runtime.query("true")};
    }
    runtime.consult(scratch.write("set.pl", ":- set_prolog_flag(prefer_rationals, true), nb_setval(base, 3).\n"));
    std::vector<hunch::Answers> open;
    for (int query = 0; query < 3; ++query) {
        open.push_back(runtime.query("nb_getval(base, Base), X is 1 / Base"));
        CHECK(open.back().front().get<std::string>("X") == "1r3");
    }
    CHECK(Runtime().query("nb_current(base, _)").empty());
}

TEST_CASE("initialization goals run once for each load, after the file") {
    Scratch scratch;
    const auto file = scratch.write("start.pl", ":- initialization(start).\nstart :- assertz(started).\n");
    Runtime first;
    Runtime second;
    for (Runtime* runtime : {&first, &second, &first}) {
        runtime->consult(file);
    }
    CHECK_FALSE(first.query("aggregate_all(count, started, 2)").empty());
    CHECK_FALSE(second.query("aggregate_all(count, started, 1)").empty());
}

TEST_CASE("a module file gives each runtime a network of its own") {
    Scratch scratch;
    const auto file = scratch.write("shapes.pl", R"(:- module(shapes, [big/1]).
:- use_module(library(hunch)).
:- network(size_net, layers([linear(1)])).
nn(size_net, [X]) :: big(X).
)");
    Runtime first;
    Runtime second;
    first.consult(file);
    second.consult(file);
    first.train("big(1)", "true", {.epochs = 100, .learning_rate = 0.1});
    CHECK(first.prob("big(1)").at(0).probability() > 0.9);
    CHECK(second.prob("big(1)").at(0).probability() < 0.6);
}

TEST_CASE("a host's network trains, repeats with its seed, and is saved and loaded") {
    Scratch scratch;
    const auto file = scratch.write("sums.pl", sums);
    const auto make = [&](int width) {
        torch::manual_seed(1);
        Runtime runtime;
        runtime.add_network("net", torch::nn::Sequential(torch::nn::Linear(3, width), torch::nn::Dropout(0.2),
                                                         torch::nn::Linear(width, 3)));
        runtime.add_dataset("row", torch::eye(3));
        runtime.consult(file);
        return runtime;
    };
    const auto confidence = [](const Runtime& runtime) { return runtime.prob("digit(row(1), 1)").at(0).probability(); };
    const hunch::TrainOptions options{.epochs = 100, .seed = 3, .learning_rate = 0.05};

    Runtime trained = make(8);
    trained.train("addition(X, Y, S)", "pair(X, Y, S)", options);
    CHECK(trained.accuracy("addition(X, Y, S)", "S", "pair(X, Y, S)") == 1);
    Runtime again = make(8);
    torch::manual_seed(99);
    again.train("addition(X, Y, S)", "pair(X, Y, S)", options);
    CHECK(confidence(again) == confidence(trained));

    trained.save_model(scratch.path("modèle"));
    Runtime loaded = make(8);
    CHECK(confidence(loaded) < 0.9);
    loaded.load_model(scratch.path("modèle"));
    CHECK(confidence(loaded) == confidence(trained));
    CHECK_ERROR(make(9).load_model(scratch.path("modèle")), "does not match the program");
}
