#include "neural/training/trainer.hpp"

#include "engine/error.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Parallel.h>
#include <boost/random/uniform_int_distribution.hpp>
#include <boost/random/uniform_real_distribution.hpp>
#include <boost/scope/defer.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <c10/core/GradMode.h>

#include <chrono>
#include <numeric>

namespace hunch {

namespace {

constexpr std::size_t default_epochs = 3;
constexpr std::size_t most_fitting_epochs = 10'000;
constexpr double settled = 1e-10;
constexpr double warm_up_share = 0.05;

} // namespace

Trainer::Trainer(Examples examples, const TrainingOptions& options)
    : examples_(std::move(examples)), options_(options), shuffler_(options.seed),
      noise_(at::detail::createCPUGenerator(options.seed)), order_(examples_.size()) {
    find_learners();
    if (!has_networks_ && learned_.empty()) {
        fail("nothing to train: no example depends on a network or on a learnable probability");
    }
    options_.batch = has_networks_ ? std::min(options.batch, examples_.size()) : examples_.size();
    steps_per_epoch_ = (examples_.size() + options_.batch - 1) / options_.batch;
    progress_.epochs = options.epochs.value_or(has_networks_ ? default_epochs : most_fitting_epochs);
    progress_.examples = examples_.size();
    std::iota(order_.begin(), order_.end(), 0);
    begin_epoch();
}

void Trainer::find_learners() {
    boost::unordered_flat_set<const void*> seen;
    for (std::size_t example = 0; example < examples_.size(); ++example) {
        if (!seen.insert(&examples_.plan(example)).second) {
            continue;
        }
        for (const auto& choice : examples_.plan(example).choices) {
            if (choice->distribution) {
                start_distribution(choice->distribution);
            } else if (seen.insert(choice->head.classifier.get()).second) {
                has_networks_ = true;
                dynamic_cast<Network&>(*choice->head.classifier).seed_if_untrained(options_.seed);
            }
        }
    }
}

void Trainer::start_distribution(const std::shared_ptr<Distribution>& distribution) {
    if (distribution->learnable.empty() || learned_.contains(distribution.get())) {
        return;
    }
    auto counts = distribution->probabilities;
    const auto& learnable = distribution->learnable;
    const bool uniform =
        std::ranges::all_of(learnable, [&](auto outcome) { return counts[outcome] == counts[learnable[0]]; });
    if (!std::exchange(distribution->trained, true) && uniform) {
        // Hidden causes that start alike would stay alike for ever.
        for (double& count : counts) {
            count *= boost::random::uniform_real_distribution(0.9, 1.1)(shuffler_);
        }
        distribution->fit(counts);
    }
    learned_[distribution.get()] = {.distribution = distribution, .counts = std::move(counts)};
}

void Trainer::begin_epoch() {
    // Not std::shuffle, whose result differs between standard libraries.
    for (std::size_t left = order_.size(); left > 1; --left) {
        std::swap(order_[left - 1],
                  order_[boost::random::uniform_int_distribution<std::size_t>(0, left - 1)(shuffler_)]);
    }
    progress_.done = 0;
    progress_.loss = 0;
}

/// A short rise and a straight fall to zero, which needs no tuning to the length of the run.
double Trainer::schedule() const {
    const double time =
        (static_cast<double>(steps_done_) + 0.5) / static_cast<double>(steps_per_epoch_ * progress_.epochs);
    return std::min(time / warm_up_share, (1 - time) / (1 - warm_up_share));
}

/// Stepwise EM: counts fade so that about half an epoch is remembered. With one batch an epoch, this is plain EM.
double Trainer::fit_distributions(const Batch& batch) {
    const double kept = std::max(0.0, 1 - (2 / static_cast<double>(steps_per_epoch_)));
    for (auto& [key, learned] : learned_) {
        for (double& count : learned.counts) {
            count *= kept;
        }
    }
    batch.count_outcomes([&](const Distribution& distribution, std::span<const double> counts) {
        auto& sums = learned_.at(&distribution).counts;
        std::ranges::transform(sums, counts, sums.begin(), std::plus());
    });
    double change = 0;
    for (auto& [key, learned] : learned_) {
        change = std::max(change, learned.distribution->fit(learned.counts));
    }
    return change;
}

void Trainer::step() {
    const auto members =
        std::span(order_).subspan(progress_.done, std::min(options_.batch, order_.size() - progress_.done));
    const Batch batch(examples_, members, options_.method, noise_);
    // All gradients are checked before any is applied, so an error leaves the model as the last step left it.
    for (const auto& gradient : batch.gradients()) {
        gradient.network->update(gradient.of_parameters, schedule(), options_.learning_rate);
    }
    const double change = learned_.empty() ? 0 : fit_distributions(batch);

    ++steps_done_;
    const double loss_so_far = (progress_.loss * static_cast<double>(progress_.done)) + batch.total_loss();
    progress_.done += members.size();
    progress_.loss = loss_so_far / static_cast<double>(progress_.done);
    if (!has_networks_ && change < settled) {
        progress_.epochs = progress_.epoch;
    }
    progress_.finished = progress_.done == progress_.examples && progress_.epoch == progress_.epochs;
}

const Progress& Trainer::advance(double seconds, std::size_t examples) {
    const c10::AutoGradMode with_gradients(true);
    const int threads_before = at::get_num_threads();
    const auto use_threads = [&](int count) {
        if (options_.threads > 0 && options_.threads != threads_before) {
            at::set_num_threads(count);
        }
    };
    use_threads(options_.threads);
    BOOST_SCOPE_DEFER[&] { use_threads(threads_before); };

    if (progress_.done == progress_.examples && !progress_.finished) {
        ++progress_.epoch;
        begin_epoch();
    }
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    const std::size_t last = progress_.done + std::min(examples, progress_.examples - progress_.done);
    while (progress_.done < last) {
        step();
        if (std::chrono::steady_clock::now() >= deadline) {
            break;
        }
    }
    return progress_;
}

} // namespace hunch
