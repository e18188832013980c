#include "neural/network/features.hpp"

#include "neural/data/dataset.hpp"
#include "neural/network/network.hpp"

#include <ATen/ops/tensor.h>

namespace hunch {

void Features::expect(const Network& reader, std::span<const Input> inputs) {
    for (const auto& backbone : reader.backbones()) {
        Output& output = outputs_[backbone.get()];
        for (const Input& input : inputs) {
            if (output.rows.try_emplace(key_of({&input, 1}), output.inputs.size()).second) {
                output.inputs.push_back(input);
            }
        }
    }
}

std::vector<at::Tensor> Features::arguments(const Network& reader, const Head& head, std::span<const Input> inputs) {
    const auto backbones = reader.backbones();
    if (backbones.empty()) {
        return gather(inputs, head.arity, random_);
    }
    Network& backbone = *backbones.front();
    Output& output = outputs_.at(&backbone);
    if (!output.features.defined()) {
        Head single = head;
        single.arity = 1;
        output.features = backbone.run_as_backbone(single, output.inputs, *this);
    }
    std::vector<at::Tensor> result;
    for (std::size_t argument = 0; argument < head.arity; ++argument) {
        std::vector<std::int64_t> rows;
        for (std::size_t at = argument; at < inputs.size(); at += head.arity) {
            rows.push_back(output.rows.at(key_of(inputs.subspan(at, 1))));
        }
        result.push_back(output.features.index_select(0, at::tensor(rows).to(output.features.device())));
    }
    return result;
}

} // namespace hunch
