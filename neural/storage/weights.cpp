#include "neural/storage/weights.hpp"

#include "engine/error.hpp"
#include "neural/storage/safetensors.hpp"

#include <fmt/ranges.h>

#include <ranges>

namespace hunch {

namespace {

/// Batch normalisation counts its batches in PyTorch, but reads the count only if it has no momentum.
bool is_optional(std::string_view name) { return name.ends_with("num_batches_tracked"); }

/// Of two names for one tensor, safetensors' own `save_model` writes only one.
bool is_covered(const at::Tensor& tensor, const NamedTensors& own, const NamedTensors& saved) {
    return std::ranges::any_of(
        own, [&](const auto& other) { return other.second.is_set_to(tensor) && saved.contains(other.first); });
}

void require_match(const std::string& file, const NamedTensors& own, const NamedTensors& saved) {
    std::vector<std::string> missing, extra;
    for (const auto& [name, tensor] : own) {
        if (!saved.contains(name) && !is_optional(name) && !is_covered(tensor, own, saved)) {
            missing.push_back(name);
        }
    }
    for (const auto& [name, tensor] : saved) {
        if (!own.contains(name) && !is_optional(name)) {
            extra.push_back(name);
        }
    }
    if (!missing.empty() || !extra.empty()) {
        const auto some = [](const auto& names) {
            return fmt::join(names.begin(), names.begin() + std::min(std::ssize(names), 6L), ", ");
        };
        fail("{}: the names of the tensors differ: {} only in the network [{}], and {} only in the file [{}]", file,
             missing.size(), some(missing), extra.size(), some(extra));
    }
    for (const auto& [name, tensor] : saved) {
        if (own.contains(name) && own.at(name).sizes() != tensor.sizes()) {
            fail("{}: tensor {} has the shape {}, and the network needs {}", file, name, tensor.sizes().vec(),
                 own.at(name).sizes().vec());
        }
        if (tensor.isnan().any().item<bool>()) {
            fail("{}: tensor {} holds NaN", file, name);
        }
    }
}

} // namespace

std::function<void(const Module&)> weights_in(const std::filesystem::path& path) {
    auto content = read_safetensors(path);
    if (content.metadata.contains("hunch.format_version")) {
        fail("{}: this is a whole model, for load_model/1; save_weights/2 writes the weights of one network",
             path.string());
    }
    return [file = path.string(), saved = std::move(content.tensors)](const Module& module) {
        require_match(file, module.tensors, saved);
        for (const auto& [name, tensor] : module.tensors) {
            if (saved.contains(name)) {
                tensor.detach().copy_(saved.at(name));
            }
        }
    };
}

void save_weights(const std::filesystem::path& path, const Module& module) {
    write_safetensors(path, {.tensors = module.tensors, .metadata = {{"format", "pt"}}});
}

} // namespace hunch
