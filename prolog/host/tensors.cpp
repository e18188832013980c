#include "prolog/host/tensors.hpp"

#include "engine/error.hpp"
#include "neural/data/dataset.hpp"

#include <ATen/EmptyTensor.h>
#include <ATen/ops/stack.h>
#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstring>

namespace hunch {

namespace {

using TensorNumbers = boost::unordered_flat_map<const void*, std::size_t>;

void describe(const Term& term, TensorNumbers& numbers, Signature& signature) {
    auto text = std::back_inserter(signature.text);
    if (term.kind() == Term::Kind::tensor) {
        auto tensor = term.as<at::Tensor>();
        if (!tensor.defined()) {
            fail("an argument is an undefined tensor");
        }
        const auto [entry, is_new] = numbers.try_emplace(tensor.unsafeGetTensorImpl(), numbers.size());
        if (is_new) {
            signature.tensors.push_back(std::move(tensor));
        }
        fmt::format_to(text, "#{} ", entry->second);
    } else if (term.arguments().empty()) {
        fmt::format_to(text, "{}:{} ", static_cast<int>(term.kind()), term.text());
    } else {
        fmt::format_to(text, "({}:{}:{:?} ", static_cast<int>(term.kind()), term.arguments().size(), term.name());
        for (const Term& part : term.arguments()) {
            describe(part, numbers, signature);
        }
    }
}

/// For a few small tensors, at::stack would take a good part of a small network's time.
at::Tensor stacked(const std::vector<at::Tensor>& tensors) {
    if (!std::ranges::all_of(tensors, [](const at::Tensor& tensor) {
            return tensor.is_cpu() && !tensor.is_sparse() && tensor.is_contiguous() && !tensor.is_neg() &&
                   tensor.numel() > 0;
        })) {
        return at::stack(tensors);
    }
    at::DimVector shape(tensors.front().sizes());
    shape.insert(shape.begin(), std::ssize(tensors));
    at::Tensor rows = at::detail::empty_cpu(shape, tensors.front().scalar_type());
    for (auto* next = static_cast<char*>(rows.data_ptr()); const at::Tensor& tensor : tensors) {
        std::memcpy(next, tensor.const_data_ptr(), tensor.nbytes());
        next += tensor.nbytes();
    }
    return rows;
}

} // namespace

Signature signature_of(const std::vector<Term>& arguments) {
    Signature signature;
    TensorNumbers numbers;
    for (const Term& argument : arguments) {
        describe(argument, numbers, signature);
    }
    return signature;
}

std::vector<Input> copies_of(const std::vector<at::Tensor>& tensors) {
    std::vector<Input> rows(tensors.size());
    for (std::size_t first = 0; first < tensors.size(); ++first) {
        if (rows[first].source) {
            continue;
        }
        const at::Tensor& model = tensors[first];
        std::vector<at::Tensor> alike;
        std::vector<Input*> places;
        for (std::size_t index = first; index < tensors.size(); ++index) {
            if (const at::Tensor& tensor = tensors[index]; tensor.sizes() == model.sizes() &&
                                                           tensor.dtype() == model.dtype() &&
                                                           tensor.device() == model.device()) {
                alike.push_back(tensor);
                places.push_back(&rows[index]);
            }
        }
        const auto source = std::make_shared<Dataset>(tensor_source_name, stacked(alike));
        for (std::int64_t row = 0; Input* const place : places) {
            *place = {source, row++};
        }
    }
    return rows;
}

} // namespace hunch
