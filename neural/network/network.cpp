#include "neural/network/network.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"
#include "neural/data/dataset.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>
#include <fmt/ranges.h>
#include <torch/csrc/autograd/autograd.h>

#include <cmath>
#include <numeric>
#include <ranges>

namespace hunch {

namespace {

constexpr std::size_t largest_batch = 256;

std::size_t width_of(const Head& head) { return head.is_fact ? 1 : head.outcomes; }

/// A second softmax would flatten every prediction without a word, so a module that ends in one is refused.
bool looks_like_probabilities(const at::Tensor& output) {
    const std::span row(output.const_data_ptr<float>(), static_cast<std::size_t>(output.size(1)));
    const auto sums_to_one = [](std::span<const float> values) {
        return std::ranges::min(values) >= 0 && std::abs(std::reduce(values.begin(), values.end()) - 1) < 1e-5;
    };
    return row.size() > 1 && sums_to_one(row) && (output.sum(1) - 1).abs().max().item<float>() < 1e-5;
}

bool suits(const Head& head, std::size_t logits) {
    return head.is_ctc ? logits > 0 && logits % head.outcomes == 0 : logits == width_of(head);
}

void softmax(const Head& head, std::span<const Input> call, std::span<const float> logits, std::span<double> result) {
    std::ranges::fill(result, 0);
    std::ranges::copy(logits, result.begin());
    const double highest = std::ranges::max(result);
    double total = 0;
    for (double& value : result) {
        // Never zero: the outcome stays possible, as it is for the network.
        total += value = std::exp(std::max(value - highest, -600.0));
    }
    if (!std::isfinite(total)) {
        fail("{}: network {} gives a non-finite output for {}: the input holds NaN or infinity, or the learning rate "
             "is too high",
             head.origin, dynamic_cast<const Network&>(*head.classifier).name(),
             fmt::join(call | std::views::transform(&Input::name), ", "));
    }
    for (double& value : result) {
        value /= total;
    }
}

/// Puts the probabilities of one of `count` calls in their place.
void store(const Head& head, std::span<const Input> call, std::span<const float> logits, std::size_t index,
           std::size_t count, std::vector<double>& probabilities) {
    const std::size_t width = probability_count(head, logits.size());
    probabilities.resize(count * width);
    to_probabilities(head, call, logits, std::span(probabilities).subspan(index * width, width));
}

} // namespace

std::size_t probability_count(const Head& head, std::size_t logits) { return head.is_ctc ? logits : head.outcomes; }

void to_probabilities(const Head& head, std::span<const Input> call, std::span<const float> logits,
                      std::span<double> result) {
    for (std::size_t first = 0; first < logits.size(); first += width_of(head)) {
        softmax(head, call, logits.subspan(first, width_of(head)), result.subspan(first, head.outcomes));
    }
}

Network::Network(std::string name, std::string architecture, ModuleFactory factory)
    : name_(std::move(name)), architecture_(std::move(architecture)), factory_(std::move(factory)) {}

Network::Network(std::string name, std::string architecture, Module module)
    : Network(std::move(name), std::move(architecture),
              [module = std::move(module)](const auto&, const auto&) { return module; }) {
    given_ = trained_ = true;
    state_ = blank_state({});
}

std::unique_ptr<Network::State> Network::blank_state(const std::vector<RowShape>& arguments) const {
    // FNV-1a over the name, so that two networks of one architecture start apart.
    const auto seed = std::accumulate(name_.begin(), name_.end(), seed_, [](std::uint64_t hash, unsigned char letter) {
        return (hash ^ letter) * 0x100000001b3ULL;
    });
    auto module = factory_(arguments, at::detail::createCPUGenerator(seed));
    Adam optimiser(module.tensors);
    return std::make_unique<State>(State{arguments, std::move(module), std::move(optimiser)});
}

void Network::restore(std::unique_ptr<State> state) {
    trained_ = state != nullptr;
    state_ = std::move(state);
    cache_.clear();
}

void Network::seed_if_untrained(std::uint64_t seed) {
    if (!trained_) {
        seed_ = seed;
        restore(nullptr);
    }
}

at::Tensor Network::forward(const Head& head, std::span<const Input> inputs, const at::Generator* random) {
    const auto arguments = gather(inputs, head.arity, random);
    at::Tensor logits;
    try {
        std::unique_lock lock(mutex_);
        if (!state_) {
            std::vector<RowShape> shapes(arguments.size());
            std::ranges::transform(arguments, shapes.begin(),
                                   [](const auto& rows) { return rows.sizes().slice(1).vec(); });
            state_ = blank_state(shapes);
        }
        lock.unlock();
        logits = state_->module.forward(arguments, random);
    } catch (const Error& error) {
        fail("{}: network {} fails on {}: {}", head.origin, name_, inputs.front().name(), error.what());
    } catch (const c10::Error& error) {
        fail("{}: network {} fails on {}: {}", head.origin, name_, inputs.front().name(),
             error.what_without_backtrace());
    }

    const auto calls = arguments.front().size(0);
    if (logits.dim() == 0 || logits.size(0) != calls) {
        fail("{}: network {} must give one row for each of its {} inputs, and gives the shape {}", head.origin, name_,
             calls, logits.sizes().vec());
    }
    if (head.is_ctc && (logits.dim() != 3 || logits.size(1) == 0 || logits.size(2) != head.outcomes)) {
        fail("{}: under CTC network {} must give the shape [batch, frames, {}], for the blank and {} labels, and it "
             "gives {}",
             head.origin, name_, head.outcomes, head.outcomes - 1, logits.sizes().vec());
    }
    logits = logits.reshape({calls, -1}).to(at::kFloat).contiguous();
    if (!head.is_ctc && std::cmp_not_equal(logits.size(1), width_of(head))) {
        fail("{}: network {} has {} outputs, but {}", head.origin, name_, logits.size(1),
             head.is_fact ? "a neural fact needs one" : fmt::format("the predicate lists {} labels", head.outcomes));
    }
    if (given_ && looks_like_probabilities(logits.view({-1, static_cast<std::int64_t>(width_of(head))}))) {
        fail("{}: network {} gives probabilities, and hunch needs logits: leave out its final softmax, or end it with "
             "log_softmax",
             head.origin, name_);
    }
    return logits;
}

std::vector<at::Tensor> Network::backward(const std::vector<at::Tensor>& logits,
                                          const std::vector<at::Tensor>& gradients) const {
    if (!logits.front().requires_grad()) {
        return {};
    }
    constexpr bool allow_unused = true;
    auto result = torch::autograd::grad(logits, state_->optimiser.parameters(), gradients, false, false, allow_unused);
    for (const auto& gradient : result) {
        if (gradient.defined() && !std::isfinite(gradient.sum().item<double>())) {
            fail("network {} has a non-finite gradient: an input is huge, or the learning rate is too high", name_);
        }
    }
    return result;
}

void Network::update(const std::vector<at::Tensor>& gradients, double share, std::optional<double> peak) {
    // A given module may be large or already trained, and gets the cautious settings that are usual for Adam.
    state_->optimiser.step(gradients, share * peak.value_or(given_ ? 1e-3 : 6e-3), given_ ? 0 : 0.1);
    trained_ = true;
    cache_.clear();
}

void Network::fit(std::span<const Input> inputs, std::size_t arity, std::span<const float> targets) {
    const auto calls = static_cast<std::int64_t>(inputs.size() / arity);
    cache_.clear();
    state_->module.fit(gather(inputs, arity, nullptr),
                       at::tensor(at::ArrayRef(targets.data(), targets.size())).view({calls, -1}));
}

std::function<void()> Network::checkpoint() {
    if (!trained_) {
        return [this] { restore(nullptr); };
    }
    std::vector<std::pair<at::Tensor, at::Tensor>> copies;
    for (const auto& tensors : {state_->module.tensors, state_->optimiser.state()}) {
        for (const auto& [name, tensor] : tensors) {
            copies.emplace_back(tensor, tensor.detach().clone());
        }
    }
    const auto& save_rest = state_->module.checkpoint;
    return [this, copies, state = *state_, restore_rest = save_rest ? save_rest() : [] {}] {
        for (const auto& [tensor, copy] : copies) {
            tensor.detach().copy_(copy);
        }
        restore_rest();
        restore(std::make_unique<State>(state));
    };
}

std::vector<double> Network::predict(const Head& head, std::span<const Input> inputs) {
    const std::size_t count = inputs.size() / head.arity;
    std::vector<double> probabilities;
    std::vector<std::size_t> missing;
    std::vector<Input> guesses;
    {
        const std::scoped_lock lock(mutex_);
        for (std::size_t index = 0; index < count; ++index) {
            const auto call = inputs.subspan(index * head.arity, head.arity);
            if (const auto logits = cache_.find(call); suits(head, logits.size())) {
                store(head, call, logits, index, count, probabilities);
            } else {
                missing.push_back(index);
                if (guesses.size() < largest_batch) {
                    cache_.append_likely_calls(call, guesses);
                }
            }
        }
    }
    for (std::size_t first = 0; first < missing.size(); first += largest_batch) {
        check_interrupt();
        const auto calls = std::span(missing).subspan(first, std::min(largest_batch, missing.size() - first));
        compute(head, inputs, calls, std::exchange(guesses, {}), probabilities);
    }
    return probabilities;
}

/// Runs the network once, on the listed calls of `inputs` and on the guesses, and caches all the results.
void Network::compute(const Head& head, std::span<const Input> inputs, std::span<const std::size_t> calls,
                      std::span<const Input> guesses, std::vector<double>& probabilities) {
    std::vector<Input> batch;
    for (const std::size_t index : calls) {
        std::ranges::copy(inputs.subspan(index * head.arity, head.arity), std::back_inserter(batch));
    }
    batch.insert(batch.end(), guesses.begin(), guesses.end());
    const c10::NoGradGuard no_gradients;
    const auto logits = forward(head, batch, nullptr);

    const auto width = static_cast<std::size_t>(logits.size(1));
    const std::scoped_lock lock(mutex_);
    for (std::size_t row = 0; row < batch.size() / head.arity; ++row) {
        const auto call = std::span(batch).subspan(row * head.arity, head.arity);
        const std::span scores(logits.const_data_ptr<float>() + (row * width), width);
        cache_.store(call, scores);
        if (row < calls.size()) {
            store(head, call, scores, calls[row], inputs.size() / head.arity, probabilities);
        }
    }
}

} // namespace hunch
