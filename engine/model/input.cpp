#include "engine/model/input.hpp"

#include <fmt/format.h>

#include <atomic>

namespace hunch {

std::uint64_t Source::next_serial() {
    static std::atomic<std::uint64_t> serial{0};
    return ++serial;
}

std::string Input::name() const { return fmt::format("{}({})", source->name(), row); }

} // namespace hunch
