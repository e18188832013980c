#include "engine/grounding.hpp"
#include "neural/data/dataset.hpp"
#include "neural/network/conv_pool.hpp"
#include "neural/training/batch.hpp"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>
#include <torch/csrc/autograd/autograd.h>

// Last, as it replaces a macro of LibTorch's.
#include "tests/support/scratch.hpp"

using namespace hunch;

TEST_CASE("the fused convolution matches LibTorch's, with its gradients") {
    at::manual_seed(1);
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
    const auto draw = [&](std::int64_t low, std::int64_t high) {
        return low + (static_cast<std::int64_t>(random()) % (high - low + 1));
    };
    for (int trial = 0; trial < 60; ++trial) {
        const auto kernel = draw(1, 5), channels = draw(1, 7), filters = draw(1, 11);
        const std::vector inputs{at::randn({draw(1, 40), channels, draw(6, 13), draw(6, 13)}).requires_grad_(),
                                 at::randn({filters, channels, kernel, kernel}).requires_grad_(),
                                 at::randn({filters}).requires_grad_()};
        const auto ours = conv_pool_relu(inputs[0], inputs[1], inputs[2]);
        const auto theirs = at::max_pool2d(at::conv2d(inputs[0], inputs[1], inputs[2]), 2).relu();
        REQUIRE(at::allclose(ours, theirs, 1e-4, 1e-4));
        const auto upstream = at::randn_like(theirs);
        const auto our_gradients = torch::autograd::grad({ours}, inputs, {upstream});
        const auto their_gradients = torch::autograd::grad({theirs}, inputs, {upstream});
        for (std::size_t at = 0; at < inputs.size(); ++at) {
            REQUIRE(at::allclose(our_gradients[at], their_gradients[at], 1e-3, 1e-3));
        }
    }
}

TEST_CASE("the fused convolution passes NaN on") {
    auto pictures = at::zeros({2, 1, 4, 4});
    pictures[1][0][0][0] = std::nanf("");
    const auto result = conv_pool_relu(pictures, at::ones({1, 1, 3, 3}), at::zeros({1})).flatten();
    CHECK(result[0].item<float>() == 0);
    CHECK(std::isnan(result[1].item<float>()));
}

TEST_CASE("a batch's gradient matches finite differences, with shared inputs and evidence") {
    at::manual_seed(2);
    const auto weight = at::randn({3, 4}).requires_grad_();
    int calls = 0;
    const auto network = std::make_shared<Network>(
        "net", "test",
        Module{.forward = [&](const auto& arguments, const auto*) { return ++calls, at::linear(arguments[0], weight); },
               .tensors = {{"weight", weight}}});
    const auto rows = std::make_shared<Dataset>("rows", at::randn({3, 4}));

    Grounding grounding;
    Graph& graph = grounding.graph();
    const Head head{.classifier = network, .arity = 1, .outcomes = 3, .is_fact = false, .origin = ""};
    const auto left = grounding.add_choice({.distribution = {}, .head = head, .inputs = {{nullptr, 0}}});
    const auto right = grounding.add_choice({.distribution = {}, .head = head, .inputs = {{nullptr, 1}}});
    const Formula goal = graph.add_atom(0);
    graph.derive(goal, std::array{graph.literal(left, 0)});
    graph.derive(goal, std::array{graph.literal(left, 1), negation(graph.literal(right, 2))});
    Examples examples;
    examples.add(std::make_shared<Plan>(grounding.make_plan(always, {&goal, 1})),
                 std::array<Input, 2>{{{rows, 0}, {rows, 1}}});
    examples.add(std::make_shared<Plan>(grounding.make_plan(negation(graph.literal(right, 0)), {&goal, 1})),
                 std::array<Input, 2>{{{rows, 1}, {rows, 2}}});

    const auto batch = [&] {
        LabelShares shares;
        return Batch(examples, std::array<std::size_t, 2>{0, 1}, Method{}, at::detail::createCPUGenerator(0), shares);
    };
    const auto gradient = batch().gradients().at(0).of_parameters.at(0).flatten();
    CHECK(calls == 1);
    constexpr float step = 1e-2F;
    for (std::int64_t at = 0; at < weight.numel(); ++at) {
        float& value = weight.data_ptr<float>()[at];
        value += step;
        const double above = batch().total_loss();
        value -= 2 * step;
        const double below = batch().total_loss();
        value += step;
        CHECK(gradient[at].item<double>() == doctest::Approx((above - below) / (2 * step) / 2).epsilon(1e-3));
    }
}

TEST_CASE("loops of single predictions reach the network in batches") {
    constexpr std::int64_t size = 4000;
    const auto rows = std::make_shared<Dataset>("rows", at::randn({size, 2}));
    int calls = 0;
    std::int64_t computed = 0;
    const auto network = std::make_shared<Network>("net", "test",
                                                   Module{.forward =
                                                              [&](const auto& arguments, const auto*) {
                                                                  ++calls;
                                                                  computed += arguments[0].size(0);
                                                                  return arguments[0];
                                                              },
                                                          .tensors = {}});
    const auto predict = [&](const std::vector<Input>& call) {
        const auto arity = static_cast<std::uint32_t>(call.size());
        const auto probabilities = network->predict(
            {.classifier = network, .arity = arity, .outcomes = 2, .is_fact = false, .origin = ""}, call);
        const auto logits = rows->row(call[0].row).values;
        REQUIRE(probabilities[0] == doctest::Approx(1 / (1 + std::exp(logits[1] - logits[0]))));
    };
    const auto loop = [&](const auto& body) {
        for (std::int64_t index = 0; index < size / 2; ++index) {
            body(index);
        }
        CHECK(calls < 70);
        CHECK(computed <= size + 1); // a first row that lies in 0..1 runs again, to see whether it is squashed
    };
    SUBCASE("forwards") {
        loop([&](auto index) { predict({{rows, index}}); });
    }
    SUBCASE("backwards, skipping rows") {
        loop([&](auto index) { predict({{rows, size - 1 - (2 * index)}}); });
    }
    SUBCASE("two at once") {
        loop([&](auto index) { predict({{rows, index}}), predict({{rows, index + (size / 2)}}); });
    }
    SUBCASE("pairs with one side fixed") {
        loop([&](auto index) { predict({{rows, index}, {rows, 7}}); });
    }
    SUBCASE("a lone call computes one row") {
        predict({{rows, 100}});
        CHECK(computed == 1);
    }
}

TEST_CASE("the loss and the gradient of CTC readings match LibTorch's") {
    at::manual_seed(3);
    const auto logits = at::randn({1, 7, 4}).requires_grad_();
    const auto network = std::make_shared<Network>(
        "net", "test",
        Module{.forward = [&](const auto&, const auto*) { return logits * 1; }, .tensors = {{"logits", logits}}});
    const Head head{.classifier = network, .arity = 1, .outcomes = 4, .is_fact = false, .is_ctc = true, .origin = ""};
    const Input input{.source = std::make_shared<Dataset>("rows", at::zeros({1, 1})), .row = 0};

    WordList words;
    auto total = at::zeros({});
    for (const Word& word : {Word{1, 1, 2}, Word{3}, Word{2, 3, 1, 3}}) {
        words.add(word);
        const auto labels = at::tensor(std::vector<std::int64_t>(word.begin(), word.end()));
        const auto loss = at::ctc_loss(logits.log_softmax(2).transpose(0, 1), labels, at::IntArrayRef{7},
                                       at::IntArrayRef{labels.size(0)}, 0, at::Reduction::Sum);
        total = total + (-loss).exp();
    }
    Examples examples;
    examples.add({.parts = {{.choice = {.distribution = {}, .head = head, .inputs = {input}}, .alphabet = {1, 2, 3}}},
                  .lexicon = std::make_shared<Lexicon>(std::move(words)),
                  .word = {}});
    LabelShares shares;
    const Batch batch(examples, std::array<std::size_t, 1>{0}, Method{}, at::detail::createCPUGenerator(0), shares);
    const auto loss = -total.log();
    CHECK(batch.total_loss() == doctest::Approx(loss.item<double>()));
    CHECK(at::allclose(batch.gradients().at(0).of_parameters.at(0), torch::autograd::grad({loss}, {logits})[0], 1e-4,
                       1e-5));
}
