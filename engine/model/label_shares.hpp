#pragma once

#include "engine/model/reading.hpp"

#include <map>

namespace hunch {

/// How often each classifier has lately predicted each label.
///
/// A classifier's probabilities include its own belief in how common a label is, and a lexicon has such a belief too.
/// Counting both lets a label that is favoured by chance grow until it is the only one. Dividing by the first leaves
/// what the input itself says, as in hybrid speech recognisers.
class LabelShares {
public:
    /// `probabilities` are those of a segmented reading.
    void observe(const Reading& reading, std::span<const double> probabilities);
    /// Each probability over its label's share. The reading must have been observed.
    [[nodiscard]] std::vector<double> likelihoods(const Reading& reading, std::span<const double> probabilities) const;

    /// All that is known of one classifier, for a checkpoint.
    [[nodiscard]] std::vector<double> state(const Classifier& classifier) const;
    void resume(const Classifier& classifier, std::span<const double> state);

private:
    struct Mean {
        std::vector<double> shares;
        double count = 0;
    };
    std::map<const Classifier*, Mean> means_;
};

} // namespace hunch
