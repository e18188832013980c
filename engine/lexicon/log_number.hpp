#pragma once

#include "engine/circuit/semiring.hpp"

#include <compare>

namespace hunch {

/// A probability kept as its logarithm. Code written for `double` runs on this type where plain numbers underflow.
struct LogNumber {
    LogNumber() = default;
    explicit LogNumber(double plain) : log(std::log(plain)) {}

    friend LogNumber operator*(LogNumber a, LogNumber b) {
        a.log += b.log;
        return a;
    }
    friend LogNumber operator/(LogNumber a, LogNumber b) {
        a.log -= b.log;
        return a;
    }
    friend LogNumber operator+(LogNumber a, LogNumber b) {
        a.log = LogSumProduct::plus(a.log, b.log);
        return a;
    }
    auto operator<=>(const LogNumber&) const = default;

    double log = log_of_zero;
};

inline double log_of(double number) { return std::log(number); }
inline double log_of(LogNumber number) { return number.log; }
inline double plain(double number) { return number; }
inline double plain(LogNumber number) { return std::exp(number.log); }

/// A result above this has lost nothing to underflow on the way.
constexpr double least_safe_log = -500;

} // namespace hunch
