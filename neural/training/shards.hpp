#pragma once

#include "neural/training/batch.hpp"

namespace hunch {

/// Turns the gradients of this process's shard into those of the whole batch. A shard may use only some of `networks`,
/// which all processes list in one order.
void sum_gradients(Team& team, std::span<const std::shared_ptr<Network>> networks,
                   std::vector<Batch::Gradient>& gradients);

/// Throws Error if a network would learn something else from shards than from whole batches.
void require_shardable(std::span<const std::shared_ptr<Network>> networks);

/// Throws Error if the shards have changed a buffer, as no gradient carries that to the other processes.
void require_same_buffers(Team& team, std::span<const std::shared_ptr<Network>> networks);

} // namespace hunch
