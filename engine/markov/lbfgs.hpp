#pragma once

#include <functional>
#include <span>
#include <vector>

namespace hunch::markov {

/// Returns the value at a point, and writes the gradient.
using Objective = std::function<double(std::span<const double> point, std::span<double> gradient)>;

/// Moves `point` to the minimum of a smooth convex function, and says whether it got there. `curvature` is a positive
/// guess at the diagonal of the Hessian.
bool minimise(const Objective& objective, std::span<const double> curvature, std::size_t iterations,
              std::vector<double>& point);

} // namespace hunch::markov
