#pragma once

// The tensors among a query's arguments.

#include "engine/model/input.hpp"

#include <hunch/term.hpp>

namespace hunch {

inline constexpr const char* tensor_source_name = "host_tensor";

struct Signature {
    /// The same for arguments that differ only in the numbers of their tensors.
    std::string text;
    /// A tensor object that is passed twice is one input, and is here once.
    std::vector<at::Tensor> tensors;
};

Signature signature_of(const std::vector<Term>& arguments);

/// A copy of each tensor as a row. Those of one kind share a source, from which a batch is fetched in one go.
std::vector<Input> copies_of(const std::vector<at::Tensor>& tensors);

} // namespace hunch
