#include "neural/network/layers.hpp"

#include "engine/error.hpp"
#include "neural/network/conv_pool.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>
#include <c10/util/accumulate.h>
#include <fmt/ranges.h>

#include <cmath>
#include <span>

namespace hunch {

namespace {

using Step = std::function<at::Tensor(const at::Tensor&, const at::Generator*)>;

constexpr double most_weights = 1e9;

/// Makes the layers one after another, following the shape of a row as it passes through them.
class Builder {
public:
    Builder(std::span<const LayerSpec> layers, RowShape shape, at::Generator random)
        : layers_(layers), shape_(std::move(shape)), random_(std::move(random)) {}

    std::vector<Step> build() {
        std::vector<Step> steps;
        for (; at_ < layers_.size(); ++at_) {
            steps.push_back(make_step());
        }
        return steps;
    }

    NamedTensors take_tensors() { return std::move(tensors_); }

private:
    Step make_step() {
        const std::string& name = layers_[at_].name;
        if (name == "conv") {
            return convolution();
        }
        if (name == "linear") {
            return linear();
        }
        if (name == "max_pool" || name == "avg_pool") {
            return pooling(name == "max_pool");
        }
        if (name == "batch_norm") {
            return batch_norm();
        }
        if (name == "dropout") {
            return dropout();
        }
        if (name == "flatten") {
            shape_ = {c10::multiply_integers(shape_)};
        }
        static const std::map<std::string, at::Tensor (*)(const at::Tensor&)> plain{
            {"flatten", [](const at::Tensor& x) { return x.flatten(1); }},
            {"relu", [](const at::Tensor& x) { return x.relu(); }},
            {"gelu", [](const at::Tensor& x) { return at::gelu(x); }},
            {"tanh", [](const at::Tensor& x) { return x.tanh(); }},
            {"sigmoid", [](const at::Tensor& x) { return x.sigmoid(); }}};
        return [apply = plain.at(name)](const at::Tensor& x, const at::Generator*) { return apply(x); };
    }

    Step linear() {
        const auto weight = add_weight({argument(0), c10::multiply_integers(shape_)});
        const auto bias = add("bias", at::zeros({argument(0)}).requires_grad_());
        shape_ = {argument(0)};
        return [=](const at::Tensor& x, const at::Generator*) { return at::linear(x.flatten(1), weight, bias); };
    }

    Step convolution() {
        const auto filters = argument(0), kernel = argument(1), stride = argument(2), padding = argument(3);
        slide(kernel, stride, padding);
        const auto weight = add_weight({filters, shape_[0], kernel, kernel});
        const auto bias = add("bias", at::zeros({filters}).requires_grad_());
        shape_[0] = filters;
        // Beyond this many pairs of channels, LibTorch's own kernels fill their lanes and are the faster ones.
        constexpr std::int64_t thin = 2048;
        if (stride == 1 && padding == 0 && weight.size(1) * filters <= thin && pool_and_relu_follow()) {
            slide(2, 2, 0);
            at_ += 2;
            return [=](const at::Tensor& x, const at::Generator*) { return conv_pool_relu(x, weight, bias); };
        }
        return [=](const at::Tensor& x, const at::Generator*) {
            return at::conv2d(x.to(at::kFloat, false, false, at::MemoryFormat::ChannelsLast), weight, bias, stride,
                              padding);
        };
    }

    [[nodiscard]] bool pool_and_relu_follow() const {
        const auto is_pool = [&](std::size_t at) {
            return layers_[at].name == "max_pool" && layers_[at].arguments[0] == 2;
        };
        const auto is_relu = [&](std::size_t at) { return layers_[at].name == "relu"; };
        return at_ + 2 < layers_.size() &&
               ((is_pool(at_ + 1) && is_relu(at_ + 2)) || (is_relu(at_ + 1) && is_pool(at_ + 2)));
    }

    Step pooling(bool maximum) {
        const auto size = argument(0);
        slide(size, size, 0);
        return [=](const at::Tensor& x, const at::Generator*) {
            return maximum ? at::max_pool2d(x, size) : at::avg_pool2d(x, size);
        };
    }

    Step batch_norm() {
        const auto channels = shape_.front();
        const auto weight = add("weight", at::ones({channels}).requires_grad_());
        const auto bias = add("bias", at::zeros({channels}).requires_grad_());
        const auto mean = add("running_mean", at::zeros({channels}));
        const auto variance = add("running_var", at::ones({channels}));
        return [=](const at::Tensor& x, const at::Generator* random) {
            const bool from_batch = random != nullptr && x.numel() > channels; // one value has no variance
            return at::batch_norm(x, weight, bias, mean, variance, from_batch, 0.1, 1e-5, false);
        };
    }

    [[nodiscard]] Step dropout() const {
        return [share = layers_[at_].arguments[0]](const at::Tensor& x, const at::Generator* random) {
            return random == nullptr ? x : x * at::empty_like(x).uniform_(0, 1, *random).ge_(share).div_(1 - share);
        };
    }

    void slide(std::int64_t size, std::int64_t stride, std::int64_t padding) {
        if (shape_.size() != 3 || std::min(shape_[1], shape_[2]) + (2 * padding) < size) {
            fail("layer {} ({}) needs pictures of at least {} x {}, and gets rows of shape [{}]", at_ + 1,
                 layers_[at_].name, size, size, fmt::join(shape_, ","));
        }
        for (auto& extent : std::span(shape_).subspan(1)) {
            extent = ((extent + (2 * padding) - size) / stride) + 1;
        }
    }

    /// He's initialisation, but a tenth of it at the end: logic should meet a network that has no opinion yet.
    at::Tensor add_weight(const RowShape& shape) {
        double inputs = 1;
        for (const auto extent : std::span(shape).subspan(1)) {
            inputs *= static_cast<double>(extent);
        }
        if (inputs * static_cast<double>(shape[0]) > most_weights) {
            fail("layer {} ({}) would have more than the limit of {:.0f} weights", at_ + 1, layers_[at_].name,
                 most_weights);
        }
        const double bound = std::sqrt(6 / inputs) * (at_ + 1 == layers_.size() ? 0.1 : 1);
        return add("weight", at::empty(shape).uniform_(-bound, bound, random_).requires_grad_());
    }

    at::Tensor add(std::string_view name, const at::Tensor& tensor) {
        return tensors_[fmt::format("{}.{}", at_, name)] = tensor;
    }

    [[nodiscard]] std::int64_t argument(std::size_t index) const {
        return static_cast<std::int64_t>(layers_[at_].arguments[index]);
    }

    std::span<const LayerSpec> layers_;
    RowShape shape_;
    at::Generator random_;
    NamedTensors tensors_;
    std::size_t at_ = 0;
};

/// A number is a vector of one, and a grey picture has one channel.
RowShape with_channels(RowShape shape) {
    while (shape.size() > 3 && shape.front() == 1) {
        shape.erase(shape.begin());
    }
    if (shape.empty() || shape.size() == 2) {
        shape.insert(shape.begin(), 1);
    }
    return shape;
}

/// Pictures of one size are stacked as channels. Anything else is flattened and laid end to end.
RowShape joined_shape(const std::vector<RowShape>& shapes) {
    RowShape joined = shapes.front();
    for (const auto& shape : std::span(shapes).subspan(1)) {
        if (at::IntArrayRef(shape).slice(1) == at::IntArrayRef(joined).slice(1)) {
            joined[0] += shape[0];
        } else {
            joined = {c10::multiply_integers(joined) + c10::multiply_integers(shape)};
        }
    }
    return joined;
}

at::Tensor join(const std::vector<at::Tensor>& arguments, const std::vector<RowShape>& shapes, RowShape joined) {
    std::vector<RowShape> given;
    std::vector<at::Tensor> rows;
    for (const auto& argument : arguments) {
        given.push_back(with_channels(argument.sizes().slice(1).vec()));
        rows.push_back(argument.to(at::kFloat).reshape({argument.size(0), -1}));
    }
    if (given != shapes) {
        fail("it reads inputs of the shapes {}, and is given {}", shapes, given);
    }
    joined.insert(joined.begin(), -1);
    return (rows.size() == 1 ? rows.front() : at::cat(rows, 1)).view(joined);
}

} // namespace

ModuleFactory layer_chain(std::vector<LayerSpec> layers) {
    return [layers = std::move(layers)](std::vector<RowShape> shapes, const at::Generator& random) {
        std::ranges::transform(shapes, shapes.begin(), with_channels);
        const auto joined = joined_shape(shapes);
        Builder builder(layers, joined, random);
        auto forward = [shapes, joined, steps = builder.build()](const std::vector<at::Tensor>& arguments,
                                                                 const at::Generator* noise) {
            auto x = join(arguments, shapes, joined);
            for (const Step& step : steps) {
                x = step(x, noise);
            }
            return x.flatten(1);
        };
        return Module{.forward = std::move(forward), .tensors = builder.take_tensors()};
    };
}

} // namespace hunch
