#pragma once

#include "engine/model/input.hpp"
#include "neural/data/augmentation.hpp"
#include "neural/data/format.hpp"
#include "neural/data/store.hpp"

namespace hunch {

/// What happens to a row on its way to a network, in this order.
struct Preparation {
    Format format = {};
    bool add_channel = false; // a row of two dimensions becomes a picture with one channel
    Augmentation augmentation = {};
    std::vector<double> mean = {}, deviation = {}; // one number, or one for each channel or feature
};

/// Rows for networks. They stay in the type they came in, and are converted a batch at a time.
class Dataset final : public Source {
public:
    Dataset(const std::string& name, const at::Tensor& rows);
    Dataset(std::string name, std::shared_ptr<const Store> store, Preparation preparation);

    [[nodiscard]] std::int64_t size() const override { return store_->size(); }
    /// In its format, but neither scaled nor normalised.
    [[nodiscard]] Array row(std::int64_t index) const override;
    [[nodiscard]] std::shared_ptr<const Source> prepared(const Source& source, std::int64_t index) const override;
    /// Rows as a network reads them: bytes scaled to 0..1, and then normalised. `random` augments them.
    [[nodiscard]] at::Tensor batch(std::span<const std::int64_t> indices, const at::Generator* random) const;

    [[nodiscard]] bool is_augmented() const { return preparation_.augmentation.any(); }
    [[nodiscard]] const Preparation& preparation() const { return preparation_; }
    [[nodiscard]] const std::shared_ptr<const Store>& store() const { return store_; }

private:
    [[nodiscard]] at::Tensor stored(std::span<const std::int64_t> indices) const;

    std::shared_ptr<const Store> store_;
    Preparation preparation_;
};

/// One batch for each of a network's arguments, from `arity` inputs for each call.
std::vector<at::Tensor> gather(std::span<const Input> inputs, std::size_t arity, const at::Generator* random);

} // namespace hunch
