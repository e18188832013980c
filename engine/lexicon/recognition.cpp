#include "engine/lexicon/recognition.hpp"

#include "engine/lexicon/log_number.hpp"

#include <algorithm>

namespace hunch {

namespace {

std::size_t index_of(std::span<const Symbol> alphabet, Symbol symbol) {
    return static_cast<std::size_t>(std::ranges::find(alphabet, symbol) - alphabet.begin());
}

std::size_t likeliest(std::span<const double> row) {
    return static_cast<std::size_t>(std::ranges::max_element(row) - row.begin());
}

/// The forward-backward algorithm over the alignments of one word. Its states are the word's labels, with a blank
/// before, between and after them.
template <class Number>
class Alignments {
public:
    Alignments(const Recognition& recognition, std::span<const std::size_t> states)
        : recognition_(&recognition), states_(states), forward_(recognition.frames() * states.size()) {
        const std::size_t count = states.size();
        for (std::size_t state = 0; state < std::min<std::size_t>(2, count); ++state) {
            forward_[state] = emitted(0, state);
        }
        for (std::size_t frame = 1; frame < recognition.frames(); ++frame) {
            const Number* before = &forward_[(frame - 1) * count];
            for (std::size_t state = 0; state < count; ++state) {
                const Number sum = before[state] + (state > 0 ? before[state - 1] : Number()) +
                                   (follows_label(state) ? before[state - 2] : Number());
                forward_[(frame * count) + state] = sum * emitted(frame, state);
            }
        }
        total_ = forward_.back() + (count > 1 ? forward_[forward_.size() - 2] : Number());
    }

    [[nodiscard]] double log_probability() const { return log_of(total_); }

    void add_targets(double weight, std::span<double> targets) const {
        const std::size_t count = states_.size();
        std::vector<Number> after(count + 2);
        after[count - 1] = after[count > 1 ? count - 2 : 0] = Number(weight) / total_;
        for (std::size_t frame = recognition_->frames(); frame-- > 0;) {
            for (std::size_t state = 0; state < count; ++state) {
                targets[(frame * recognition_->width()) + states_[state]] +=
                    plain(forward_[(frame * count) + state] * after[state]);
                after[state] = after[state] * emitted(frame, state);
            }
            for (std::size_t state = 0; state < count; ++state) {
                after[state] = after[state] + after[state + 1] +
                               (state + 2 < count && follows_label(state + 2) ? after[state + 2] : Number());
            }
        }
    }

private:
    [[nodiscard]] Number emitted(std::size_t frame, std::size_t state) const {
        return Number(recognition_->probabilities[(frame * recognition_->width()) + states_[state]]);
    }
    /// Whether the blank before this state may be skipped.
    [[nodiscard]] bool follows_label(std::size_t state) const {
        return state >= 2 && states_[state] != states_[state - 2];
    }

    const Recognition* recognition_;
    std::span<const std::size_t> states_;
    std::vector<Number> forward_;
    Number total_{};
};

double align(const Recognition& recognition, std::span<const Symbol> word, double weight, std::span<double> targets) {
    std::vector<std::size_t> states{0};
    for (const Symbol symbol : word) {
        states.insert(states.end(), {1 + index_of(recognition.alphabets.front(), symbol), 0});
    }
    if (std::ranges::max(states) == recognition.width() || frames_needed(word) > recognition.frames()) {
        return log_of_zero;
    }
    const auto finish = [&](const auto& alignments) {
        if (weight > 0 && alignments.log_probability() != log_of_zero) {
            alignments.add_targets(weight, targets);
        }
        return alignments.log_probability();
    };
    const Alignments<double> quick(recognition, states);
    return quick.log_probability() > least_safe_log ? finish(quick)
                                                    : finish(Alignments<LogNumber>(recognition, states));
}

} // namespace

std::size_t frames_needed(std::span<const Symbol> word) {
    std::size_t frames = word.size();
    for (std::size_t at = 1; at < word.size(); ++at) {
        frames += word[at] == word[at - 1] ? 1 : 0;
    }
    return frames;
}

Word Recognition::plain_reading() const {
    Word word;
    if (is_ctc) {
        for (std::size_t frame = 0, previous = 0; frame < frames(); ++frame) {
            const std::size_t label = likeliest(probabilities.subspan(frame * width(), width()));
            if (std::exchange(previous, label) != label && label != 0) {
                word.push_back(alphabets.front()[label - 1]);
            }
        }
    } else {
        for (std::size_t first = 0; const auto alphabet : alphabets) {
            word.push_back(alphabet[likeliest(probabilities.subspan(first, alphabet.size()))]);
            first += alphabet.size();
        }
    }
    return word;
}

double Recognition::log_probability(std::span<const Symbol> word) const { return add_targets(word, 0, {}); }

double Recognition::add_targets(std::span<const Symbol> word, double weight, std::span<double> targets) const {
    if (is_ctc) {
        return align(*this, word, weight, targets);
    }
    const auto has = [](auto alphabet, Symbol symbol) { return index_of(alphabet, symbol) < alphabet.size(); };
    if (!std::ranges::equal(alphabets, word, has)) {
        return log_of_zero;
    }
    double result = 0;
    for (std::size_t at = 0, first = 0; at < word.size(); first += alphabets[at++].size()) {
        const std::size_t label = first + index_of(alphabets[at], word[at]);
        result += std::log(probabilities[label]);
        if (weight > 0) {
            targets[label] += weight;
        }
    }
    return result;
}

} // namespace hunch
