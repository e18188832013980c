#include <hunch/hunch.hpp>

// Last, as it replaces a macro of LibTorch's.
#include "tests/support/scratch.hpp"

namespace {

/// Predicts the mean of its last targets, whatever it is shown.
struct Mean {
    void fit(const torch::Tensor& inputs, const torch::Tensor& targets) {
        rows = inputs.size(0);
        belief = targets.mean(0);
    }
    [[nodiscard]] torch::Tensor predict(const torch::Tensor& inputs) const {
        return belief.repeat({inputs.size(0), 1});
    }

    torch::Tensor belief = torch::tensor({0.8F, 0.2F});
    std::int64_t rows = 0;
};

} // namespace

TEST_CASE("a classifier is fitted to the posterior, and validation brings back an earlier copy") {
    Scratch scratch;
    const auto model = std::make_shared<Mean>();
    hunch::Runtime runtime;
    runtime.add_classifier("model", model);
    runtime.consult(scratch.write("bits.pl", R"(
        :- ground_kb(code/1).
        code([0,0]). code([1,1]).
        nn(model, [X], B, [0,1]) :: bit(X, B).
        valid(X, Y) :- bit(X, A), bit(Y, B), code([A, B]).
    )"));
    runtime.train("valid([1], [2])", "true", {.epochs = 1});
    CHECK(model->rows == 2);
    const double posterior = 0.64 / (0.64 + 0.04);
    CHECK(runtime.prob("bit([1], 0)").at(0).probability() == doctest::Approx(posterior));

    runtime.train("bit([1], 1)", "true", {.epochs = 2, .more = "validation(bit([1], B), B, B = 0)"});
    CHECK(runtime.prob("bit([1], 0)").at(0).probability() == doctest::Approx(posterior));

    model->belief = torch::tensor({-1.0F, 2.0F});
    CHECK_ERROR(runtime.prob("bit([3], 0)"), "row of probabilities");
}
