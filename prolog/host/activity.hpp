#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

namespace hunch {

/// Marks a time in which any program may change. There is one count for the process, as runtimes can share modules.
class Activity {
public:
    Activity() { ++running; }
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;
    ~Activity() {
        ++ended;
        --running;
    }

    /// Nothing has changed between two moments that have the same stamp. There is none during an activity.
    static std::optional<std::uint64_t> stamp() { return running == 0 ? std::optional(ended.load()) : std::nullopt; }

private:
    static inline std::atomic<std::uint64_t> running = 0, ended = 0;
};

} // namespace hunch
