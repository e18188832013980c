#include <hunch/hunch.hpp>

// Last, as it replaces a macro of LibTorch's.
#include "tests/support/scratch.hpp"

namespace {

constexpr const char* head_on_backbone = R"(
    :- network(head, on(backbone, layers([linear(2)]))).
    nn(head, [X], L, [a, b]) :: label(X, L).
    example(img(I), a) :- between(0, 39, I).
)";

} // namespace

TEST_CASE("a function stands in for a network") {
    Scratch scratch;
    hunch::Runtime runtime;
    runtime.consult(scratch.write("kb.pl", "nn(net, [X, Y], L, [a, b]) :: label(X, Y, L)."));
    const auto mean = [](const torch::Tensor& x, const torch::Tensor& y) { return (x + y) / 2; };
    const auto ask = [&] { return runtime.prob("label([0.2, 0.8], [0.4, 0.6], a)").front().probability(); };
    runtime.add_network("net", mean);
    CHECK_ERROR(ask(), "gives probabilities");
    runtime.add_network("net", mean, {.probabilities = true});
    CHECK(ask() == doctest::Approx(0.3));
}

TEST_CASE("a frozen backbone sees each row once, unless rows are augmented") {
    Scratch scratch;
    for (const bool augmented : {false, true}) {
        hunch::Runtime runtime;
        std::int64_t seen = 0;
        runtime.add_network("backbone", [&](const torch::Tensor& rows) {
            seen += rows.size(0);
            return rows;
        });
        runtime.add_dataset("img", torch::rand({40, 1, 3, 3}));
        runtime.consult(scratch.write(
            "kb.pl", fmt::format(":- dataset(img, host, [{}]).{}", augmented ? "shift(1)" : "", head_on_backbone)));
        runtime.train("label(X, L)", "example(X, L)",
                      {.epochs = 3, .batch = 8, .more = "validation(label(X, L), L, example(X, L))"});
        static_cast<void>(runtime.accuracy("label(X, L)", "L", "example(X, L)"));
        CHECK(seen == (augmented ? 4 * 40 : 40));
    }
}

TEST_CASE("the options of a data set apply to the host's tensors") {
    Scratch scratch;
    const auto file = scratch.write("kb.pl", R"(
        :- dataset(img, host, [channels_last(true), channels(1), resize(1, 2), normalise(0.5, 0.25)]).
        nn(net, [X], L, [a, b]) :: label(X, L).)");
    const auto white = torch::full({2, 4, 6, 3}, 255, torch::kByte);
    for (const bool data_first : {false, true}) {
        hunch::Runtime runtime;
        torch::Tensor last;
        runtime.add_network("net", [&](const torch::Tensor& rows) { return last = rows; });
        if (data_first) {
            runtime.add_dataset("img", white);
        }
        runtime.consult(file);
        if (!data_first) {
            runtime.add_dataset("img", white);
        }
        static_cast<void>(runtime.prob("label(img(1), L)"));
        CHECK(last.equal(torch::full({1, 1, 1, 2}, 2.0)));
        static_cast<void>(runtime.prob("label(img(?), L)", torch::zeros({9, 9, 3}, torch::kByte)));
        CHECK(last.equal(torch::full({1, 1, 1, 2}, -2.0)));
    }
}

TEST_CASE("about half the pictures are mirrored, and only in training") {
    Scratch scratch;
    hunch::Runtime runtime;
    int mirrored = 0;
    runtime.add_network("backbone", [&](const torch::Tensor& rows) {
        mirrored += rows.select(-1, 0).sum().item<int>();
        return rows;
    });
    runtime.add_dataset("img", torch::arange(2.0).repeat({40, 1, 1}));
    runtime.consult(
        scratch.write("kb.pl", fmt::format(":- dataset(img, host, [flip(horizontal)]).{}", head_on_backbone)));
    static_cast<void>(runtime.accuracy("label(X, L)", "L", "example(X, L)"));
    CHECK(mirrored == 0);
    runtime.train("label(X, L)", "example(X, L)", {.epochs = 5});
    CHECK(std::abs(mirrored - 100) < 25);
}

TEST_CASE("a fact's function that ends in a sigmoid or a softmax is not squashed again") {
    using Function = torch::Tensor (*)(const torch::Tensor&);
    const auto sigmoid = [](double logit) { return 1 / (1 + std::exp(-logit)); };
    const std::vector<std::pair<Function, double>> cases{
        {[](const torch::Tensor& x) { return x.sum(1); }, sigmoid(0.75)},
        {[](const torch::Tensor& x) { return x.sum(1, true).sigmoid().squeeze(1); }, sigmoid(0.75)},
        {[](const torch::Tensor& x) { return x.softmax(1).select(1, 1); }, sigmoid(0.25)},
        {[](const torch::Tensor& x) { return x.sum(1).sigmoid_().mul_(0.5); }, sigmoid(sigmoid(0.75) / 2)}};
    Scratch scratch;
    hunch::Runtime runtime;
    runtime.consult(scratch.write("kb.pl", "nn(net, [X]) :: good(X)."));
    for (const auto& [function, expected] : cases) {
        runtime.add_network("net", [call = function](const torch::Tensor& x) { return call(x); });
        CHECK(runtime.prob("good([0.25, 0.5])").front().probability() == doctest::Approx(expected));
    }
}
