#pragma once

#include <fmt/format.h>
#include <hunch/error.hpp>

#include <utility>

namespace hunch {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(fmt::format(format, std::forward<Args>(args)...));
}

} // namespace hunch
