#include "neural/concepts/ranking.hpp"

#include "neural/network/network.hpp"

#include <algorithm>
#include <cmath>

namespace hunch {

std::vector<double> Classes::scores(std::span<const Input> inputs) const {
    constexpr double rarest = 0.02, least = 1e-30;
    std::vector<std::array<double, 2>> log_ratios; // if it holds, and if not
    log_ratios.reserve(concepts.size());
    std::vector<Input> call;
    for (const auto& [head, outcome, arguments] : concepts) {
        call.clear();
        for (const std::size_t argument : arguments) {
            call.push_back(inputs[argument]);
        }
        auto& network = dynamic_cast<Network&>(*head.classifier);
        const double now = network.predict(head, call)[outcome];
        const double usual = std::clamp(network.base_rate(head).value_or(0.5), rarest, 1 - rarest);
        log_ratios.push_back({std::log(now / usual), std::log(std::max(1 - now, least) / (1 - usual))});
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
