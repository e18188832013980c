#pragma once

// Digests by which a checkpoint, or another process, can tell that it is about the same training.

#include "engine/model/examples.hpp"
#include "neural/concepts/rule_set.hpp"
#include "neural/network/module.hpp"

namespace hunch {

std::string digest_of(const NamedTensors& tensors);

/// Covers the examples' order, what the knowledge base makes of each, and their inputs. Of inputs that are read from
/// files on demand it covers only the first few. `rules` may be null.
std::string digest_of(const Examples& examples, const RuleSet* rules);

} // namespace hunch
