#pragma once

#include <hunch/hunch.hpp>

// Last, as it replaces a macro of LibTorch's.
#include "tests/support/scratch.hpp"

inline constexpr const char* sums = R"(
nn(net, [X], D, [0,1,2]) :: digit(X, D).
addition(X, Y, Sum) :- digit(X, A), digit(Y, B), Sum is A + B.
pair(row(I), row(J), Sum) :- between(0, 2, I), between(0, 2, J), Sum is I + J.
)";

/// Its input is its logits.
struct Identity : torch::nn::Module {
    static torch::Tensor forward(const torch::Tensor& logits) { return logits; }
};

inline torch::Tensor belief(const std::vector<float>& probabilities) { return torch::tensor(probabilities).log(); }

inline hunch::Runtime adder(Scratch& scratch, const std::string& more = "") {
    hunch::Runtime runtime;
    runtime.add_network("net", Identity{});
    runtime.consult(scratch.write("sums.pl", sums + more));
    return runtime;
}

/// The probability of a sum, from all pairs of labels.
inline double chance_of_sum(const torch::Tensor& left, const torch::Tensor& right, int sum) {
    const auto table = torch::outer(left.to(torch::kDouble).softmax(0), right.to(torch::kDouble).softmax(0));
    return (table * torch::arange(3).unsqueeze(1).add(torch::arange(3)).eq(sum)).sum().item<double>();
}
