#include "neural/concepts/variational.hpp"

#include "neural/network/network.hpp"

#include <ATen/ops/ones.h>
#include <ATen/ops/tensor.h>
#include <doctest/doctest.h>
#include <torch/csrc/autograd/autograd.h>

#include <cmath>

namespace variational_tests {
namespace {

using namespace hunch;

/// The concepts p and q, whose logits are the parameters, a task with two labels, and the rules `p, q ==> first label`
/// and `p ==> q`. The example has the second label, q is true, and p is hidden.
struct Problem {
    at::Tensor concept_logits = at::tensor({0.3F, -0.6F}).requires_grad_();
    at::Tensor task_logits = at::tensor({0.2F, -0.1F}).requires_grad_();
    std::shared_ptr<RuleSet> rules = std::make_shared<RuleSet>();
    Scene scene;

    Problem() {
        const auto head = [](const at::Tensor& logits, bool is_fact) {
            const auto forward = [logits](const auto&, const at::Generator*) { return logits.unsqueeze(0); };
            return Head{.classifier = std::make_shared<Network>("n", "n", Module{forward, {{"logits", logits}}}),
                        .outcomes = 2,
                        .is_fact = is_fact,
                        .origin = {},
                        .columns = is_fact ? 2U : 1U};
        };
        const auto slot = [](std::size_t family, std::int64_t column, bool truth) {
            return truth ? RuleSet::Slot{family, {0}, {0, 1}, {column}, {1}}
                         : RuleSet::Slot{family, {0}, {0, 2}, {2, column}, {1, -1}};
        };
        rules->families = {{head(concept_logits, true), false, true}, {head(task_logits, false), true, false}};
        rules->groups = {{{slot(0, 0, true), slot(0, 1, true), slot(1, 0, false)}, {0}, {0}},
                         {{slot(0, 0, true), slot(0, 1, false)}, {1}, {1}}};
        rules->weights = at::tensor({1.5F, 0.7F});
        rules->initial = rules->weights.clone();
        rules->learnable = at::ones({2});
        const std::vector<Input> inputs{{std::make_shared<Constant>(Array{{}, {0}}), 0}};
        scene.atoms = {{1, 0, inputs, {}, 1}, {0, 1, inputs, {}, 0}};
        scene.groundings = {{0, inputs}, {1, inputs}};
    }
};

double softplus(double x) { return std::log1p(std::exp(x)); }

/// The two losses written out by hand, from p's, q's and the labels' logits, and the two weights.
std::array<double, 2> by_hand(std::array<double, 6> x) {
    const auto [p_logit, q_logit, first, second, conclusion, implication] = x;
    const double p = 1 / (1 + std::exp(-p_logit));
    const double for_first = conclusion * p;
    const double for_q = p * (implication - conclusion);
    const double logic = softplus(for_first) + softplus(-q_logit - for_q);
    return {(0.5 * softplus(first - second)) + (0.8 * logic) + (0.3 * softplus(-q_logit)),
            softplus(first - second + for_first) + softplus(-q_logit - for_q)};
}

TEST_CASE("the gradients of both steps match finite differences of the losses") {
    const Problem problem;
    const Scene* scene = &problem.scene;
    VariationalEm em({.rules = problem.rules, .alpha = 0.5, .beta = 0.8, .gamma = 0.3}, {scene, 1});
    Field field(problem.rules, {&scene, 1}, nullptr);
    const auto losses = em.expect(field, Team::alone(), [] {});
    const auto of_networks =
        torch::autograd::grad({losses.of_networks}, {problem.concept_logits, problem.task_logits}, {}, true);
    const auto of_weights = torch::autograd::grad({losses.of_weights}, {problem.rules->weights});

    const std::array point{0.3, -0.6, 0.2, -0.1, 1.5, 0.7};
    CHECK(losses.of_weights.item<double>() == doctest::Approx(by_hand(point)[1]).epsilon(1e-5));
    const std::array gradients{of_networks[0], of_networks[1], of_weights[0]};
    for (std::size_t index = 0; index < point.size(); ++index) {
        constexpr double step = 1e-6;
        auto above = point, below = point;
        above[index] += step;
        below[index] -= step;
        const double slope = (by_hand(above)[index / 4] - by_hand(below)[index / 4]) / (2 * step);
        CHECK(gradients[index / 2][static_cast<std::int64_t>(index % 2)].item<double>() ==
              doctest::Approx(slope).epsilon(1e-5));
    }
}

} // namespace
} // namespace variational_tests
