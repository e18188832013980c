#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hunch {

/// The processes that train one model together. All must make the same calls in the same order, and a call throws
/// Error if another process has failed. This class itself is a team of one.
class Team {
public:
    Team() = default;
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    virtual ~Team() = default;

    static Team& alone() {
        static Team one;
        return one;
    }

    [[nodiscard]] virtual std::size_t rank() const { return 0; }
    [[nodiscard]] virtual std::size_t size() const { return 1; }
    /// Replaces each number by its sum over the processes.
    virtual void sum(std::span<float> /*numbers*/) {}
    virtual void sum(std::span<double> /*numbers*/) {}
    /// The bytes of all processes, in the order of their ranks.
    virtual std::string join(std::string_view bytes) { return std::string(bytes); }

    bool any(bool holds) {
        double count = holds ? 1 : 0;
        sum(std::span(&count, 1));
        return count > 0;
    }
    bool agrees(std::string_view bytes) {
        std::string expected;
        for (std::size_t copy = 0; copy < size(); ++copy) {
            expected += bytes;
        }
        return join(bytes) == expected;
    }
    std::vector<double> join_numbers(std::span<const double> numbers) {
        const auto bytes = join({reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()});
        std::vector<double> all(bytes.size() / sizeof(double));
        bytes.copy(reinterpret_cast<char*>(all.data()), bytes.size());
        return all;
    }
    /// This process's part. The parts follow each other in the order of the ranks.
    template <class T>
    [[nodiscard]] std::span<T> share_of(std::span<T> items) const {
        const std::size_t first = items.size() * rank() / size();
        return items.subspan(first, (items.size() * (rank() + 1) / size()) - first);
    }
};

} // namespace hunch
