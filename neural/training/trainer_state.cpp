// What a Trainer knows beyond the model, as tensors for a checkpoint.

#include "engine/error.hpp"
#include "neural/training/trainer.hpp"

#include <ATen/ops/empty.h>

#include <sstream>

namespace hunch {

namespace {

template <class Number>
constexpr auto stored_type = std::is_floating_point_v<Number> ? at::kDouble : at::kLong;
template <class Number>
using Stored = std::conditional_t<std::is_floating_point_v<Number>, double, std::int64_t>;

template <class Number>
at::Tensor tensor_of(const std::vector<Number>& numbers) {
    auto tensor = at::empty({std::ssize(numbers)}, stored_type<Number>);
    std::ranges::copy(numbers, tensor.template data_ptr<Stored<Number>>());
    return tensor;
}

template <class Number>
std::vector<Number> numbers_of(const at::Tensor& tensor) {
    const auto* first = tensor.const_data_ptr<Stored<Number>>();
    return {first, first + tensor.numel()};
}

/// The words that a clause of the user's gave for this epoch: for each its example, verdict, length and symbols.
/// A symbol is its place among the alphabets of the reading, as its number may differ in another process.
Word symbols_of(const Reading& reading) {
    Word symbols;
    for (const auto& part : reading.parts) {
        symbols.insert(symbols.end(), part.alphabet.begin(), part.alphabet.end());
    }
    return symbols;
}

std::vector<std::size_t> revisions_of(const Examples& examples, std::span<const std::size_t> epoch) {
    std::vector<std::size_t> numbers;
    for (const std::size_t example : epoch) {
        if (const Reading* reading = examples.reading(example);
            reading != nullptr && reading->verdict != Verdict::none) {
            const Word word = reading->word.value_or(Word()), symbols = symbols_of(*reading);
            numbers.insert(numbers.end(), {example, static_cast<std::size_t>(reading->verdict), word.size()});
            for (const Symbol symbol : word) {
                numbers.push_back(static_cast<std::size_t>(std::ranges::find(symbols, symbol) - symbols.begin()));
            }
        }
    }
    return numbers;
}

void set_revisions(const std::vector<std::size_t>& numbers, const Examples& examples) {
    for (std::size_t next = 0; next < numbers.size();) {
        Reading* reading = examples.reading(numbers.at(next++));
        if (reading == nullptr) {
            fail("it revises an example that reads no word");
        }
        reading->verdict = static_cast<Verdict>(numbers.at(next++));
        const Word symbols = symbols_of(*reading);
        Word word;
        for (auto left = numbers.at(next++); left > 0; --left) {
            word.push_back(symbols.at(numbers.at(next++)));
        }
        reading->word = std::move(word);
    }
}

} // namespace

NamedTensors Trainer::state() const {
    const auto& [epoch, epochs, done, examples, loss, accepted, revised, rejected, seconds, reasoning, finished] =
        progress_;
    std::stringstream shuffler;
    shuffler.imbue(std::locale::classic());
    shuffler << shuffler_;
    NamedTensors state{
        {"position", tensor_of(std::vector{steps_done_, epoch, epochs, done, accepted, revised, rejected})},
        {"totals", tensor_of(std::vector{loss, seconds, reasoning})},
        {"pool", tensor_of(pool_)},
        {"order", tensor_of(order_)},
        {"shuffler", tensor_of(std::vector<std::uint64_t>(std::istream_iterator<std::uint64_t>(shuffler), {}))},
        {"noise", noise_.get_state()},
        {"revisions", tensor_of(revisions_of(examples_, order_))}};
    for (std::size_t at = 0; at < learned_.size(); ++at) {
        state[fmt::format("counts/{}", at)] = tensor_of(learned_[at].counts);
    }
    for (const auto& network : networks_) {
        state["shares/" + network->name()] = tensor_of(label_shares_.state(*network));
    }
    if (em_) {
        for (const auto& [name, tensor] : em_->state()) {
            state["rules/" + name] = tensor;
        }
    }
    return state;
}

void Trainer::resume(const NamedTensors& state) {
    const auto position = numbers_of<std::size_t>(state.at("position"));
    const auto totals = numbers_of<double>(state.at("totals"));
    steps_done_ = position.at(0);
    progress_ = {.epoch = position.at(1),
                 .epochs = position.at(2),
                 .done = position.at(3),
                 .examples = progress_.examples,
                 .loss = totals.at(0),
                 .accepted = position.at(4),
                 .revised = position.at(5),
                 .rejected = position.at(6),
                 .seconds = totals.at(1),
                 .reasoning_seconds = totals.at(2)};
    progress_.finished = progress_.done == progress_.examples && progress_.epoch == progress_.epochs;

    const auto replace = [&]<class Number>(std::vector<Number>& numbers, const std::string& name) {
        const std::size_t size = numbers.size();
        if (numbers = numbers_of<Number>(state.at(name)); numbers.size() != size) {
            fail("its {} has {} numbers in place of {}", name, numbers.size(), size);
        }
    };
    replace(pool_, "pool");
    replace(order_, "order");
    if (progress_.done > progress_.examples || progress_.epoch > progress_.epochs ||
        std::max(std::ranges::max(pool_), std::ranges::max(order_)) >= examples_.size()) {
        fail("its position lies outside the training");
    }
    std::stringstream shuffler;
    shuffler.imbue(std::locale::classic());
    for (const auto word : numbers_of<std::uint64_t>(state.at("shuffler"))) {
        shuffler << word << ' ';
    }
    shuffler >> shuffler_;
    noise_.set_state(state.at("noise"));
    set_revisions(numbers_of<std::size_t>(state.at("revisions")), examples_);
    for (std::size_t at = 0; at < learned_.size(); ++at) {
        replace(learned_[at].counts, fmt::format("counts/{}", at));
    }
    for (const auto& network : networks_) {
        label_shares_.resume(*network, numbers_of<double>(state.at("shares/" + network->name())));
    }
    if (em_) {
        em_->resume(under("rules/", state));
    }
}

} // namespace hunch
