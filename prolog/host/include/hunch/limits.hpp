#pragma once

#include <hunch/error.hpp>

#include <chrono>
#include <optional>
#include <stop_token>

namespace hunch {

/// What may end a call early. The time counts for each call, and for each step of a lazy range.
struct Limits {
    std::stop_token stop = {};
    std::optional<std::chrono::duration<double>> time = {};
};

/// A call was ended by its Limits. The runtime works as before.
class Stopped : public Error {
public:
    using Error::Error;
};

class Cancelled : public Stopped {
public:
    Cancelled() : Stopped("the call was cancelled") {}
};

class TimeLimitExceeded : public Stopped {
public:
    TimeLimitExceeded() : Stopped("the call passed its time limit") {}
};

} // namespace hunch
