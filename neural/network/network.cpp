#include "neural/network/network.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"
#include "neural/data/dataset.hpp"
#include "neural/network/device.hpp"
#include "neural/network/outputs.hpp"
#include "neural/network/squashing.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>
#include <fmt/ranges.h>

#include <atomic>
#include <cmath>
#include <numeric>
#include <ranges>

namespace hunch {

namespace {

constexpr std::size_t largest_batch = 256;

std::string expected_width(const Head& head) {
    if (!head.is_fact) {
        return fmt::format("the predicate lists {} labels", head.outcomes);
    }
    return head.columns == 1 ? "a neural fact needs one" : fmt::format("{} concepts are declared", head.columns);
}

bool suits(const Head& head, std::size_t logits) {
    return head.is_ctc ? logits > 0 && logits % head.outcomes == 0 : logits == head.width();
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

void move_state(Network::State& state, at::Device device) {
    auto all = state.module.constants;
    for (const auto& tensors : {state.module.tensors, state.optimiser.state()}) {
        std::ranges::copy(std::views::values(tensors), std::back_inserter(all));
    }
    move_in_place(all, device);
    state.module.device = all.empty() ? at::kCPU : device;
}

} // namespace

std::size_t probability_count(const Head& head, std::size_t logits) { return head.is_ctc ? logits : head.outcomes; }

void to_probabilities(const Head& head, std::span<const Input> call, std::span<const float> logits,
                      std::span<double> result) {
    if (head.is_fact) {
        softmax(head, call, logits.subspan(head.column, 1), result);
        return;
    }
    for (std::size_t first = 0; first < logits.size(); first += head.width()) {
        softmax(head, call, logits.subspan(first, head.width()), result.subspan(first, head.outcomes));
    }
}

Network::Network(std::string name, std::string architecture, ModuleFactory factory, bool pretrained)
    : name_(std::move(name)), architecture_(std::move(architecture)), factory_(std::move(factory)), given_(pretrained) {
}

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
    auto state = std::make_unique<State>(State{arguments, std::move(module), std::move(optimiser)});
    if (device_) {
        move_state(*state, *device_);
    }
    return state;
}

void Network::prepare(const std::vector<RowShape>& arguments) {
    if (!state_) {
        state_ = blank_state(arguments);
    }
}

void Network::move_to(at::Device device) {
    if (state_ && state_->module.device != device) {
        move_state(*state_, device);
        revision_ = next_revision();
    }
    device_ = device;
}

void Network::restore(std::unique_ptr<State> state) {
    trained_ = state != nullptr;
    state_ = std::move(state);
    revision_ = next_revision();
}

void Network::seed_if_untrained(std::uint64_t seed) {
    if (!trained_) {
        seed_ = seed;
        restore(nullptr);
    }
}

std::uint64_t Network::next_revision() {
    static std::atomic<std::uint64_t> latest;
    return ++latest;
}

std::uint64_t Network::revision() const {
    std::uint64_t latest = revision_;
    for (const auto& backbone : backbones()) {
        latest = std::max(latest, backbone->revision_);
    }
    return latest;
}

std::vector<std::shared_ptr<Network>> Network::backbones() const {
    std::vector<std::shared_ptr<Network>> chain;
    for (const Network* reader = this; reader->find_backbone_; reader = chain.back().get()) {
        auto next = reader->find_backbone_();
        if (std::ranges::find(chain, next) != chain.end()) {
            fail("network {} is its own backbone", next->name_);
        }
        chain.push_back(std::move(next));
    }
    return chain;
}

at::Tensor Network::run(const Head& head, std::span<const Input> inputs, Features& features) {
    auto arguments = features.arguments(*this, head, inputs);
    at::Tensor logits;
    try {
        std::unique_lock lock(mutex_);
        if (!state_) {
            std::vector<RowShape> shapes(arguments.size());
            std::ranges::transform(arguments, shapes.begin(),
                                   [](const auto& rows) { return rows.sizes().slice(1).vec(); });
            prepare(shapes);
        }
        lock.unlock();
        for (auto& rows : arguments) {
            rows = rows.device() == state_->module.device ? rows : rows.to(state_->module.device);
        }
        logits = state_->module.forward(arguments, features.random());
    } catch (const Error& error) {
        fail("{}: network {} fails on {}: {}", head.origin, described(), inputs.front().name(), error.what());
    } catch (const c10::Error& error) {
        fail("{}: network {} fails on {}: {}", head.origin, described(), inputs.front().name(),
             error.what_without_backtrace());
    }

    const auto calls = arguments.front().size(0);
    if (logits.dim() == 0 || logits.size(0) != calls) {
        fail("{}: network {} must give one row for each of its {} inputs, and gives the shape {}", head.origin,
             described(), calls, logits.sizes().vec());
    }
    return logits;
}

at::Tensor Network::forward(const Head& head, std::span<const Input> inputs, Features& features) {
    auto logits = run(head, inputs, features);
    if (head.is_ctc && (logits.dim() != 3 || logits.size(1) == 0 || logits.size(2) != head.outcomes)) {
        fail("{}: under CTC network {} must give the shape [batch, frames, {}], for the blank and {} labels, and it "
             "gives {}",
             head.origin, described(), head.outcomes, head.outcomes - 1, logits.sizes().vec());
    }
    logits = logits.reshape({logits.size(0), -1}).to(at::kCPU, at::kFloat).contiguous();
    if (!head.is_ctc && std::cmp_not_equal(logits.size(1), head.width())) {
        fail("{}: network {} has {} outputs, but {}", head.origin, described(), logits.size(1), expected_width(head));
    }
    const bool squashed = is_squashed(logits, head, inputs);
    try {
        return as_logits(logits, state_->module.options, squashed, given_, head, inputs);
    } catch (const Error& error) {
        fail("{}: network {} {}", head.origin, described(), error.what());
    }
}

bool Network::is_squashed(const at::Tensor& outputs, const Head& head, std::span<const Input> inputs) {
    const Module& module = state_->module;
    if (module.squashes || module.options.probabilities || !given_) {
        return module.squashes;
    }
    auto known = squashes_.load();
    if (!known) {
        known = false;
        if (is_within_0_and_1(outputs.detach().nan_to_num())) {
            Features features(nullptr);
            features.expect(*this, inputs);
            auto arguments = features.arguments(*this, head, inputs);
            for (auto& rows : arguments) {
                rows = rows.to(module.device);
            }
            known = ends_in_squashing(module, arguments);
        }
        squashes_ = known;
    }
    return known.value_or(false);
}

at::Tensor Network::run_as_backbone(const Head& head, std::span<const Input> inputs, Features& features) {
    if (!is_frozen() || !std::ranges::all_of(backbones(), &Network::is_frozen)) {
        return run(head, inputs, features);
    }
    return features_.features(inputs, revision(), features.random() != nullptr, feature_pass(head, features.random()));
}

FeatureCache::Compute Network::feature_pass(const Head& head, const at::Generator* random) {
    return [this, &head, random](std::span<const Input> inputs) {
        Features own(random);
        own.expect(*this, inputs);
        return run(head, inputs, own);
    };
}

void Network::refill_features(FeatureCache::Layout layout) {
    const Head head{.classifier = nullptr, .origin = "the checkpoint"};
    features_.refill(std::move(layout), revision(), feature_pass(head, nullptr));
}

bool Network::is_frozen() {
    const std::scoped_lock lock(mutex_);
    return state_ && state_->module.options.frozen;
}

std::string Network::described() const {
    return state_ && !state_->module.file.empty() ? fmt::format("{} ({})", name_, state_->module.file) : name_;
}

std::vector<at::Tensor> Network::parameters() const {
    return state_ ? state_->optimiser.parameters() : std::vector<at::Tensor>();
}

void Network::teach(std::span<const double> means) {
    if (is_frozen()) {
        return;
    }
    constexpr double memory = 50; // in steps
    auto& rates = state_->base_rates;
    if (!trained_ || rates.empty()) {
        rates.assign(means.size(), trained_ || given_ ? 0.5 : untaught);
    }
    for (std::size_t column = 0; column < std::min(means.size(), rates.size()); ++column) {
        if (double& rate = rates[column]; means[column] != untaught) {
            rate = rate == untaught ? means[column] : rate + ((means[column] - rate) / memory);
        }
    }
}

std::optional<double> Network::base_rate(const Head& head) const {
    if (!trained_) {
        return given_ ? std::optional(1.0 / head.outcomes) : std::nullopt;
    }
    const auto& rates = state_->base_rates;
    const double rate = head.column < rates.size() ? rates[head.column] : 1.0 / head.outcomes;
    return rate == untaught ? std::nullopt : std::optional(rate);
}

void Network::update(const std::vector<at::Tensor>& gradients, double share, std::optional<double> peak) {
    // A given module may be large or already trained, and gets the cautious settings that are usual for Adam.
    state_->optimiser.step(gradients, share * peak.value_or(given_ ? 1e-3 : 6e-3), given_ ? 0 : 0.1);
    trained_ = true;
    if (!is_frozen()) {
        revision_ = next_revision();
    }
}

void Network::fit(std::span<const Input> inputs, std::size_t arity, std::span<const float> targets) {
    const auto calls = static_cast<std::int64_t>(inputs.size() / arity);
    revision_ = next_revision();
    state_->module.fit(gather(inputs, arity, nullptr),
                       at::tensor(at::ArrayRef(targets.data(), targets.size())).view({calls, -1}));
}

std::function<void()> Network::snapshot() {
    if (is_frozen()) {
        return [] {};
    }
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
        if (const auto now = revision(); std::exchange(cached_revision_, now) != now) {
            cache_.clear();
        }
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
        try {
            compute(head, inputs, calls, guesses, probabilities);
        } catch (const Error&) {
            if (guesses.empty()) {
                throw;
            }
            compute(head, inputs, calls, {}, probabilities); // the fault may lie in a row that nobody asked for
        }
        guesses.clear();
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
    Features features(nullptr);
    features.expect(*this, batch);
    const auto logits = forward(head, batch, features);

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
