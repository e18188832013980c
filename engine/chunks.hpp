#pragma once

#include "engine/interrupt.hpp"

#include <algorithm>
#include <span>

namespace hunch {

/// Hands `visit` the bytes in pieces that take a moment to read or write, and checks for an interrupt between them.
template <class Byte, class Visit>
void for_each_chunk(std::span<Byte> bytes, const Visit& visit) {
    constexpr std::size_t chunk = 1U << 24U;
    for (std::size_t at = 0; at < bytes.size(); at += chunk) {
        if (at > 0) {
            check_interrupt();
        }
        visit(bytes.subspan(at, std::min(chunk, bytes.size() - at)));
    }
}

} // namespace hunch
