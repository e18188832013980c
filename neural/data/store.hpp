#pragma once

#include <ATen/core/Tensor.h>

#include <span>

namespace hunch {

/// Where the rows of a data set are kept: in memory, or in files that are read on demand. Threads may read at once.
class Store {
public:
    Store() = default;
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    virtual ~Store() = default;

    [[nodiscard]] virtual std::int64_t size() const = 0;
    /// These rows, in the type they came in.
    [[nodiscard]] virtual at::Tensor read(std::span<const std::int64_t> indices) const = 0;
    /// Whether its rows already have the size that the data set asks for.
    [[nodiscard]] virtual bool is_fitted() const { return false; }
};

class TensorStore final : public Store {
public:
    explicit TensorStore(const at::Tensor& rows) : rows_(rows.detach().contiguous()) {}

    [[nodiscard]] std::int64_t size() const override { return rows_.size(0); }
    [[nodiscard]] at::Tensor read(std::span<const std::int64_t> indices) const override;
    [[nodiscard]] const at::Tensor& rows() const { return rows_; }

private:
    at::Tensor rows_;
};

} // namespace hunch
