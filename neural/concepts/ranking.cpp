#include "neural/concepts/ranking.hpp"

#include "neural/network/network.hpp"

#include <algorithm>
#include <cmath>

namespace hunch {

std::vector<double> Classes::predict(const Input& input) const {
    std::vector<double> probabilities;
    probabilities.reserve(concepts.size());
    for (const auto& [head, outcome] : concepts) {
        probabilities.push_back(head.classifier->predict(head, {&input, 1})[outcome]);
    }
    return probabilities;
}

std::vector<double> Classes::scores(std::span<const double> probabilities) const {
    constexpr double rarest = 0.02, least = 1e-30;
    std::vector<std::array<double, 2>> log_ratios; // if it holds, and if not
    log_ratios.reserve(concepts.size());
    for (const auto& [head, outcome] : concepts) {
        const double now = probabilities[log_ratios.size()];
        const auto rate = dynamic_cast<const Network&>(*head.classifier).base_rate(head);
        const double usual = std::clamp(rate.value_or(0.5), rarest, 1 - rarest);
        log_ratios.push_back(
            {std::log(std::max(now, least) / usual), std::log(std::max(1 - now, least) / (1 - usual))});
    }

    std::vector<double> result;
    result.reserve(bodies.size());
    for (const auto& body : bodies) {
        double sum = 0;
        for (const auto [index, negated] : body) {
            sum += log_ratios[index][negated ? 1 : 0];
        }
        result.push_back(std::exp(sum / static_cast<double>(std::max<std::size_t>(1, body.size()))));
    }
    return result;
}

} // namespace hunch
