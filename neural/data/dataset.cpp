#include "neural/data/dataset.hpp"

#include "engine/error.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace hunch {

namespace {

at::Tensor tensor_of(const Array& row) { return at::tensor(row.values, at::kFloat).view(row.shape); }

at::Tensor batch_of(const Source& source, std::span<const std::int64_t> rows, const at::Generator* random) {
    if (const auto* dataset = dynamic_cast<const Dataset*>(&source)) {
        return dataset->batch(rows, random);
    }
    std::vector<at::Tensor> tensors;
    for (const auto index : rows) {
        tensors.push_back(tensor_of(source.row(index)));
    }
    return at::stack(tensors);
}

std::shared_ptr<const Store> store_of(const std::string& name, const at::Tensor& rows) {
    if (!rows.defined() || rows.dim() == 0) {
        fail("the tensor for {} has no rows", name);
    }
    return std::make_shared<TensorStore>(rows);
}

/// One number for all of a row, or one for each index of its first axis.
at::Tensor along_first_axis(const std::vector<double>& numbers, const at::Tensor& batch) {
    std::vector<std::int64_t> shape(batch.dim() - 1, 1);
    if (numbers.size() > 1) {
        if (shape.empty() || batch.size(1) != std::ssize(numbers)) {
            fail("normalise has {} numbers, and a row has the shape [{}]", numbers.size(),
                 fmt::join(batch.sizes().slice(1), ","));
        }
        shape.front() = -1;
    }
    return at::tensor(numbers, at::kFloat).view(shape);
}

} // namespace

at::Tensor TensorStore::read(std::span<const std::int64_t> indices) const {
    return rows_.index_select(0, at::tensor(at::IntArrayRef(indices.data(), indices.size())));
}

Dataset::Dataset(const std::string& name, const at::Tensor& rows) : Dataset(name, store_of(name, rows), {}) {}

Dataset::Dataset(std::string name, std::shared_ptr<const Store> store, Preparation preparation)
    : Source(std::move(name)), store_(std::move(store)), preparation_(std::move(preparation)) {
    // Options that don't suit the rows are found at once.
    if (size() > 0 && (preparation_.format.any() || !preparation_.mean.empty() || is_augmented())) {
        const std::array<std::int64_t, 1> first{};
        if (batch(first, nullptr).dim() < 3 && is_augmented()) {
            fail("data set {} can't be augmented: its rows are not pictures", this->name());
        }
    }
}

at::Tensor Dataset::stored(std::span<const std::int64_t> indices) const {
    const auto rows = store_->read(indices);
    try {
        return store_->is_fitted() ? rows : preparation_.format.apply(rows);
    } catch (const Error& error) {
        fail("data set {}: {}", name(), error.what());
    }
}

Array Dataset::row(std::int64_t index) const {
    // Labels are read one by one, and a tensor operation costs microseconds.
    if (const auto* memory = dynamic_cast<const TensorStore*>(store_.get());
        memory != nullptr && memory->rows().scalar_type() == at::kByte && !preparation_.format.any()) {
        const auto count = memory->rows().numel() / size();
        const auto* first = memory->rows().const_data_ptr<std::uint8_t>() + (index * count);
        return {.shape = memory->rows().sizes().slice(1).vec(), .values = {first, first + count}, .integral = true};
    }
    const auto row = stored({&index, 1});
    const auto numbers = row.to(at::kDouble).contiguous();
    const auto* first = numbers.const_data_ptr<double>();
    return {.shape = row.sizes().slice(1).vec(),
            .values = {first, first + row.numel()},
            .integral = !row.is_floating_point()};
}

std::shared_ptr<const Source> Dataset::prepared(const Source& source, std::int64_t index) const {
    const auto* dataset = dynamic_cast<const Dataset*>(&source);
    const auto rows = dataset != nullptr ? dataset->stored({&index, 1}) : tensor_of(source.row(index)).unsqueeze(0);
    return std::make_shared<Dataset>(fmt::format("{} of {}", name(), source.name()),
                                     std::make_shared<TensorStore>(rows), preparation_);
}

at::Tensor Dataset::batch(std::span<const std::int64_t> indices, const at::Generator* random) const {
    auto batch = stored(indices);
    const bool is_normalised = !preparation_.mean.empty();
    if (batch.scalar_type() == at::kByte) {
        batch = batch.to(at::kFloat).div_(255);
    } else if (batch.is_floating_point() || batch.scalar_type() == at::kBool || is_normalised || is_augmented()) {
        batch = batch.to(at::kFloat);
    }
    if (preparation_.add_channel && batch.dim() == 3) {
        batch = batch.unsqueeze(1);
    }
    if (random != nullptr) {
        batch = preparation_.augmentation.apply(batch, *random);
    }
    try {
        return is_normalised ? (batch - along_first_axis(preparation_.mean, batch)) /
                                   along_first_axis(preparation_.deviation, batch)
                             : batch;
    } catch (const Error& error) {
        fail("data set {}: {}", name(), error.what());
    }
}

std::vector<at::Tensor> gather(std::span<const Input> inputs, std::size_t arity, const at::Generator* random) {
    std::vector<at::Tensor> arguments;
    std::vector<std::int64_t> rows;
    for (std::size_t argument = 0; argument < arity; ++argument) {
        std::vector<at::Tensor> runs;
        for (std::size_t at = argument; at < inputs.size();) {
            const Input& first = inputs[at];
            for (rows.clear(); at < inputs.size() && inputs[at].source == first.source; at += arity) {
                rows.push_back(inputs[at].row);
            }
            runs.push_back(batch_of(*first.source, rows, random));
            const auto shape = runs.back().sizes().slice(1);
            if (const auto expected = runs.front().sizes().slice(1); shape != expected) {
                fail("{} has the shape [{}] and {} has [{}], but one network reads both", inputs[argument].name(),
                     fmt::join(expected, ","), first.name(), fmt::join(shape, ","));
            }
        }
        arguments.push_back(runs.size() == 1 ? runs.front() : at::cat(runs));
    }
    return arguments;
}

} // namespace hunch
