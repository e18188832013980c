#include "engine/model/reading.hpp"

namespace hunch {

std::vector<double> Reading::probabilities() const {
    std::vector<double> all;
    for (auto part = parts.begin(); part != parts.end();) {
        const Head& head = part->choice.head;
        std::vector<Input> inputs;
        for (; part != parts.end() && part->choice.head.batches_with(head); ++part) {
            part->choice.append_inputs({}, inputs);
        }
        const auto predicted = head.classifier->predict(head, inputs);
        all.insert(all.end(), predicted.begin(), predicted.end());
    }
    return all;
}

Recognition Reading::recognition(std::span<const double> probabilities) const {
    Recognition result{.is_ctc = parts.front().choice.head.is_ctc, .alphabets = {}, .probabilities = probabilities};
    for (const Part& part : parts) {
        result.alphabets.emplace_back(part.alphabet);
    }
    return result;
}

} // namespace hunch
