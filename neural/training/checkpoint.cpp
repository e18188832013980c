// docs/models.md describes the format.

#include "neural/training/checkpoint.hpp"

#include "engine/digest.hpp"
#include "engine/error.hpp"
#include "neural/storage/json.hpp"
#include "neural/training/identity.hpp"

#include <ATen/ops/tensor.h>

namespace hunch {

namespace {

using nlohmann::json;

constexpr const char* training_key = "hunch.training";

Safetensors content_of(const Trainer& trainer, const Model& model) {
    Safetensors content = content_of(model);
    for (const auto& [name, tensor] : trainer.state()) {
        content.tensors[fmt::format("{}{}", training_prefix, name)] = tensor;
    }
    return content;
}

std::string layout_prefix(const Network& network) {
    return fmt::format("{}features/{}/", training_prefix, network.name());
}

/// For each frozen backbone and data set, a row and its place for each row whose features are kept.
NamedTensors feature_layouts(const Model& model) {
    NamedTensors tensors;
    for (const auto& [name, use] : model.networks) {
        std::map<std::string, std::vector<std::int64_t>> by_source;
        for (const auto& [input, place] : use.network->feature_layout()) {
            auto& numbers = by_source[input.source->name()];
            numbers.insert(numbers.end(), {input.row, place.batch, place.size, place.position});
        }
        for (const auto& [source, numbers] : by_source) {
            tensors[layout_prefix(*use.network) + source] = at::tensor(numbers);
        }
    }
    return tensors;
}

void refill_features(const NamedTensors& tensors, const Model& model, const Checkpoint::Sources& sources) {
    std::multimap<std::size_t, Network*> lowest_first;
    for (const auto& [name, use] : model.networks) {
        lowest_first.emplace(use.network->backbones().size(), use.network.get());
    }
    for (const auto& [height, network] : lowest_first) {
        FeatureCache::Layout layout;
        for (const auto& [source, tensor] : under(layout_prefix(*network), tensors)) {
            const auto* numbers = tensor.const_data_ptr<std::int64_t>();
            for (std::int64_t at = 0; sources.contains(source) && at + 4 <= tensor.numel(); at += 4) {
                layout.emplace_back(Input{sources.at(source), numbers[at]},
                                    FeatureCache::Place{numbers[at + 1], numbers[at + 2], numbers[at + 3]});
            }
        }
        network->refill_features(std::move(layout));
    }
}

std::string described(const Checkpoint::Identity& identity, const std::string& name) {
    return identity.contains(name) ? identity.at(name) : fmt::format("no option {}", name);
}

void require_same(const Checkpoint::Identity& then, const Checkpoint::Identity& now) {
    for (const auto* options : {&then, &now}) {
        for (const auto& [name, text] : *options) {
            if (name != "examples" && described(then, name) != described(now, name)) {
                fail("it has {}, and this training has {}", described(then, name), described(now, name));
            }
        }
    }
    if (then != now) {
        fail("its examples, their data or the rules that they use are not those of this training");
    }
}

} // namespace

std::string history_of(const Safetensors& model) {
    Digest digest;
    digest.add(digest_of(under(optimiser_prefix, model.tensors)), model.metadata.at(probabilities_key),
               model.metadata.contains(weights_key) ? model.metadata.at(weights_key) : "");
    return digest.text();
}

Checkpoint::Checkpoint(std::filesystem::path path, Identity identity, std::string origin)
    : path_(std::move(path)), identity_(std::move(identity)), origin_(std::move(origin)) {
    if (!exists(path_)) {
        return;
    }
    latest_ = read_model_file(path_);
    try {
        read();
    } catch (const std::exception& error) {
        fail("{}: training can't resume from this file: {}. Remove it to start afresh, or name another checkpoint",
             path_.string(), error.what());
    }
}

void Checkpoint::read() {
    if (!latest_.metadata.contains(training_key)) {
        fail("it is a model, and no checkpoint");
    }
    const auto training = parse_json(latest_.metadata.at(training_key));
    if (training.at("digest").get<std::string>() != digest_of(latest_.tensors)) {
        fail("it is damaged");
    }
    require_same(training.at("identity"), identity_);
    const std::string origin = training.at("origin");
    if (origin_ != origin && origin_ != history_of(latest_)) {
        fail("it started from another model than the one that is loaded now");
    }
    origin_ = origin;
    found_ = Status{.finished = training.at("finished"), .scores = training.at("scores")};
    best_ = Safetensors{.tensors = under(best_prefix, latest_.tensors), .metadata = training.at("best")};
}

void Checkpoint::restore(const Safetensors& content, Trainer& trainer, Model& model) const {
    load_content(path_, content, model);
    try {
        trainer.resume(under(training_prefix, content.tensors));
    } catch (const std::exception& error) {
        fail("{}: the checkpoint is damaged: {}", path_.string(), error.what());
    }
}

void Checkpoint::restore_best(Trainer& trainer, Model& model) const { restore(best_, trainer, model); }

void Checkpoint::restore_latest(Trainer& trainer, Model& model, const Sources& sources) {
    const auto content = std::exchange(latest_, {});
    restore(content, trainer, model);
    refill_features(content.tensors, model, sources);
}

void Checkpoint::note_best(const Trainer& trainer, const Model& model) {
    best_ = content_of(trainer, model);
    for (auto& [name, tensor] : best_.tensors) {
        tensor = tensor.detach().to(at::kCPU, tensor.scalar_type(), false, true);
    }
}

void Checkpoint::write(const Trainer& trainer, const Model& model, const Status& status) const {
    Safetensors content = content_of(trainer, model);
    const Safetensors best = status.finished ? Safetensors() : best_;
    for (const auto& [name, tensor] : best.tensors) {
        content.tensors[fmt::format("{}{}", best_prefix, name)] = tensor;
    }
    if (!status.finished) {
        content.tensors.merge(feature_layouts(model));
    }
    content.metadata[version_key] = checkpoint_version;
    content.metadata[training_key] =
        json{{"identity", identity_},   {"origin", origin_},     {"finished", status.finished},
             {"scores", status.scores}, {"best", best.metadata}, {"digest", digest_of(content.tensors)}}
            .dump();
    write_safetensors(path_, content);
}

} // namespace hunch
