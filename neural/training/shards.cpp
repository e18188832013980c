#include "neural/training/shards.hpp"

#include "engine/error.hpp"
#include "neural/training/identity.hpp"

#include <ATen/ops/zeros.h>
#include <nlohmann/json.hpp>

namespace hunch {

namespace {

using nlohmann::json;

/// For each network that a shard has used: its number, the shapes of its inputs, which of its parameters have a
/// gradient, and its concepts' means and counts.
using Use = std::tuple<std::size_t, std::vector<RowShape>, std::vector<bool>, std::vector<double>, std::vector<double>>;

std::vector<Use> uses_of_all(Team& team, std::span<const std::shared_ptr<Network>> networks,
                             std::span<const Batch::Gradient> gradients) {
    std::string text;
    for (const auto& [network, of_parameters, means, counts] : gradients) {
        const auto place = std::ranges::find(networks, network, &std::shared_ptr<Network>::get);
        std::vector<bool> defined;
        std::ranges::transform(of_parameters, std::back_inserter(defined), &at::Tensor::defined);
        text += ',' + json(Use(place - networks.begin(), network->state()->arguments, defined, means, counts)).dump();
    }
    text = team.join(text);
    return json::parse(fmt::format("[{}]", std::string_view(text).substr(text.empty() ? 0 : 1)));
}

void merge_means(std::span<const double> means, std::span<const double> counts, Batch::Gradient& whole) {
    if (whole.concept_means.empty()) {
        whole.concept_means.assign(means.size(), Network::untaught);
        whole.concept_counts.assign(means.size(), 0);
    }
    for (std::size_t column = 0; column < std::min(means.size(), whole.concept_means.size()); ++column) {
        if (means[column] != Network::untaught) {
            const double count = counts.empty() ? 1 : counts[column];
            double& mean = whole.concept_means[column];
            mean += (means[column] - mean) * count / (whole.concept_counts[column] += count);
        }
    }
}

} // namespace

void sum_gradients(Team& team, std::span<const std::shared_ptr<Network>> networks,
                   std::vector<Batch::Gradient>& gradients) {
    // A parameter that no shard reached has no gradient, which for Adam is not the same as a gradient of zero.
    std::map<std::size_t, Batch::Gradient> whole;
    for (const auto& [number, arguments, defined, means, counts] : uses_of_all(team, networks, gradients)) {
        Network& network = *networks[number];
        network.prepare(arguments);
        const auto parameters = network.parameters();
        auto& gradient = whole.try_emplace(number, &network, std::vector<at::Tensor>(parameters.size())).first->second;
        for (std::size_t at = 0; at < parameters.size(); ++at) {
            if (defined.at(at)) {
                gradient.of_parameters[at] = parameters[at];
            }
        }
        merge_means(means, counts, gradient);
    }

    std::int64_t size = 0;
    for (const auto& [number, gradient] : whole) {
        for (const auto& parameter : gradient.of_parameters) {
            size += parameter.defined() ? parameter.numel() : 0;
        }
    }
    const auto flat = at::zeros({size}, at::kFloat);
    std::int64_t next = 0;
    for (auto& [number, gradient] : whole) {
        const auto own = std::ranges::find(gradients, gradient.network, &Batch::Gradient::network);
        for (std::size_t at = 0; at < gradient.of_parameters.size(); ++at) {
            if (auto& part = gradient.of_parameters[at]; part.defined()) {
                part = flat.narrow(0, next, part.numel()).view(part.sizes());
                next += part.numel();
                if (own != gradients.end() && own->of_parameters[at].defined()) {
                    part.copy_(own->of_parameters[at]);
                }
            }
        }
    }
    team.sum(std::span(flat.data_ptr<float>(), static_cast<std::size_t>(size)));

    gradients.clear();
    for (auto& [number, gradient] : whole) {
        gradients.push_back(std::move(gradient));
    }
}

void require_shardable(std::span<const std::shared_ptr<Network>> networks) {
    for (const auto& network : networks) {
        if (const auto* state = network->state(); state != nullptr && !state->module.options.frozen) {
            if (state->module.normalises_batches || network->is_fitted()) {
                fail("network {} can't be trained by several processes: {}. Freeze it, or use one process with "
                     "several threads",
                     network->name(),
                     network->is_fitted() ? "it is fitted to all examples at once"
                                          : "its batch normalisation would see only a part of each batch");
            }
        }
    }
}

void require_same_buffers(Team& team, std::span<const std::shared_ptr<Network>> networks) {
    for (const auto& network : networks) {
        NamedTensors buffers;
        if (const auto* state = network->learned(); state != nullptr && !state->module.options.frozen) {
            buffers = state->module.tensors;
            std::erase_if(buffers, [&](const auto& named) {
                return std::ranges::any_of(state->optimiser.parameters(),
                                           [&](const auto& parameter) { return parameter.is_alias_of(named.second); });
            });
        }
        if (!team.agrees(digest_of(buffers))) {
            fail("network {} can't be trained by several processes: its buffers change with the inputs that it sees",
                 network->name());
        }
    }
}

} // namespace hunch
