#include "engine/model/label_shares.hpp"

#include <algorithm>

namespace hunch {

void LabelShares::observe(const Reading& reading, std::span<const double> probabilities) {
    constexpr double memory_per_label = 50; // in predictions
    auto next = probabilities.begin();
    for (const auto& part : reading.parts) {
        const auto labels = static_cast<double>(part.alphabet.size());
        auto& [shares, count] = means_[part.choice.head.classifier.get()];
        // It starts even, and as if from some predictions, so that the first few are not divided by themselves.
        shares.resize(part.alphabet.size(), 1 / labels);
        count = std::clamp(count + 1, 5 * labels, memory_per_label * labels);
        for (double& share : shares) {
            share += (*next++ - share) / count;
        }
    }
}

std::vector<double> LabelShares::likelihoods(const Reading& reading, std::span<const double> probabilities) const {
    constexpr double least_share = 1e-9;
    std::vector<double> result;
    for (const auto& part : reading.parts) {
        for (const double share : means_.at(part.choice.head.classifier.get()).shares) {
            result.push_back(probabilities[result.size()] / std::max(share, least_share));
        }
    }
    return result;
}

std::vector<double> LabelShares::state(const Classifier& classifier) const {
    const auto found = means_.find(&classifier);
    if (found == means_.end()) {
        return {};
    }
    auto numbers = found->second.shares;
    numbers.push_back(found->second.count);
    return numbers;
}

void LabelShares::resume(const Classifier& classifier, std::span<const double> state) {
    means_.erase(&classifier);
    if (!state.empty()) {
        means_[&classifier] = {.shares = {state.begin(), state.end() - 1}, .count = state.back()};
    }
}

} // namespace hunch
