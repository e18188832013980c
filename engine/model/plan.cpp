#include "engine/model/plan.hpp"

#include <algorithm>

namespace hunch {

std::vector<double> Plan::probabilities(std::span<const Input> slots) const {
    struct Call {
        const Head* head;
        std::vector<Input> inputs;
        std::vector<std::uint32_t> destinations;
    };
    std::vector<double> weights(circuit.weight_count());
    std::vector<Call> calls;
    for (std::size_t layer = 0; layer < choices.size(); ++layer) {
        const Choice& choice = *choices[layer];
        const auto destination = circuit.layers[layer].first_weight;
        if (choice.distribution) {
            std::ranges::copy(choice.distribution->probabilities, weights.begin() + destination);
            continue;
        }
        auto call =
            std::ranges::find_if(calls, [&](const Call& other) { return other.head->batches_with(choice.head); });
        if (call == calls.end()) {
            call = calls.insert(call, {.head = &choice.head, .inputs = {}, .destinations = {}});
        }
        choice.append_inputs(slots, call->inputs);
        call->destinations.push_back(destination);
    }
    for (const Call& call : calls) {
        const auto predicted = call.head->classifier->predict(*call.head, call.inputs);
        auto next = predicted.begin();
        for (const auto destination : call.destinations) {
            next = std::ranges::copy_n(next, call.head->outcomes, weights.begin() + destination).in;
        }
    }
    return weights;
}

} // namespace hunch
