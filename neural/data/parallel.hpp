#pragma once

#include <cstdint>
#include <functional>

namespace hunch {

/// Calls `work` for 0 to `count` - 1 on LibTorch's threads, `block` at a time, and checks for an interrupt meanwhile.
/// Of several errors it throws the one with the lowest number, so that the message does not depend on the threads.
void for_each_in_parallel(std::int64_t count, std::int64_t block, const std::function<void(std::int64_t)>& work);

} // namespace hunch
