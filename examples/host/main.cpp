// Trains a network of the host's own from sums, then asks about tensors.
//
//     addition_host examples/addition/addition.pl

#include <hunch/hunch.hpp>

namespace {

struct DigitNet : torch::nn::Module {
    torch::nn::Conv2d conv = register_module("conv", torch::nn::Conv2d(1, 16, 5));
    torch::nn::Linear hidden = register_module("hidden", torch::nn::Linear(16 * 8 * 8, 64));
    torch::nn::Linear scores = register_module("scores", torch::nn::Linear(64, 10));

    torch::Tensor forward(const torch::Tensor& pictures) {
        const auto features = torch::max_pool2d(conv(pictures), 3).relu().flatten(1);
        return scores(hidden(features).relu());
    }
};

/// An application would have its own pictures. These come from the knowledge base's data set.
torch::Tensor picture(hunch::Runtime& runtime, int row) {
    const auto pixels =
        runtime.query("value(img(?), Rows), append(Rows, Pixels)", row).front().get<std::vector<float>>("Pixels");
    return torch::tensor(pixels).view({1, 28, 28}) / 255;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2) {
        fmt::print(stderr, "usage: addition_host addition.pl\n");
        return 2;
    }
    torch::manual_seed(1);
    hunch::Runtime runtime;
    runtime.add_network("digit_net", DigitNet{});
    runtime.consult(argv[1]);

    runtime.train("addition(X, Y, S)", "training_pair(X, Y, S)", {.epochs = 8, .learning_rate = 0.005});
    fmt::print("held-out sums: {:.3f}\n", runtime.accuracy("addition(X, Y, S)", "S", "test_pair(X, Y, S)"));

    const auto left = picture(runtime, 4000);
    const auto right = picture(runtime, 4001);
    const auto answers = runtime.prob("addition(?, ?, Sum)", left, right);
    for (const auto& answer : answers) {
        fmt::print("{} {:.3f}\n", answer.get<int>("Sum"), answer.probability());
    }
    const int runner_up = answers.at(1).get<int>("Sum");
    fmt::print("{}", runtime.why("addition(?, ?, ?)", left, right, runner_up).explanation());
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
}
