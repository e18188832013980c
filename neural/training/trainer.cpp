#include "neural/training/trainer.hpp"

#include "engine/digest.hpp"
#include "engine/error.hpp"
#include "neural/training/shards.hpp"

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

/// Not std::shuffle, whose result differs between standard libraries.
void shuffle(std::span<std::size_t> items, boost::random::mt19937_64& random) {
    for (std::size_t left = items.size(); left > 1; --left) {
        std::swap(items[left - 1], items[boost::random::uniform_int_distribution<std::size_t>(0, left - 1)(random)]);
    }
}

} // namespace

Trainer::Trainer(Examples examples, const TrainingOptions& options)
    : examples_(std::move(examples)), options_(options), shuffler_(options.seed),
      noise_(at::detail::createCPUGenerator(options.seed)), pool_(examples_.size()) {
    if (options.variational.rules) {
        options.variational.rules->device = options.device.value_or(at::kCPU);
        em_.emplace(options.variational, examples_.scenes());
    }
    find_learners();
    if (networks_.empty() && learned_.empty()) {
        fail("nothing to train: no example depends on a network or on a learnable probability");
    }
    const std::size_t sampled = examples_.size() - examples_.unsampled();
    progress_.examples = examples_.unsampled() + std::min(sampled, options.sample.value_or(sampled));
    options_.batch = networks_.empty() ? progress_.examples : std::min(options.batch, progress_.examples);
    steps_per_epoch_ = (progress_.examples + options_.batch - 1) / options_.batch;
    progress_.epochs = options.epochs.value_or(networks_.empty() ? most_fitting_epochs : default_epochs);
    std::iota(pool_.begin(), pool_.end(), 0);
    order_ = pool_;
    begin_epoch();
}

void Trainer::find_learners() {
    if (em_) {
        for (const auto& family : em_->rules()->families) {
            if (family.head.classifier) {
                start_network(family.head);
            }
        }
    }
    boost::unordered_flat_set<const void*> seen;
    for (std::size_t example = 0; example < examples_.size(); ++example) {
        if (const Reading* reading = examples_.reading(example)) {
            for (const auto& part : reading->parts) {
                start_network(part.choice.head);
            }
            continue;
        }
        if (!seen.insert(&examples_.plan(example)).second) {
            continue;
        }
        for (const auto& choice : examples_.plan(example).choices) {
            if (choice->distribution) {
                start_distribution(choice->distribution);
            } else {
                start_network(choice->head);
            }
        }
    }
}

void Trainer::start_network(const Head& head) {
    const auto start = [&](const std::shared_ptr<Network>& network) {
        if (std::ranges::find(networks_, network) == networks_.end()) {
            networks_.emplace_back(network)->seed_if_untrained(options_.seed);
            if (options_.device) {
                network->move_to(*options_.device);
            }
        }
    };
    const auto reader = std::dynamic_pointer_cast<Network>(head.classifier);
    start(reader);
    std::ranges::for_each(reader->backbones(), start);
}

void Trainer::start_distribution(const std::shared_ptr<Distribution>& distribution) {
    if (distribution->learnable.empty() || !learned_index_.try_emplace(distribution.get(), learned_.size()).second) {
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
    learned_.push_back({.distribution = distribution, .counts = std::move(counts)});
}

void Trainer::begin_epoch() {
    if (progress_.examples < pool_.size()) {
        shuffle(std::span(pool_).subspan(examples_.unsampled()), shuffler_);
        order_.assign(pool_.begin(), pool_.begin() + static_cast<std::ptrdiff_t>(progress_.examples));
    }
    shuffle(order_, shuffler_);
    progress_ = {.epoch = progress_.epoch, .epochs = progress_.epochs, .examples = progress_.examples};
}

std::span<const std::size_t> Trainer::epoch() {
    if (progress_.done == progress_.examples && !progress_.finished) {
        ++progress_.epoch;
        begin_epoch();
    }
    return order_;
}

void Trainer::foresee(std::span<const std::size_t> examples) const {
    Reading all;
    for (const std::size_t example : examples) {
        std::ranges::copy(examples_.reading(example)->parts, std::back_inserter(all.parts));
    }
    std::ranges::stable_sort(all.parts, {}, [](const auto& part) { return part.choice.head.classifier.get(); });
    static_cast<void>(all.probabilities());
}

void Trainer::revise(std::size_t example, std::optional<Word> word) {
    Reading& reading = *examples_.reading(example);
    reading.verdict = Verdict::rejected;
    if (word) {
        const auto probabilities = reading.probabilities();
        const bool agrees = reading.recognition(probabilities).plain_reading() == *word;
        reading.verdict = agrees ? Verdict::accepted : Verdict::revised;
    }
    reading.word = std::move(word);
}

void Trainer::require_saveable() const {
    for (const auto& network : networks_) {
        if (network->is_fitted()) {
            fail("no checkpoint can hold the classifier {}, as only the host knows what it has learned",
                 network->name());
        }
    }
}

std::function<void()> Trainer::snapshot() const {
    std::vector<std::function<void()>> parts;
    parts.reserve(networks_.size() + learned_.size());
    for (const auto& network : networks_) {
        parts.emplace_back([network, restore = network->snapshot()] { restore(); });
    }
    for (const Learned& learned : learned_) {
        parts.emplace_back([place = learned.distribution, copy = *learned.distribution] { *place = copy; });
    }
    if (em_) {
        parts.push_back(em_->snapshot());
    }
    return [parts] {
        for (const auto& restore : parts) {
            restore();
        }
    };
}

/// A short rise and a straight fall to zero, which needs no tuning to the length of the run.
double Trainer::schedule() const {
    const double time =
        (static_cast<double>(steps_done_) + 0.5) / static_cast<double>(steps_per_epoch_ * progress_.epochs);
    return std::min(time / warm_up_share, (1 - time) / (1 - warm_up_share));
}

/// Stepwise EM: counts fade so that about half an epoch is remembered. With one batch an epoch, this is plain EM.
double Trainer::fit_distributions(const Batch& batch, Team& team) {
    const double kept = std::max(0.0, 1 - (2 / static_cast<double>(steps_per_epoch_)));
    for (Learned& learned : learned_) {
        for (double& count : learned.counts) {
            count *= team.rank() == 0 ? kept : 0; // the past is summed once
        }
    }
    batch.count_outcomes([&](const Distribution& distribution, std::span<const double> counts) {
        auto& sums = learned_[learned_index_.at(&distribution)].counts;
        std::ranges::transform(sums, counts, sums.begin(), std::plus());
    });
    if (team.size() > 1) {
        std::vector<double> all;
        for (const Learned& learned : learned_) {
            all.insert(all.end(), learned.counts.begin(), learned.counts.end());
        }
        team.sum(all);
        for (auto next = all.begin(); Learned& learned : learned_) {
            next = std::ranges::copy_n(next, std::ssize(learned.counts), learned.counts.begin()).in;
        }
    }
    double change = 0;
    for (Learned& learned : learned_) {
        change = std::max(change, learned.distribution->fit(learned.counts));
    }
    return change;
}

void Trainer::update_networks(const Batch& batch, Team& team) {
    // All gradients are checked before any is applied, so an error leaves the model as the last step left it.
    auto gradients = batch.gradients();
    if (team.size() > 1) {
        sum_gradients(team, networks_, gradients);
        require_shardable(networks_);
    }
    if (em_) {
        em_->maximise(batch.variational_losses(), batch.size(), schedule(), team);
    }
    for (const auto& gradient : gradients) {
        gradient.network->teach(gradient.concept_means);
        gradient.network->update(gradient.of_parameters, schedule(), options_.learning_rate);
    }
    batch.for_each_fitted([&](const Head& head, std::span<const Input> call, std::span<const double> targets) {
        Lessons& lessons = lessons_[head.classifier.get()];
        lessons.arity = head.arity;
        lessons.inputs.insert(lessons.inputs.end(), call.begin(), call.end());
        lessons.targets.insert(lessons.targets.end(), targets.begin(), targets.end());
    });
}

double Trainer::train_on(std::span<const std::size_t> members, double& total_loss) {
    // Each process computes all of a batch that is too small to share.
    Team& team = members.size() < options_.team->size() ? Team::alone() : *options_.team;
    const bool is_shard = team.size() > 1;
    const auto noise =
        is_shard ? at::detail::createCPUGenerator(noise_.get<at::CPUGeneratorImpl>()->random64() + team.rank())
                 : noise_;
    const auto unused_noise = is_shard ? noise.get_state() : at::Tensor();

    const Batch batch(examples_, members, options_.method, noise, label_shares_, em_ ? &*em_ : nullptr, team);
    update_networks(batch, team);
    const auto count = [&](Verdict verdict) { return static_cast<double>(batch.count(verdict)); };
    std::array sums{batch.total_loss(), count(Verdict::accepted), count(Verdict::revised), count(Verdict::rejected),
                    is_shard && !has_own_noise_ && !noise.get_state().equal(unused_noise) ? 1.0 : 0.0};
    team.sum(sums);
    const auto [loss, accepted, revised, rejected, draws] = sums;
    total_loss += loss;
    progress_.accepted += static_cast<std::size_t>(accepted);
    progress_.revised += static_cast<std::size_t>(revised);
    progress_.rejected += static_cast<std::size_t>(rejected);
    progress_.reasoning_seconds += batch.reasoning_seconds();
    has_own_noise_ = has_own_noise_ || draws > 0;
    return learned_.empty() ? 0 : fit_distributions(batch, team);
}

void Trainer::end_epoch() {
    for (const auto& network : networks_) {
        if (const auto lessons = std::exchange(lessons_[network.get()], {}); !lessons.inputs.empty()) {
            network->fit(lessons.inputs, lessons.arity, lessons.targets);
        }
    }
    if (options_.team->size() > 1) {
        require_same_buffers(*options_.team, networks_);
    }
}

void Trainer::step() {
    const auto start = std::chrono::steady_clock::now();
    const auto due =
        std::span(order_).subspan(progress_.done, std::min(options_.batch, order_.size() - progress_.done));
    std::vector<std::size_t> members;
    std::ranges::copy_if(due, std::back_inserter(members), [&](std::size_t example) {
        const Reading* reading = examples_.reading(example);
        return reading == nullptr || reading->verdict != Verdict::rejected;
    });
    double total_loss = progress_.loss * static_cast<double>(progress_.done - progress_.rejected);
    if (options_.team->size() > 1) {
        Digest digest;
        digest.add(members);
        if (!options_.team->agrees(digest.text())) {
            fail("the goal of revise/1 must reject the same examples in all processes");
        }
    }
    const double change = members.empty() ? 0 : train_on(members, total_loss);

    ++steps_done_;
    progress_.done += due.size();
    progress_.rejected += due.size() - members.size();
    progress_.loss = total_loss / static_cast<double>(std::max<std::size_t>(1, progress_.done - progress_.rejected));
    if (progress_.done == progress_.examples) {
        end_epoch();
    }
    progress_.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (networks_.empty() && change < settled) {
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

    epoch();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    const std::size_t last = progress_.done + std::min(examples, progress_.examples - progress_.done);
    while (progress_.done < last) {
        step();
        if (options_.team->any(progress_.done >= last || std::chrono::steady_clock::now() >= deadline)) {
            break;
        }
    }
    return progress_;
}

} // namespace hunch
