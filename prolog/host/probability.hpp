#pragma once

// prob/2 for a host. Prolog only finds each goal's plan, which is then evaluated here, for many goals at once.

#include "prolog/host/instance.hpp"

#include <hunch/batch.hpp>

namespace hunch {

std::vector<Answer> probabilities(Instance& instance, const Limits& limits, std::string_view goal,
                                  const std::vector<Term>& arguments);

std::vector<std::vector<Answer>> batch_probabilities(Instance& instance, const Limits& limits, std::string_view goal,
                                                     const std::vector<detail::BatchArgument>& arguments);

} // namespace hunch
