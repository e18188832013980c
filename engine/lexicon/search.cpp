// Best-first search of the trie. A scorer gives each prefix a bound that no entry below it can exceed, so the search
// ends, with nothing missed, when no open prefix can beat the entries at hand.

#include "engine/lexicon/search.hpp"

#include "engine/interrupt.hpp"
#include "engine/lexicon/log_number.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

namespace hunch {

namespace {

/// Scores are relative to the likeliest label of each position, so a prefix's score is its own bound.
class Segments {
public:
    using Number = LogNumber;
    using Prefix = LogNumber;

    Segments(const Lexicon& lexicon, const Recognition& recognition)
        : length_(recognition.alphabets.size()), width_(lexicon.alphabet().size() + 1),
          scores_((length_ + 1) * width_) {
        auto rest = recognition.probabilities;
        for (std::size_t at = 0; at < length_; ++at) {
            const auto alphabet = recognition.alphabets[at];
            const Number best(std::ranges::max(rest.first(alphabet.size())));
            for (std::size_t label = 0; label < alphabet.size(); ++label) {
                scores_[(at * width_) + lexicon.letter_of(alphabet[label])] = Number(rest[label]) / best;
            }
            log_scale_ += best.log;
            rest = rest.subspan(alphabet.size());
        }
    }

    [[nodiscard]] double log_scale() const { return log_scale_; }
    [[nodiscard]] static Prefix start() { return Number(1); }
    [[nodiscard]] Number bound(Prefix prefix, std::size_t depth, Letter next) const {
        return prefix * scores_[(depth * width_) + next];
    }
    void extend(Prefix& prefix, std::size_t depth, Letter next) const { prefix = bound(prefix, depth, next); }
    [[nodiscard]] Number whole(Prefix prefix, std::size_t depth) const { return depth == length_ ? prefix : Number(); }
    [[nodiscard]] bool fits(const Lexicon& lexicon, const Trie::Node& node) const {
        return lexicon.may_reach(node, length_);
    }

private:
    std::size_t length_, width_;
    std::vector<Number> scores_; // by position and letter, with a row of zeros past the end
    double log_scale_ = 0;
};

/// The usual bound for CTC is the total of all words that begin with the prefix. This one is the probability of a
/// single word that may choose each further symbol knowing the frame in which it begins, which is far lower.
template <class Real>
class Frames {
public:
    using Number = Real;
    struct Prefix {
        /// For each t, the probability that the first t frames spell the prefix. Then the same, ending in a blank.
        std::shared_ptr<std::vector<Number>> spelled;
        Letter last;
    };

    Frames(const Lexicon& lexicon, const Recognition& recognition, double length_bonus)
        : frames_(recognition.frames()), blank_(static_cast<Letter>(lexicon.alphabet().size() + 1)),
          emitted_((blank_ + 1) * frames_), onward_(emitted_.size()), bonus_(std::exp(length_bonus)) {
        std::vector<Letter> letters{blank_};
        for (const Symbol symbol : recognition.alphabets.front()) {
            letters.push_back(lexicon.letter_of(symbol));
        }
        std::vector<Number> future(letters.size(), Number(1)); // the bound after a frame with each label
        for (std::size_t frame = frames_; frame-- > 0;) {
            const auto row = recognition.probabilities.subspan(frame * letters.size(), letters.size());
            Number best{}, second{};
            for (std::size_t label = 0; label < row.size(); ++label) {
                future[label] = future[label] * Number(row[label]);
                if (label > 0 && future[label] > second) {
                    second = std::min(best, future[label]);
                    best = std::max(best, future[label]);
                }
            }
            // Each frame is scaled so that the bound after a blank is 1.
            const Number blank = future[0];
            const Number scale = Number(1) / (blank + (best * bonus_));
            log_scale_ -= log_of(scale);
            for (std::size_t label = 0; label < row.size(); ++label) {
                const Number own = future[label];
                emitted_[(letters[label] * frames_) + frame] = Number(row[label]) * scale;
                onward_[(letters[label] * frames_) + frame] = own * bonus_ * scale;
                future[label] =
                    label == 0 ? Number(1) : (blank + own + ((own == best ? second : best) * bonus_)) * scale;
            }
        }
    }

    [[nodiscard]] double log_scale() const { return log_scale_; }

    [[nodiscard]] Prefix start() const {
        auto spelled = std::make_shared<std::vector<Number>>(2 * (frames_ + 1), Number(1));
        for (std::size_t frame = 0; frame < frames_; ++frame) {
            (*spelled)[frame + 1] = (*spelled)[frames_ + 2 + frame] =
                (*spelled)[frame] * emitted_[(blank_ * frames_) + frame];
        }
        return {.spelled = std::move(spelled), .last = blank_};
    }

    [[nodiscard]] Number bound(const Prefix& prefix, std::size_t /*depth*/, Letter next) const {
        const Number* ready = ready_for(prefix, next);
        return std::transform_reduce(ready, ready + frames_, &onward_[next * frames_], Number());
    }

    void extend(Prefix& prefix, std::size_t /*depth*/, Letter next) const {
        if (prefix.spelled.use_count() > 1) {
            prefix.spelled = std::make_shared<std::vector<Number>>(*prefix.spelled);
        }
        const Number* ready = ready_for(prefix, next);
        Number* spelled = prefix.spelled->data();
        Number in_letter{}, in_blank{};
        for (std::size_t frame = 0;; ++frame) {
            const Number entering = ready[frame] * bonus_;
            const Number either = spelled[frame] = in_letter + in_blank;
            spelled[frames_ + 1 + frame] = in_blank;
            if (frame == frames_) {
                break;
            }
            in_blank = either * emitted_[(blank_ * frames_) + frame];
            in_letter = (in_letter + entering) * emitted_[(next * frames_) + frame];
        }
        prefix.last = next;
    }

    [[nodiscard]] Number whole(const Prefix& prefix, std::size_t /*depth*/) const { return (*prefix.spelled)[frames_]; }
    [[nodiscard]] static bool fits(const Lexicon& /*lexicon*/, const Trie::Node& /*node*/) { return true; }

private:
    /// A letter that repeats the last one can only follow a blank.
    [[nodiscard]] const Number* ready_for(const Prefix& prefix, Letter next) const {
        return prefix.spelled->data() + (next == prefix.last ? frames_ + 1 : 0);
    }

    std::size_t frames_;
    Letter blank_;
    std::vector<Number> emitted_, onward_; // by letter and frame: its probability, and that times the bound after it
    Number bonus_;
    double log_scale_ = 0;
};

template <class Scorer>
class Search {
public:
    Search(const Lexicon& lexicon, Scorer scorer, Breadth breadth)
        : lexicon_(&lexicon), scorer_(std::move(scorer)), breadth_(breadth) {
        InterruptTimer timer;
        open_.reserve(64);
        passed_.reserve(64);
        // Following the best child down at once finds whole entries early, and they keep most prefixes off the heap.
        std::optional<Open> next = Open{Number(1), &lexicon.forward().root(), 0, scorer_.start()};
        while (next) {
            timer.tick();
            next = expand(*std::move(next));
            if (!next) {
                next = take_best();
            }
        }
        std::ranges::sort_heap(found_, is_better);
    }

    /// Whether the result is free of underflow, even if the scorer uses plain numbers.
    [[nodiscard]] bool is_safe() const { return log_of(floor_) > least_safe_log; }

    [[nodiscard]] std::vector<Candidate> candidates() const {
        std::vector<Candidate> result;
        for (const auto& [score, entry] : found_) {
            if (score >= found_.front().score * Number(breadth_.margin)) {
                result.push_back({.entry = entry, .log_probability = log_of(score) + scorer_.log_scale()});
            }
        }
        return result;
    }

private:
    using Number = Scorer::Number;
    struct Open {
        Number bound;
        const Trie::Node* node;
        std::uint32_t depth;
        Scorer::Prefix prefix; // of the node's parent
    };
    struct Found {
        Number score;
        Entry entry;
    };

    static bool is_better(const Found& a, const Found& b) {
        return a.score > b.score || (a.score == b.score && a.entry < b.entry);
    }
    [[nodiscard]] bool is_promising(Number bound) const { return bound > floor_; }

    std::optional<Open> take_best() {
        for (Open& each : passed_) {
            if (is_promising(each.bound)) {
                open_.push_back(std::move(each));
                std::ranges::push_heap(open_, {}, &Open::bound);
            }
        }
        passed_.clear();
        if (open_.empty() || !is_promising(open_.front().bound)) {
            return std::nullopt;
        }
        std::ranges::pop_heap(open_, {}, &Open::bound);
        Open best = std::move(open_.back());
        open_.pop_back();
        return best;
    }

    /// Returns the node's best child, and sets the others aside.
    std::optional<Open> expand(Open at) {
        const Trie::Node& node = *at.node;
        for (std::uint32_t depth = at.depth; depth < node.depth; ++depth) {
            const Letter next = depth == at.depth ? node.letter : lexicon_->letters(node.entry)[depth];
            if (depth > at.depth && !is_promising(scorer_.bound(at.prefix, depth, next))) {
                return std::nullopt;
            }
            scorer_.extend(at.prefix, depth, next);
        }
        if (const Number score = scorer_.whole(at.prefix, node.depth);
            is_promising(score) && lexicon_->letters(node.entry).size() == node.depth) {
            keep({.score = score, .entry = node.entry});
        }
        std::optional<Open> best;
        for (const Trie::Node& child : lexicon_->forward().children(node)) {
            const Number bound = scorer_.bound(at.prefix, node.depth, child.letter);
            if (!is_promising(bound) || !scorer_.fits(*lexicon_, child)) {
                continue;
            }
            Open opened{bound, &child, node.depth, at.prefix};
            if (!best) {
                best = std::move(opened);
                continue;
            }
            if (bound > best->bound) {
                std::swap(opened, *best);
            }
            passed_.push_back(std::move(opened));
        }
        return best;
    }

    void keep(Found entry) {
        found_.push_back(entry);
        std::ranges::push_heap(found_, is_better);
        if (found_.size() > breadth_.count) {
            std::ranges::pop_heap(found_, is_better);
            found_.pop_back();
        }
        const Number worst = found_.size() == breadth_.count ? found_.front().score : Number();
        // The slack keeps ties, and bounds that rounding has put just below their entry.
        floor_ = std::max(floor_, std::max(worst, entry.score * Number(breadth_.margin)) * Number(1 - 1e-9));
    }

    const Lexicon* lexicon_;
    Scorer scorer_;
    Breadth breadth_;
    std::vector<Open> open_, passed_; // a heap, and the children passed by on this way down
    std::vector<Found> found_;        // a heap with the worst on top
    Number floor_{};
};

} // namespace

Breadth Breadth::everything(const Lexicon& lexicon) {
    return {.count = lexicon.size(),
            .margin = std::numeric_limits<double>::epsilon() / static_cast<double>(lexicon.size())};
}

std::vector<Candidate> likeliest_entries(const Lexicon& lexicon, const Recognition& recognition, Breadth breadth,
                                         double length_bonus) {
    breadth.count = std::min(breadth.count, lexicon.size());
    if (!recognition.is_ctc) {
        return Search(lexicon, Segments(lexicon, recognition), breadth).candidates();
    }
    const Search quick(lexicon, Frames<double>(lexicon, recognition, length_bonus), breadth);
    return quick.is_safe()
               ? quick.candidates()
               : Search(lexicon, Frames<LogNumber>(lexicon, recognition, length_bonus), breadth).candidates();
}

double total_log_probability(std::span<const Candidate> candidates) {
    return std::transform_reduce(candidates.begin(), candidates.end(), log_of_zero, LogSumProduct::plus,
                                 [](const Candidate& candidate) { return candidate.log_probability; });
}

void add_targets(const Lexicon& lexicon, const Recognition& recognition, std::span<const Candidate> candidates,
                 std::span<double> targets) {
    const double total = total_log_probability(candidates);
    InterruptTimer timer;
    for (const auto& [entry, log_probability] : candidates) {
        timer.tick();
        recognition.add_targets(lexicon.word(entry), std::exp(log_probability - total), targets);
    }
}

} // namespace hunch
