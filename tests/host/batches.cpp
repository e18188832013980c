#include "tests/host/sums.hpp"

#include <future>

using doctest::Approx;
using hunch::Each;
using hunch::Runtime;
using hunch::Term;

namespace {

struct Counting : torch::nn::Module {
    torch::Tensor forward(const torch::Tensor& logits) {
        batches.push_back(logits.size(0));
        return logits;
    }
    std::vector<std::int64_t> batches;
};

double worst_error(const std::vector<hunch::Answer>& answers, const torch::Tensor& left, const torch::Tensor& right) {
    double worst = answers.size() == 5 ? 0 : 1;
    for (const auto& answer : answers) {
        worst = std::max(worst, std::abs(answer.probability() - chance_of_sum(left, right, answer.get<int>("Sum"))));
    }
    return worst;
}

} // namespace

TEST_CASE("a batch has each query's answers, from one call of the network") {
    Scratch scratch;
    Runtime runtime = adder(scratch, "inspected(X, D) :- X =.. [_|_], digit(X, D).");
    const auto network = std::make_shared<Counting>();
    runtime.add_network("net", network);
    torch::manual_seed(1);
    const auto left = torch::randn({40, 3});
    const auto right = torch::randn({3, 40}).t();
    std::vector<int> labels(40);
    std::ranges::generate(labels, [next = 0]() mutable { return next++ % 6; });

    const auto open = runtime.prob_batch("addition(?, ?, Sum)", left, right);
    const auto given = runtime.prob_batch("addition(?, ?, ?)", left, right, Each(labels));
    const auto apart = runtime.prob_batch("addition(?, ?, Sum)", Each(left.unbind()), right);
    const auto twice = runtime.prob_batch("addition(?, ?, 1)", left, left);
    const auto listed = runtime.prob_batch("member(X, ?), digit(X, 0)", std::vector{left, right});
    const auto inspected = runtime.prob_batch("inspected(?, ?)", left, 2);
    CHECK(network->batches == std::vector<std::int64_t>{80, 68, 80, 80, 40}); // an impossible goal reads nothing
    for (int row = 0; row < 40; ++row) {
        CHECK(worst_error(open.at(row), left[row], right[row]) < 1e-9);
        CHECK(worst_error(apart.at(row), left[row], right[row]) < 1e-9);
        CHECK(given.at(row).at(0).probability() == Approx(chance_of_sum(left[row], right[row], labels[row])));
        CHECK(twice.at(row).at(0).probability() == 0);
        const auto best = listed.at(row).at(0);
        CHECK(best.probability() == Approx(best.get<torch::Tensor>("X").softmax(0)[0].item<double>()));
        CHECK(inspected.at(row).at(0).probability() == Approx(left[row].softmax(0)[2].item<double>()));
    }

    runtime.add_dataset("row", left);
    const auto rows = runtime.prob_batch("addition(row(?), row(0), Sum)", Each(std::views::iota(0, 40)));
    CHECK(network->batches.back() == 40);
    CHECK(worst_error(rows.at(7), left[7], left[0]) < 1e-9);
    const auto many = torch::randn({2500, 3});
    CHECK(worst_error(runtime.prob_batch("addition(?, row(1), Sum)", many).at(2499), many[2499], left[1]) < 1e-9);

    CHECK(runtime.prob_batch("digit(?, D)", torch::zeros({0, 3})).empty());
    CHECK_ERROR(runtime.prob_batch("addition(?, ?, S)", left, many), "40 and 2500 rows");
    CHECK_ERROR(runtime.prob_batch("digit(?, D)", 1), "needs a tensor");
    CHECK_ERROR(runtime.prob_batch("digit(?, D)", torch::Tensor()), "undefined tensor");
}

TEST_CASE("a repeated query follows every change to the program and the model") {
    Scratch scratch;
    Runtime runtime = adder(scratch, ":- dynamic good/1, evidence/1.\nfine(X, D) :- digit(X, D), good(D).\n"
                                     "t(0.5)::coin.\nlucky(X) :- coin, digit(X, 0).\n");
    auto input = belief({0.7F, 0.2F, 0.1F});
    const auto best = [&] { return runtime.prob("fine(?, D)", input).at(0); };
    CHECK(runtime.prob("fine(?, D)", input).empty());
    runtime.query("assertz(good(2))");
    CHECK(best().get<int>("D") == 2);
    runtime.query("thread_create(assertz(good(1)), Thread), thread_join(Thread)");
    CHECK(best().get<int>("D") == 1);
    CHECK(runtime.prob("fine(?, Other)", input).at(0).get<int>("Other") == 1);
    input.copy_(belief({0.1F, 0.3F, 0.6F}));
    CHECK(best().probability() == Approx(0.6));
    runtime.add_network("net", torch::nn::Functional([](const torch::Tensor& logits) { return logits.flip(1); }));
    CHECK(best().probability() == Approx(0.3));

    const auto lucky = [&] { return runtime.prob("lucky(?)", input).at(0).probability(); };
    CHECK(lucky() == Approx(0.3));
    runtime.train("G", "member(G, [coin, coin, coin, \\+ coin])");
    CHECK(lucky() == Approx(0.45));
    runtime.query("assertz(evidence(coin))");
    CHECK(lucky() == Approx(0.6));
    runtime.query("assertz(evidence(\\+ coin))");
    CHECK_ERROR(lucky(), "No world agrees");
}

TEST_CASE("a data set's options apply to each tensor of a repeated query or a batch") {
    Scratch scratch;
    Runtime runtime = adder(scratch, ":- dataset(seen, host, [normalise(0, 0.5)]).\nframed(seen(X)) :- digit(X, 0).");
    runtime.add_dataset("seen", torch::zeros({1, 3}));
    const auto logits = torch::randn({4, 3});
    const auto batch = runtime.prob_batch("addition(seen(?), ?, Sum)", logits, logits);
    for (int row = 0; row < 4; ++row) {
        const auto input = logits[row];
        CHECK(worst_error(batch.at(row), 2 * input, input) < 1e-9);
        CHECK(worst_error(runtime.prob("addition(seen(?), ?, Sum)", input, input), 2 * input, input) < 1e-9);
        CHECK(runtime.prob("addition(seen(?), seen(?), Sum)", input, input).size() == 3);
    }
    CHECK(runtime.prob("framed(seen(?))", belief({0.7F, 0.2F, 0.1F})).at(0).probability() == Approx(0.7));
}

TEST_CASE("a weighted rule's guard is decided for each tensor") {
    Scratch scratch;
    Runtime runtime;
    runtime.add_network("net", [](const torch::Tensor& rows) { return rows * 0; });
    runtime.add_predicate("bright", [](const torch::Tensor& picture) { return picture.sum().item<double>() > 0; });
    runtime.consult(scratch.write("rules.pl", ":- concepts(net, [a/1, b/1]).\nhard :: bright(X), a(X) ==> b(X).\n"));
    const auto pictures = torch::tensor({{1.0, 1.0}, {0.0, 0.0}, {1.0, 1.0}, {0.0, 0.0}});
    const auto batch = runtime.prob_batch("a(?)", pictures);
    for (int row = 0; row < 4; ++row) {
        const double expected = row % 2 == 0 ? 1.0 / 3 : 0.5;
        CHECK(runtime.prob("a(?)", pictures[row]).at(0).probability() == Approx(expected));
        CHECK(batch.at(row).at(0).probability() == Approx(expected));
    }
}

TEST_CASE("a repeated query runs no Prolog") {
    Scratch scratch;
    Runtime runtime = adder(scratch);
    const auto inferences_for = [&](int queries) {
        const auto count = [&] { return runtime.query("statistics(inferences, N)").front().get<std::int64_t>("N"); };
        const auto before = count();
        for (int query = 0; query < queries; ++query) {
            const auto logits = torch::randn({2, 3}).unbind();
            CHECK(worst_error(runtime.prob("addition(?, ?, Sum)", logits[0], logits[1]), logits[0], logits[1]) < 1e-9);
            CHECK(runtime.prob("addition(?, ?, Sum)", logits[0], logits[0]).size() == 3);
        }
        return count() - before;
    };
    inferences_for(2);
    CHECK(inferences_for(20) < 2 * inferences_for(2));
}

TEST_CASE("a repeated query notices a change that is made behind the host's back") {
    Scratch scratch;
    Runtime runtime = adder(scratch, ":- dynamic good/1.\ngood(0).\nfine(X) :- digit(X, D), good(D).\n");
    const auto fine = [&] {
        const auto input = belief({0.7F, 0.2F, 0.1F});
        CHECK(runtime.prob("fine(?)", input).at(0).probability() == runtime.prob("fine(?)", input).at(0).probability());
        return runtime.prob("fine(?)", input).at(0).probability();
    };
    CHECK(fine() == Approx(0.7));
    CHECK(runtime.prob("assertz(good(1))").size() == 1);
    CHECK(fine() == Approx(0.9));

    // The two meet through folders, so that no call into or out of Prolog gives the change away.
    const auto go = scratch.path("go");
    const auto done = scratch.path("done");
    runtime.query(
        "thread_create((repeat, sleep(0.001), exists_directory(?), !, assertz(good(2)), make_directory(?)), _, "
        "[detached(true)])",
        go.string(), done.string());
    CHECK(fine() == Approx(0.9));
    std::filesystem::create_directory(go);
    while (!std::filesystem::exists(done)) {
        std::this_thread::yield();
    }
    CHECK(fine() == Approx(1));
}

TEST_CASE("a tensor is let go after its query, even by a goal that inspects it") {
    Scratch scratch;
    const Runtime runtime = adder(scratch, "inspected(X, D) :- X =.. [_|_], digit(X, D).");
    const auto first = torch::zeros({4, 3});
    CHECK(runtime.prob_batch("inspected(?, 0)", first).size() == 4);
    CHECK(runtime.prob("inspected(?, 0)", torch::zeros({3})).size() == 1);
    CHECK(first.storage().use_count() == 1);
}

TEST_CASE("from a cold start, many threads use shared runtimes and their own, while the program changes") {
    Scratch scratch;
    std::vector<Runtime> shared{adder(scratch), adder(scratch)};
    const auto work = [&](std::size_t number) {
        Runtime own;
        own.add_predicate("mine", [number] { return number; });
        double worst = 0;
        for (std::size_t step = 0; step < 30; ++step) {
            Runtime runtime = shared[(number + step) % 2].with({.time = std::chrono::minutes(5)});
            const auto logits = torch::randn({2, 3});
            worst = std::max(
                {worst, worst_error(runtime.prob("addition(?, ?, Sum)", logits[0], logits[1]), logits[0], logits[1]),
                 worst_error(runtime.prob_batch("addition(?, ?, Sum)", logits, logits.flip(0)).at(0), logits[0],
                             logits[1]),
                 own.query("mine(N)").front().get<std::size_t>("N") == number ? 0.0 : 1.0});
            runtime.query("assertz(visited(?))", step);
            if (step % 10 == number) {
                runtime.add_network("net", Identity{});
            }
        }
        return worst;
    };
    std::vector<std::future<double>> results(8);
    std::ranges::generate(results, [&, next = 0U]() mutable { return std::async(std::launch::async, work, next++); });
    for (auto& result : results) {
        CHECK(result.get() < 1e-9);
    }
    CHECK(shared[0].query("aggregate_all(count, visited(_), 120)").front().probability() == 1);
}
