#pragma once

#include "engine/table/table.hpp"

#include <ATen/core/Tensor.h>

namespace hunch {

/// The table's numbers, as 32-bit floats `[rows, columns]`.
at::Tensor table_of_features(const Table& table);

/// The numbers of its first column, as `[rows]`: integers if all are whole, and otherwise doubles.
at::Tensor column_of_numbers(const Table& table);

} // namespace hunch
