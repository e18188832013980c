#include "neural/network/conv_pool.hpp"

#include "neural/network/conv_pool_kernels.hpp"

#include <ATen/Parallel.h>
#include <ATen/Version.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/max_pool2d.h>
#include <torch/csrc/autograd/custom_function.h>

namespace hunch {

namespace {

namespace kernels = conv_pool_kernels;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

const kernels::Kernels& best_kernels() {
#ifdef __x86_64__
    static const auto capability = at::get_cpu_capability();
    if (capability == "AVX512") {
        return kernels::avx512;
    }
    if (capability == "AVX2") {
        return kernels::avx2;
    }
#endif
    return kernels::portable;
}

kernels::Shape shape_of(const at::Tensor& input, const at::Tensor& weight) {
    return {.channels = input.size(1),
            .height = input.size(2),
            .width = input.size(3),
            .filters = weight.size(0),
            .kernel = weight.size(2)};
}

/// Calls `body(group, its number, its first picture)` for each group, on all threads.
template <class Body>
void for_each_group(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& winners, const Body& body) {
    const auto shape = shape_of(input, weight);
    const auto size = best_kernels().group_size;
    at::parallel_for(0, winners.size(0), 1, [&](std::int64_t begin, std::int64_t end) {
        for (auto number = begin; number < end; ++number) {
            const auto first = number * size;
            body(kernels::Group{.shape = shape,
                                .pictures = std::min(size, input.size(0) - first),
                                .input = input.const_data_ptr<float>() + (first * shape.input_size()),
                                .weight = weight.const_data_ptr<float>(),
                                .winners = winners.data_ptr<std::int8_t>() + (first * shape.output_size())},
                 number, first);
        }
    });
}

struct ConvPoolRelu : torch::autograd::Function<ConvPoolRelu> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& input, const at::Tensor& weight,
                              const at::Tensor& bias) {
        const auto shape = shape_of(input, weight);
        const auto size = best_kernels().group_size;
        auto output =
            at::empty({input.size(0), shape.filters, shape.pooled_height(), shape.pooled_width()}, at::kFloat);
        const auto winners = at::empty({at::divup(input.size(0), size), shape.output_size() * size}, at::kChar);
        for_each_group(input, weight, winners, [&](const kernels::Group& group, std::int64_t, std::int64_t first) {
            best_kernels().forward(group, bias.const_data_ptr<float>(),
                                   output.data_ptr<float>() + (first * shape.output_size()));
        });
        context->save_for_backward({input, weight, winners});
        return output;
    }

    static variable_list backward(AutogradContext* context, variable_list gradients) {
        const auto saved = context->get_saved_variables();
        const auto &input = saved[0], &weight = saved[1], &winners = saved[2];
        const auto shape = shape_of(input, weight);
        const auto of_output = gradients[0].contiguous();
        const auto of_input = context->needs_input_grad(0) ? at::empty(input.sizes(), at::kFloat) : at::Tensor();
        // Each group has its own sums, so the result does not depend on the number of threads.
        const auto of_weight = at::empty({winners.size(0), weight.numel()}, at::kFloat);
        const auto of_bias = at::empty({winners.size(0), shape.filters}, at::kFloat);
        for_each_group(
            input, weight, winners, [&](const kernels::Group& group, std::int64_t number, std::int64_t first) {
                best_kernels().backward(group, of_output.const_data_ptr<float>() + (first * shape.output_size()),
                                        of_weight.data_ptr<float>() + (number * weight.numel()),
                                        of_bias.data_ptr<float>() + (number * shape.filters),
                                        of_input.defined() ? of_input.data_ptr<float>() + (first * shape.input_size())
                                                           : nullptr);
            });
        return {of_input, of_weight.sum(0).view_as(weight), of_bias.sum(0)};
    }
};

} // namespace

at::Tensor conv_pool_relu(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& bias) {
    if (!input.is_cpu()) {
        return at::max_pool2d(at::conv2d(input, weight, bias), 2).relu();
    }
    return ConvPoolRelu::apply(input.contiguous(), weight.contiguous(), bias.contiguous());
}

} // namespace hunch
