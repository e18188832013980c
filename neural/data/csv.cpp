#include "neural/data/csv.hpp"

#include "neural/data/parallel.hpp"

#include <ATen/ops/empty.h>

namespace hunch {

namespace {

template <class Number>
at::Tensor numbers_of(const Table& table) {
    const auto rows = static_cast<std::int64_t>(table.rows()), columns = static_cast<std::int64_t>(table.columns());
    auto tensor = at::empty({rows, columns}, c10::CppTypeToScalarType<Number>::value);
    auto* numbers = tensor.template mutable_data_ptr<Number>();
    for_each_in_parallel(rows, 4096, [&](std::int64_t row) {
        const auto cells = table.row(row);
        for (std::int64_t column = 0; column < columns; ++column) {
            const double value = table.number(cells[column], row, column);
            if (std::abs(value) > std::numeric_limits<Number>::max()) {
                table.refuse(row, column, "the number is too large for a 32-bit float");
            }
            numbers[(row * columns) + column] = static_cast<Number>(value);
        }
    });
    return tensor;
}

} // namespace

at::Tensor table_of_features(const Table& table) { return numbers_of<float>(table); }

at::Tensor column_of_numbers(const Table& table) {
    const auto numbers = numbers_of<double>(table).select(1, 0);
    const auto whole = numbers.to(at::kLong);
    return whole.to(at::kDouble).equal(numbers) ? whole : numbers;
}

} // namespace hunch
