#include "neural/training/identity.hpp"

#include "engine/digest.hpp"
#include "engine/interrupt.hpp"
#include "neural/data/dataset.hpp"
#include "neural/network/network.hpp"

#include <ATen/TensorOperators.h>
#include <boost/unordered/unordered_flat_set.hpp>

namespace hunch {

namespace {

void add_tensor(const at::Tensor& tensor, Digest& digest) {
    digest.add(tensor.sizes().vec());
    digest.add_bytes(tensor.detach().cpu().contiguous().const_data_ptr(), tensor.nbytes());
}

/// Reads each thing once, however many examples share it.
class ExampleDigest {
public:
    std::string of(const Examples& examples, const RuleSet* rules) {
        digest_.add(examples.size(), examples.unsampled());
        for (std::size_t example = 0; example < examples.size(); ++example) {
            check_interrupt();
            if (const Reading* reading = examples.reading(example)) {
                add(*reading);
            } else {
                add(examples.plan(example));
                add(examples.slots(example));
            }
        }
        for (const Scene& scene : examples.scenes()) {
            add(scene);
        }
        if (rules != nullptr) {
            add(*rules);
        }
        return digest_.text();
    }

private:
    static constexpr std::size_t rows_from_files = 32;

    bool is_new(const void* thing) {
        const auto [entry, added] = numbers_.try_emplace(thing, numbers_.size());
        digest_.add(entry->second);
        return added;
    }

    void add(const Plan& plan) {
        if (!is_new(&plan)) {
            return;
        }
        for (const auto& choice : plan.choices) {
            add(*choice);
        }
        if (plan.sketch) {
            std::vector<double> even;
            for (const auto& layer : plan.circuit.layers) {
                even.insert(even.end(), layer.outcomes, 1.0 / layer.outcomes);
            }
            add(plan.sketch->witnesses(even, 1).circuit);
        } else {
            add(plan.circuit);
        }
    }

    void add(const Circuit& circuit) {
        digest_.add(circuit.first_edge, circuit.roots);
        digest_.add_bytes(circuit.edges.data(), std::span(circuit.edges).size_bytes());
    }

    void add(const Choice& choice) {
        add(choice.head);
        add(choice.inputs);
        if (const auto& distribution = choice.distribution) {
            auto fixed = distribution->probabilities;
            for (const auto outcome : distribution->learnable) {
                fixed[outcome] = -1;
            }
            digest_.add(fixed);
            if (!distribution->learnable.empty()) {
                is_new(distribution.get());
            }
        }
    }

    void add(const Head& head) {
        if (const auto* network = dynamic_cast<const Network*>(head.classifier.get())) {
            digest_.add(network->name(), head.outcomes, head.column, head.is_ctc);
        }
    }

    void add(const Reading& reading) {
        for (const auto& part : reading.parts) {
            add(part.choice);
        }
        // A symbol that is no character is numbered as the process meets it, so only its place in an alphabet counts.
        const auto& alphabet = reading.parts.front().alphabet;
        const auto add_word = [&](const Word& word) {
            digest_.add(word.size());
            for (const Symbol symbol : word) {
                digest_.add(std::ranges::find(alphabet, symbol) - alphabet.begin());
            }
        };
        add_word(reading.word.value_or(Word()));
        if (const auto& lexicon = reading.lexicon; lexicon && is_new(lexicon.get())) {
            for (Entry entry = 0; entry < lexicon->size(); ++entry) {
                add_word(lexicon->word(entry));
            }
        }
    }

    void add(const Scene& scene) {
        for (const auto& [family, column, inputs, first_weight, fixed] : scene.atoms) {
            digest_.add(family, column, first_weight.value_or(-1), fixed.value_or(-1));
            add(inputs);
        }
        for (const auto& [group, inputs] : scene.groundings) {
            digest_.add(group);
            add(inputs);
        }
    }

    void add(const RuleSet& rules) {
        for (const auto& family : rules.families) {
            add(family.head);
        }
        for (const auto& group : rules.groups) {
            digest_.add(group.weights);
            for (const auto& [family, arguments, first, columns, coefficients] : group.slots) {
                digest_.add(family, arguments, first, columns, coefficients);
            }
        }
        add_tensor(rules.weights.detach().masked_fill(rules.learnable != 0, 0), digest_);
        add_tensor(rules.initial, digest_);
    }

    void add(std::span<const Input> inputs) {
        for (const auto& [source, row] : inputs) {
            digest_.add(row);
            if (const auto* dataset = dynamic_cast<const Dataset*>(source.get())) {
                add(*dataset, row);
            } else if (source) {
                digest_.add(source->row(row).values);
            }
        }
    }

    void add(const Dataset& dataset, std::int64_t row) {
        if (is_new(&dataset)) {
            const auto& [format, add_channel, augmentation, mean, deviation] = dataset.preparation();
            const auto& [shift, rotate, scale, slant, warp, flip_horizontal, flip_vertical] = augmentation;
            digest_.add(dataset.name(), format.channels_last, format.channels, format.background, format.resize,
                        format.crop, shift, rotate, scale, slant, warp, flip_horizontal, flip_vertical, mean,
                        deviation);
        }
        auto& seen = rows_[&dataset];
        if (const auto* memory = dynamic_cast<const TensorStore*>(dataset.store().get())) {
            if (seen.insert(row).second) {
                const auto size = static_cast<std::int64_t>(memory->rows().nbytes()) / memory->size();
                digest_.add_bytes(static_cast<const char*>(memory->rows().const_data_ptr()) + (row * size), size);
            }
        } else if (seen.size() < rows_from_files && seen.insert(row).second) {
            add_tensor(dataset.store()->read({&row, 1}), digest_);
        }
    }

    Digest digest_;
    boost::unordered_flat_map<const void*, std::size_t> numbers_;
    boost::unordered_flat_map<const Dataset*, boost::unordered_flat_set<std::int64_t>> rows_;
};

} // namespace

std::string digest_of(const NamedTensors& tensors) {
    Digest digest;
    for (const auto& [name, tensor] : tensors) {
        digest.add(name);
        add_tensor(tensor, digest);
    }
    return digest.text();
}

std::string digest_of(const Examples& examples, const RuleSet* rules) { return ExampleDigest().of(examples, rules); }

} // namespace hunch
