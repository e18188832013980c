#include "engine/lexicon/threshold.hpp"

#include "engine/interrupt.hpp"
#include "engine/lexicon/search.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/tools/roots.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <algorithm>
#include <numeric>

namespace hunch {

namespace {

/// How far the true label's score must lie above the others' for it to be the highest that often.
double lead_for(double accuracy, std::size_t labels) {
    const boost::math::normal normal;
    const auto excess = [&](double lead) {
        const auto wins = [&](double noise) {
            return pdf(normal, noise) * std::pow(cdf(normal, noise + lead), static_cast<double>(labels - 1));
        };
        return boost::math::quadrature::gauss<double, 30>::integrate(wins, -7.0, 7.0) - accuracy;
    };
    constexpr double least = 1e-3, most = 12;
    if (excess(least) >= 0 || excess(most) <= 0) {
        return excess(least) >= 0 ? least : most;
    }
    return boost::math::tools::bisect(excess, least, most, boost::math::tools::eps_tolerance<double>(20)).first;
}

/// Counts of symbols.
struct Tally {
    double read = 0, read_rightly = 0, labelled = 0, labelled_rightly = 0;

    [[nodiscard]] double gain() const {
        return labelled == 0 ? -1 : (labelled_rightly / labelled) - (read_rightly / read);
    }
};

double matches(const Word& a, const Word& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(), std::equal_to());
}

/// Empty if the example is rejected. Soft targets count by their likeliest symbols, which a network that fits them
/// would predict.
Word abduce(const Lexicon& lexicon, const Recognition& recognition, Abducer abducer) {
    const Breadth breadth = abducer == Abducer::soft ? soft_breadth : Breadth{abducer == Abducer::nearest ? 2U : 1U};
    const auto found = likeliest_entries(lexicon, recognition, breadth);
    if (abducer == Abducer::nearest && found.size() > 1 && found[0].log_probability - found[1].log_probability < 0.1) {
        return {};
    }
    std::vector<double> targets(recognition.probabilities.size());
    add_targets(lexicon, recognition, found, targets);
    return Recognition{.is_ctc = false, .alphabets = recognition.alphabets, .probabilities = targets}.plain_reading();
}

Tally simulate(const Lexicon& lexicon, double accuracy, const Simulation& simulation) {
    const std::size_t labels = lexicon.alphabet().size();
    const double lead = lead_for(accuracy, labels);
    boost::random::mt19937_64 random(simulation.seed);
    boost::random::normal_distribution noise;
    const boost::random::uniform_int_distribution<Entry> any_entry(0, static_cast<Entry>(lexicon.size() - 1));
    Tally tally;
    for (std::size_t trial = 0; trial < simulation.trials; ++trial) {
        check_interrupt();
        const Entry entry = any_entry(random);
        std::vector<double> scores; // proportional to the probabilities, which is all that a search needs
        for (const Letter truth : lexicon.letters(entry)) {
            for (Letter letter = 0; letter < labels; ++letter) {
                scores.push_back(std::exp(lead * (noise(random) + (letter == truth ? lead : 0))));
            }
            if (simulation.abducer == Abducer::nearest) {
                const auto row = std::span(scores).last(labels);
                const auto best = std::ranges::max_element(row);
                std::ranges::fill(row, 0.5); // so that each difference from the prediction costs the same
                *best = 1;
            }
        }
        const Word truth = lexicon.word(entry);
        const Recognition recognition{
            .is_ctc = false, .alphabets = {truth.size(), lexicon.alphabet()}, .probabilities = scores};
        const Word abduced = abduce(lexicon, recognition, simulation.abducer);
        tally.read += static_cast<double>(truth.size());
        tally.read_rightly += matches(recognition.plain_reading(), truth);
        tally.labelled += static_cast<double>(abduced.size());
        tally.labelled_rightly += matches(abduced, truth);
    }
    return tally;
}

} // namespace

double abduced_accuracy(const Lexicon& lexicon, double accuracy, const Simulation& simulation) {
    const Tally tally = simulate(lexicon, accuracy, simulation);
    return tally.labelled_rightly / std::max(1.0, tally.labelled);
}

// The gain is zero again at chance and at perfection, so the crossing is sought from above, where it matters.
double accuracy_threshold(const Lexicon& lexicon, const Simulation& simulation) {
    constexpr int steps = 25;
    const double chance = 1 / static_cast<double>(std::max<std::size_t>(1, lexicon.alphabet().size()));
    const double stride = (1 - chance) / steps;
    double gain_above = 0;
    for (int step = steps - 1; step > 0 && stride > 0; --step) {
        const double accuracy = chance + (stride * step);
        const double gain = simulate(lexicon, accuracy, simulation).gain();
        if (gain <= 0) {
            return gain_above == 0 ? 1 : accuracy + (stride * gain / (gain - gain_above));
        }
        gain_above = gain;
    }
    return chance;
}

} // namespace hunch
