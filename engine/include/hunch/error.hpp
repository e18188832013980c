#pragma once

#include <stdexcept>

namespace hunch {

/// Every fault that hunch reports to C++. The message names the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace hunch
