// Random lexicons, against a scan of every entry and an enumeration of every path through the frames.

#include "engine/lexicon/distance.hpp"
#include "engine/lexicon/search.hpp"
#include "engine/lexicon/threshold.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

using namespace hunch;
using doctest::Approx;

namespace {

struct Dice {
    explicit Dice(unsigned seed) : random(seed) {}

    std::size_t below(std::size_t limit) { return random() % limit; }
    Word word(std::size_t length, std::size_t symbols) {
        Word result(length);
        std::ranges::generate(result, [&] { return 100 + below(symbols); });
        return result;
    }
    std::vector<Word> words(std::size_t count, std::size_t shortest, std::size_t longest, std::size_t symbols) {
        std::vector<Word> result(count);
        std::ranges::generate(result, [&] { return word(shortest + below(longest - shortest + 1), symbols); });
        return result;
    }
    std::vector<double> rows(std::size_t count, std::size_t width, double sharpness) {
        std::vector<double> all;
        for (; count > 0; --count) {
            std::vector<double> row(width);
            std::ranges::generate(row, [&] { return std::exp(-sharpness * static_cast<double>(below(9973)) / 9973); });
            const double total = std::reduce(row.begin(), row.end());
            std::ranges::transform(row, std::back_inserter(all), [&](double share) { return share / total; });
        }
        return all;
    }

    std::mt19937 random;
};

Lexicon lexicon_of(const std::vector<Word>& words) {
    WordList list;
    for (const Word& word : words) {
        list.add(word);
    }
    return Lexicon(std::move(list));
}

std::uint32_t plain_distance(const Word& a, const Word& b, Metric metric) {
    if (metric == Metric::hamming) {
        return a.size() == b.size()
                   ? std::inner_product(a.begin(), a.end(), b.begin(), 0U, std::plus(), std::not_equal_to())
                   : 1'000'000;
    }
    std::vector table(a.size() + 1, std::vector<std::uint32_t>(b.size() + 1));
    for (std::uint32_t i = 0; i <= a.size(); ++i) {
        for (std::uint32_t j = 0; j <= b.size(); ++j) {
            table[i][j] = i == 0 || j == 0 ? i + j
                                           : std::min({table[i - 1][j] + 1, table[i][j - 1] + 1,
                                                       table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
        }
    }
    return table.back().back();
}

/// Each word's probability, and the same for each label of each row together with the word.
struct Enumeration {
    explicit Enumeration(const Recognition& recognition) {
        const auto alphabet = recognition.alphabets.front();
        const std::size_t blanks = recognition.is_ctc ? 1 : 0, width = alphabet.size() + blanks;
        std::vector<std::size_t> path(recognition.probabilities.size() / width);
        for (std::size_t carry = 0; carry < path.size();) {
            Word word;
            double weight = 1;
            for (std::size_t at = 0; at < path.size(); ++at) {
                weight *= recognition.probabilities[(at * width) + path[at]];
                if (blanks == 0 || (path[at] != 0 && (at == 0 || path[at] != path[at - 1]))) {
                    word.push_back(alphabet[path[at] - blanks]);
                }
            }
            words[word] += weight;
            joint[word].resize(recognition.probabilities.size());
            for (std::size_t at = 0; at < path.size(); ++at) {
                joint[word][(at * width) + path[at]] += weight;
            }
            for (carry = 0; carry < path.size() && ++path[carry] == width; ++carry) {
                path[carry] = 0;
            }
        }
    }

    std::map<Word, double> words;
    std::map<Word, std::vector<double>> joint;
};

} // namespace

TEST_CASE("a lexicon keeps the first of equal words, in order") {
    for (unsigned seed = 0; seed < 100; ++seed) {
        Dice dice(seed);
        const auto words = dice.words(1 + dice.below(60), 0, 4, 3);
        const Lexicon lexicon = lexicon_of(words);
        std::vector<Word> distinct;
        for (const Word& word : words) {
            if (std::ranges::find(distinct, word) == distinct.end()) {
                REQUIRE(lexicon.find(word) == static_cast<Entry>(distinct.size()));
                REQUIRE(lexicon.word(static_cast<Entry>(distinct.size())) == word);
                distinct.push_back(word);
            }
        }
        REQUIRE(lexicon.size() == distinct.size());
        const Word other = dice.word(dice.below(6), 4);
        REQUIRE(lexicon.find(other).has_value() == (std::ranges::find(words, other) != words.end()));
    }
}

TEST_CASE("neighbours and edits match the table of distances") {
    for (unsigned seed = 0; seed < 3000; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const std::size_t symbols = 2 + dice.below(3), shortest = seed % 10 == 0 ? 58 : 0;
        const Lexicon lexicon =
            lexicon_of(dice.words(1 + dice.below(shortest > 0 ? 5 : 80), shortest, shortest + 9, symbols));
        Word seen = lexicon.word(0);
        for (auto changes = dice.below(5); changes > 0; --changes) {
            const auto at = seen.begin() + static_cast<std::ptrdiff_t>(dice.below(seen.size() + 1));
            const auto place = at != seen.end() && dice.below(3) > 0 ? seen.erase(at) : at;
            seen.insert(place, dice.below(2), dice.word(1, symbols + 1).front());
        }
        const auto metric = seed % 4 == 1 ? Metric::hamming : Metric::edit;
        const std::size_t limit = dice.below(8);
        std::vector<Neighbour> expected;
        for (Entry entry = 0; entry < lexicon.size(); ++entry) {
            if (const auto distance = plain_distance(seen, lexicon.word(entry), metric); distance <= limit) {
                expected.push_back({.distance = distance, .entry = entry});
            }
        }
        std::ranges::sort(expected);
        REQUIRE(neighbours(lexicon, seen, metric, limit) == expected);

        auto script = edits(seen, lexicon.word(0));
        REQUIRE(script.size() == plain_distance(seen, lexicon.word(0), Metric::edit));
        std::ranges::reverse(script);
        for (const auto& [position, from, to] : script) {
            const auto at = seen.begin() + static_cast<std::ptrdiff_t>(position);
            seen.insert(from ? seen.erase(at) : at, to ? 1 : 0, to.value_or(0));
        }
        REQUIRE(seen == lexicon.word(0));
    }
}

TEST_CASE("the likeliest entries and their targets match enumerated paths") {
    const Word alphabet{102, 100, 101};
    for (unsigned seed = 0; seed < 400; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const bool is_ctc = seed % 2 == 0;
        const Lexicon lexicon = lexicon_of(dice.words(1 + dice.below(150), 0, 5, 2 + dice.below(3)));
        const std::size_t rows = 1 + dice.below(5);
        const auto probabilities = dice.rows(rows, is_ctc ? 4 : 3, 1.0 + static_cast<double>(dice.below(12)));
        const Recognition recognition{
            .is_ctc = is_ctc, .alphabets = {is_ctc ? 1 : rows, alphabet}, .probabilities = probabilities};
        Enumeration oracle(recognition);
        std::vector<double> expected;
        for (Entry entry = 0; entry < lexicon.size(); ++entry) {
            if (const double probability = oracle.words[lexicon.word(entry)]; probability > 0) {
                expected.push_back(probability);
            }
        }
        std::ranges::sort(expected, std::greater());
        const auto all = likeliest_entries(lexicon, recognition, Breadth::everything(lexicon));
        REQUIRE(std::exp(total_log_probability(all)) ==
                Approx(std::reduce(expected.begin(), expected.end())).epsilon(1e-12));

        const std::size_t count = 1 + dice.below(6);
        const auto found = likeliest_entries(lexicon, recognition, {.count = count});
        REQUIRE(found.size() == std::min(count, expected.size()));
        std::vector<double> targets(probabilities.size()), joint(probabilities.size());
        for (std::size_t rank = 0; rank < found.size(); ++rank) {
            const Word word = lexicon.word(found[rank].entry);
            REQUIRE(found[rank].log_probability == Approx(std::log(expected[rank])));
            REQUIRE(found[rank].log_probability == Approx(std::log(oracle.words[word])));
            std::ranges::transform(joint, oracle.joint[word], joint.begin(), std::plus());
        }
        add_targets(lexicon, recognition, found, targets);
        for (std::size_t at = 0; at < targets.size() && !found.empty(); ++at) {
            REQUIRE(targets[at] == Approx(joint[at] / std::exp(total_log_probability(found))));
        }
    }
}

TEST_CASE("entries too improbable for a float are still ranked and learned from") {
    const Word alphabet{100, 101, 102, 103, 104};
    Dice dice(1);
    const Lexicon lexicon = lexicon_of(dice.words(30, 40, 60, 5));
    const auto probabilities = dice.rows(120, 6, 300);
    const Recognition recognition{.is_ctc = true, .alphabets = {alphabet}, .probabilities = probabilities};
    const auto found = likeliest_entries(lexicon, recognition, {.count = 3});
    REQUIRE(found.size() == 3);
    CHECK(found.front().log_probability < -1000);
    for (Entry entry = 0; entry < lexicon.size(); ++entry) {
        CHECK(recognition.log_probability(lexicon.word(entry)) <= found.front().log_probability + 1e-6);
    }
    std::vector<double> targets(probabilities.size());
    add_targets(lexicon, recognition, found, targets);
    CHECK(std::reduce(targets.begin(), targets.end()) == Approx(120));
}

TEST_CASE("a repetition code corrects as a majority vote does") {
    const Lexicon lexicon = lexicon_of({{0, 0, 0}, {1, 1, 1}});
    const double majority = (0.8 * 0.8 * 0.8) + (3 * 0.8 * 0.8 * 0.2);
    CHECK(abduced_accuracy(lexicon, 0.8, {.abducer = Abducer::nearest, .trials = 20'000}) ==
          Approx(majority).epsilon(0.005));
    CHECK(accuracy_threshold(lexicon, {.abducer = Abducer::nearest, .trials = 5000}) < 0.55);
    CHECK(accuracy_threshold(lexicon_of({{0}, {1}}), {.abducer = Abducer::nearest, .trials = 100}) == 1);
}
