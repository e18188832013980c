#include "engine/markov/lbfgs.hpp"

#include "engine/interrupt.hpp"

#include <cmath>
#include <deque>
#include <numeric>
#include <ranges>

namespace hunch::markov {

namespace {

using Vector = std::vector<double>;

constexpr std::size_t memory = 20;
/// It has arrived when a full step promises less than this share of the value.
constexpr double tolerance = 1e-13;

struct Update {
    Vector step, change;
    double product, share = 0;
};

double dot(const Vector& left, const Vector& right) {
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

void add(Vector& sum, double factor, const Vector& term) {
    for (std::size_t index = 0; index < sum.size(); ++index) {
        sum[index] += factor * term[index];
    }
}

/// The gradient times the estimated inverse Hessian, by the two-loop recursion.
Vector ascent(Vector direction, std::deque<Update>& history, std::span<const double> curvature) {
    for (Update& update : history | std::views::reverse) {
        update.share = dot(update.step, direction) / update.product;
        add(direction, -update.share, update.change);
    }
    double scale = 1;
    if (!history.empty()) {
        double norm = 0;
        for (std::size_t index = 0; index < direction.size(); ++index) {
            norm += history.back().change[index] * history.back().change[index] / curvature[index];
        }
        scale = history.back().product / norm;
    }
    for (std::size_t index = 0; index < direction.size(); ++index) {
        direction[index] *= scale / curvature[index];
    }
    for (const Update& update : history) {
        add(direction, update.share - (dot(update.change, direction) / update.product), update.step);
    }
    return direction;
}

} // namespace

bool minimise(const Objective& objective, std::span<const double> curvature, std::size_t iterations, Vector& point) {
    Vector gradient(point.size()), next, next_gradient(point.size());
    double value = objective(point, gradient);
    std::deque<Update> history;
    for (std::size_t done = 0; done < iterations; ++done) {
        const Vector direction = ascent(gradient, history, curvature);
        const double promise = dot(direction, gradient), negligible = tolerance * std::max(1.0, std::abs(value));
        // Bisects for the weak Wolfe conditions.
        double length = 1, shortest = 0, longest = INFINITY, next_value = value;
        for (int attempt = 0; attempt < 100; ++attempt) {
            if (length * promise <= negligible) {
                return true;
            }
            check_interrupt();
            next = point;
            add(next, -length, direction);
            next_value = objective(next, next_gradient);
            if (next_value > value - (1e-4 * length * promise)) {
                longest = length;
            } else if (dot(direction, next_gradient) > 0.9 * promise) {
                shortest = length;
            } else {
                break;
            }
            length = std::isinf(longest) ? 4 * length : (shortest + longest) / 2;
        }
        Update update{.step = next, .change = next_gradient, .product = 0};
        add(update.step, -1, point);
        add(update.change, -1, gradient);
        update.product = dot(update.step, update.change);
        if (update.product > 0) {
            history.push_back(std::move(update));
        }
        if (history.size() > memory) {
            history.pop_front();
        }
        point = next;
        gradient = next_gradient;
        value = next_value;
    }
    return false;
}

} // namespace hunch::markov
