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
#include <ATen/ops/full.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>
#include <c10/util/accumulate.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>
#include <span>

namespace hunch {

namespace {

using Step = std::function<at::Tensor(const at::Tensor&, const at::Generator*)>;

using Extent = std::array<std::int64_t, 2>; // down and across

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
        if (name == "tensor") {
            return tensor();
        }
        if (name == "box_pair") {
            return box_pair();
        }
        if (name == "slice") {
            return slice(argument(0), argument(1));
        }
        if (name == "keep") {
            if (at_ > 0) {
                fail("layer {} (keep) must be the first", at_ + 1);
            }
            return slice(argument(0), std::max<std::int64_t>(1, c10::multiply_integers(shape_) - argument(0)));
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
        if (name == "columns") {
            return columns();
        }
        if (name == "lstm" || name == "residual_lstm") {
            return lstm(name != "lstm");
        }
        // Nothing else holds the result of these layers, and their gradients do not need it.
        if (name == "relu" && at_ > 0 && (layers_[at_ - 1].name == "conv" || layers_[at_ - 1].name == "linear")) {
            return [](const at::Tensor& x, const at::Generator*) { return x.relu_(); };
        }
        if (name == "flatten") {
            shape_ = {c10::multiply_integers(shape_)};
        }
        static const std::map<std::string, at::Tensor (*)(const at::Tensor&)> plain{
            {"flatten", [](const at::Tensor& x) { return x.flatten(1); }},
            {"relu", [](const at::Tensor& x) { return x.relu(); }},
            {"gelu", [](const at::Tensor& x) { return at::gelu(x); }},
            {"log", [](const at::Tensor& x) { return x.clamp_min(1e-30).log(); }},
            {"tanh", [](const at::Tensor& x) { return x.tanh(); }},
            {"sigmoid", [](const at::Tensor& x) { return x.sigmoid(); }}};
        return [apply = plain.at(name)](const at::Tensor& x, const at::Generator*) { return apply(x); };
    }

    /// Rows are then frames from left to right, each with its features. No other rows have two dimensions.
    Step columns() {
        slide({1, 1}, {1, 1}, {0, 0});
        shape_ = {shape_[2], shape_[0] * shape_[1]};
        return [](const at::Tensor& x, const at::Generator*) { return x.permute({0, 3, 2, 1}).flatten(2); };
    }

    [[nodiscard]] bool has_frames() const { return shape_.size() == 2; }

    /// Adding the input to the output lets the layers below learn from the first step. Without that, CTC training
    /// spends many epochs reading only blanks.
    Step lstm(bool residual) {
        if (!has_frames()) {
            fail("layer {} (lstm) needs frames: put the layer `columns` before it", at_ + 1);
        }
        if (residual && shape_[1] % 2 != 0) {
            fail("layer {} (residual_lstm) needs an even number of features, and gets {}", at_ + 1, shape_[1]);
        }
        const auto width = residual ? shape_[1] / 2 : argument(0);
        std::vector<at::Tensor> weights;
        for (const char* direction : {"l0", "l0_reverse"}) {
            const auto name = [&](const char* kind) { return fmt::format("{}_{}", kind, direction); };
            auto forget_little = at::zeros({4, width});
            forget_little[1] = 1;
            weights.insert(weights.end(), {add_weight({4 * width, shape_[1]}, name("weight_ih"), 0.5),
                                           add_weight({4 * width, width}, name("weight_hh"), 0.4),
                                           add(name("bias_ih"), forget_little.flatten().clone().requires_grad_()),
                                           add(name("bias_hh"), at::zeros({4 * width}).requires_grad_())});
        }
        shape_[1] = 2 * width;
        return [=](const at::Tensor& x, const at::Generator* random) {
            const auto start = at::zeros({2, x.size(0), width}, x.options());
            const bool for_gradients = random != nullptr || x.requires_grad(); // cuDNN passes none otherwise
            const auto output =
                std::get<0>(at::lstm(x, {start, start}, weights, true, 1, 0, for_gradients, true, true));
            return residual ? x + output : output;
        };
    }

    Step linear() {
        if (!has_frames()) {
            shape_ = {c10::multiply_integers(shape_)};
        }
        const auto weight = add_weight({argument(0), shape_.back()});
        const auto bias = add("bias", at::zeros({argument(0)}).requires_grad_());
        shape_.back() = argument(0);
        return [=, kept = std::ssize(shape_)](const at::Tensor& x, const at::Generator*) {
            return at::linear(x.flatten(kept), weight, bias);
        };
    }

    /// The tensor network of Socher et al.: u' tanh(x' W x + V x + b) for each output, with its own u, W, V and b.
    /// Both sides of W are first projected to `rank` numbers, without which wide features would not fit in memory.
    Step tensor() {
        const auto inputs = c10::multiply_integers(shape_);
        const auto outputs = argument(0), slices = argument(1), rank = std::min(argument(2), inputs);
        const auto sides = add_weight({2 * rank, inputs}, "sides", 0.5, false);
        const auto bilinear = add_weight({outputs * slices, rank * rank}, "bilinear", 0.1, false);
        const auto weight = add_weight({outputs * slices, inputs}, "weight", 0.3, false);
        const auto bias = add("bias", at::zeros({outputs * slices}).requires_grad_());
        // Large enough that tanh does not cap a score near zero.
        const auto mix = add("mix", at::full({outputs, slices}, 8.0 / static_cast<double>(slices)).requires_grad_());
        shape_ = {outputs};
        return [=](const at::Tensor& rows, const at::Generator*) {
            const auto x = rows.flatten(1);
            const auto both = at::linear(x, sides);
            const auto products = both.narrow(1, 0, rank).unsqueeze(2) * both.narrow(1, rank, rank).unsqueeze(1);
            const auto inner = at::linear(x, weight, bias) + at::linear(products.flatten(1), bilinear);
            return (inner.mul(0.25).tanh().view({-1, outputs, slices}) * mix).sum(2);
        };
    }

    /// For two inputs that begin with the corners of a box, appends how the boxes lie to each other: the share of each
    /// that the other covers, and their offsets and sizes in proportion to each other.
    Step box_pair() {
        const auto inputs = c10::multiply_integers(shape_);
        if (inputs < 8 || inputs % 2 != 0) {
            fail("layer {} (box_pair) needs two inputs of one width that begin with left, top, right and bottom",
                 at_ + 1);
        }
        constexpr std::int64_t added = 14;
        shape_ = {inputs + added};
        return [](const at::Tensor& rows, const at::Generator*) {
            const auto both = rows.reshape({rows.size(0), 2, -1});
            const auto low = both.narrow(2, 0, 2), high = both.narrow(2, 2, 2), size = (high - low).clamp_min(1e-3);
            const auto covered = (high.amin(1, true) - low.amax(1, true)).clamp_min(0) / size;
            const auto offset = (low + high).diff(1, 1) / (2 * size);
            const auto relative =
                at::cat({2 * covered - 1, 2 * covered.prod(2, true) - 1, offset.asinh(), size.log()}, 2);
            return at::cat({rows.flatten(1), relative.flatten(1)}, 1);
        };
    }

    Step slice(std::int64_t first, std::int64_t count) {
        const auto inputs = c10::multiply_integers(shape_);
        if (first + count > inputs) {
            fail("layer {} ({}) needs at least {} features, and gets {}", at_ + 1, layers_[at_].name, first + count,
                 inputs);
        }
        shape_ = {count};
        return [=](const at::Tensor& x, const at::Generator*) { return x.flatten(1).narrow(1, first, count); };
    }

    Step convolution() {
        const auto filters = argument(0), stride = argument(2);
        const Extent kernel = extent(1, 4), padding = extent(3, 5);
        slide(kernel, {stride, stride}, padding);
        const auto weight = add_weight({filters, shape_[0], kernel[0], kernel[1]});
        const auto bias = add("bias", at::zeros({filters}).requires_grad_());
        shape_[0] = filters;
        // Beyond this many pairs of channels, LibTorch's own kernels fill their lanes and are the faster ones.
        constexpr std::int64_t thin = 2048;
        if (stride == 1 && padding == Extent{0, 0} && kernel[0] == kernel[1] && weight.size(1) * filters <= thin &&
            pool_and_relu_follow()) {
            slide({2, 2}, {2, 2}, {0, 0});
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
            return layers_[at].name == "max_pool" &&
                   std::ranges::all_of(layers_[at].arguments, [](double size) { return size == 2; });
        };
        const auto is_relu = [&](std::size_t at) { return layers_[at].name == "relu"; };
        return at_ + 2 < layers_.size() &&
               ((is_pool(at_ + 1) && is_relu(at_ + 2)) || (is_relu(at_ + 1) && is_pool(at_ + 2)));
    }

    Step pooling(bool maximum) {
        const Extent size = extent(0, 1);
        slide(size, size, {0, 0});
        return [=](const at::Tensor& x, const at::Generator*) {
            return maximum ? at::max_pool2d(x, size) : at::avg_pool2d(x, size);
        };
    }

    Step batch_norm() {
        const bool frames = has_frames();
        const auto channels = frames ? shape_.back() : shape_.front();
        const auto weight = add("weight", at::ones({channels}).requires_grad_());
        const auto bias = add("bias", at::zeros({channels}).requires_grad_());
        const auto mean = add("running_mean", at::zeros({channels}));
        const auto variance = add("running_var", at::ones({channels}));
        return [=](const at::Tensor& x, const at::Generator* random) {
            const bool from_batch = random != nullptr && x.numel() > channels; // one value has no variance
            const auto result = at::batch_norm(frames ? x.flatten(0, 1) : x, weight, bias, mean, variance, from_batch,
                                               0.1, 1e-5, false);
            return frames ? result.view_as(x) : result;
        };
    }

    [[nodiscard]] Step dropout() const {
        return [share = layers_[at_].arguments[0]](const at::Tensor& x, const at::Generator* random) {
            if (random == nullptr) {
                return x;
            }
            const auto draws = at::empty_like(x, x.options().device(at::kCPU)).uniform_(0, 1, *random);
            return x * draws.to(x.device()).ge_(share).div_(1 - share);
        };
    }

    void slide(Extent size, Extent stride, Extent padding) {
        for (std::size_t axis = 0; axis < size.size(); ++axis) {
            if (shape_.size() != 3 || shape_[1 + axis] + (2 * padding[axis]) < size[axis]) {
                fail("layer {} ({}) needs pictures of at least {} x {}, and gets rows of shape [{}]", at_ + 1,
                     layers_[at_].name, size[0], size[1], fmt::join(shape_, ","));
            }
        }
        for (std::size_t axis = 0; axis < size.size(); ++axis) {
            shape_[1 + axis] = ((shape_[1 + axis] + (2 * padding[axis]) - size[axis]) / stride[axis]) + 1;
        }
    }

    /// He's initialisation, but a tenth of it at the end: logic should meet a network that has no opinion yet.
    at::Tensor add_weight(const RowShape& shape, std::string_view name = "weight", double gain = 1,
                          bool may_end = true) {
        double inputs = 1;
        for (const auto size : std::span(shape).subspan(1)) {
            inputs *= static_cast<double>(size);
        }
        if (inputs * static_cast<double>(shape[0]) > most_weights) {
            fail("layer {} ({}) would have more than the limit of {:.0f} weights", at_ + 1, layers_[at_].name,
                 most_weights);
        }
        const double bound = std::sqrt(6 / inputs) * (may_end && at_ + 1 == layers_.size() ? 0.1 : gain);
        return add(name, at::empty(shape).uniform_(-bound, bound, random_).requires_grad_());
    }

    at::Tensor add(std::string_view name, const at::Tensor& tensor) {
        return tensors_[fmt::format("{}.{}", at_, name)] = tensor;
    }

    [[nodiscard]] std::int64_t argument(std::size_t index) const {
        return static_cast<std::int64_t>(layers_[at_].arguments[index]);
    }

    [[nodiscard]] Extent extent(std::size_t down, std::size_t across) const {
        return {argument(down), argument(across < layers_[at_].arguments.size() ? across : down)};
    }

    std::span<const LayerSpec> layers_;
    RowShape shape_;
    at::Generator random_;
    NamedTensors tensors_;
    std::size_t at_ = 0;
};

/// Shapes may come from a model file, so they can be anything.
void require_usable(const std::vector<RowShape>& shapes) {
    const auto is_usable = [](const RowShape& shape) {
        const double size = std::accumulate(shape.begin(), shape.end(), 1.0, [](double product, auto side) {
            return product * static_cast<double>(side);
        });
        return size >= 1 && size <= most_weights;
    };
    if (shapes.empty() || !std::ranges::all_of(shapes, is_usable)) {
        fail("its inputs have the shapes {}, and each must hold 1 to {:.0f} numbers", shapes, most_weights);
    }
}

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
        require_usable(shapes);
        std::ranges::transform(shapes, shapes.begin(), with_channels);
        const auto joined = joined_shape(shapes);
        Builder builder(layers, joined, random);
        const bool keeps = !layers.empty() && layers.front().name == "keep";
        const auto kept = keeps ? static_cast<std::int64_t>(layers.front().arguments.front()) : 0;
        auto forward = [shapes, joined, kept, steps = builder.build()](const std::vector<at::Tensor>& arguments,
                                                                       const at::Generator* noise) {
            const auto rows = join(arguments, shapes, joined);
            auto x = rows;
            for (const Step& step : steps) {
                x = step(x, noise);
            }
            return kept == 0 ? x : at::cat({rows.flatten(1).narrow(1, 0, kept), x.flatten(1)}, 1);
        };
        return Module{.forward = std::move(forward),
                      .tensors = builder.take_tensors(),
                      .squashes = !layers.empty() && layers.back().name == "sigmoid",
                      .normalises_batches = std::ranges::count(layers, "batch_norm", &LayerSpec::name) > 0};
    };
}

} // namespace hunch
