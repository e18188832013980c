#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace hunch {

/// One row of a source: its shape, and its numbers in row-major order.
struct Array {
    std::vector<std::int64_t> shape;
    std::vector<double> values;
    bool integral = false;
};

/// Numbered rows that classifiers read. A source never changes.
class Source {
public:
    explicit Source(std::string name) : name_(std::move(name)) {}
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source() = default;

    [[nodiscard]] virtual std::int64_t size() const = 0;
    [[nodiscard]] virtual Array row(std::int64_t index) const = 0;
    /// A source whose only row is that of another, resized and normalised as these rows are. Null if it can't do so.
    [[nodiscard]] virtual std::shared_ptr<const Source> prepared(const Source& /*source*/,
                                                                 std::int64_t /*index*/) const {
        return nullptr;
    }

    [[nodiscard]] const std::string& name() const { return name_; }
    /// Unlike an address, this is never used again, so caches can be keyed by it.
    [[nodiscard]] std::uint64_t serial() const { return serial_; }

private:
    static std::uint64_t next_serial();

    std::string name_;
    std::uint64_t serial_ = next_serial();
};

/// Numbers that a program passes to a classifier directly.
class Constant final : public Source {
public:
    explicit Constant(Array array) : Source("constant"), array_(std::move(array)) {}
    [[nodiscard]] std::int64_t size() const override { return 1; }
    [[nodiscard]] Array row(std::int64_t /*index*/) const override { return array_; }

private:
    Array array_;
};

/// A row of a source. Without a source it is a slot: `row` then counts among the inputs of the goal at hand.
struct Input {
    std::shared_ptr<const Source> source;
    std::int64_t row = 0;

    [[nodiscard]] std::string name() const;
    bool operator==(const Input&) const = default;
};

} // namespace hunch
