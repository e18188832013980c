#include "neural/data/parallel.hpp"

#include "engine/interrupt.hpp"

#include <ATen/Parallel.h>

#include <atomic>
#include <vector>

namespace hunch {

void for_each_in_parallel(std::int64_t count, std::int64_t block, const std::function<void(std::int64_t)>& work) {
    for (std::int64_t first = 0; first < count; first += block) {
        const std::int64_t size = std::min(block, count - first);
        std::vector<std::exception_ptr> errors(static_cast<std::size_t>(size));
        std::atomic<std::int64_t> next = 0; // pictures differ in size, so each thread takes the next that is free
        at::parallel_for(0, size, 1, [&](std::int64_t, std::int64_t) {
            for (std::int64_t at = next++; at < size; at = next++) {
                try {
                    check_interrupt(); // only the calling thread can find one
                    work(first + at);
                } catch (const std::exception&) {
                    errors[at] = std::current_exception();
                    next = size;
                } catch (...) { // an interrupt goes before any error
                    next = size;
                    throw;
                }
            }
        });
        for (const auto& error : errors) {
            if (error) {
                std::rethrow_exception(error);
            }
        }
    }
}

} // namespace hunch
