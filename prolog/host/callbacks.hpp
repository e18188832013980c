#pragma once

// The host's functions, as handles that Prolog calls with call_back/2.

#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

#include <hunch/predicate.hpp>
#include <hunch/training.hpp>

namespace hunch {

/// Takes `Inputs-Result`. Result is the list of outputs, or with many solutions a handle that gives one list a call.
std::shared_ptr<foreign::Callback> predicate_callback(std::shared_ptr<foreign::Program> program,
                                                      detail::HostPredicate predicate);

/// Takes the `Key-Value` pairs of a report from train/3.
std::shared_ptr<foreign::Callback> monitor_callback(std::function<bool(const TrainProgress&)> monitor);

} // namespace hunch
