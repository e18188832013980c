#include "engine/error.hpp"
#include "neural/data/dataset.hpp"
#include "neural/data/idx.hpp"
#include "neural/data/png.hpp"
#include "neural/data/text_line.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

#include <ATen/ops/tensor.h>
#include <fmt/ranges.h>

namespace hunch::foreign {

namespace {

/// The rows of a data set, as a goal yields them.
struct Rows {
    std::vector<std::int64_t> shape;
    std::vector<float> values;
    std::int64_t count = 0;

    void add(const Array& row) {
        if (count > 0 && row.shape != shape) {
            fail("row {} has the shape [{}], and the rows before it have [{}]", count, fmt::join(row.shape, ","),
                 fmt::join(shape, ","));
        }
        shape = row.shape;
        values.insert(values.end(), row.values.begin(), row.values.end());
        ++count;
    }
};

at::Tensor read_source(Term source) {
    const Term first = source.argument(1);
    if (source.name() == "idx") {
        return read_idx(first.as<std::filesystem::path>());
    }
    if (source.name() == "scans") {
        return read_scans(first.as<std::vector<std::filesystem::path>>(), source.argument(2).as<std::int64_t>(),
                          source.argument(3).as<std::int64_t>());
    }
    const Rows& rows = first.object<Rows>();
    auto shape = rows.shape;
    shape.insert(shape.begin(), rows.count);
    return at::tensor(rows.values).view(shape);
}

void define_all(const Definitions& define) {
    define("rows_new", [](Term rows) { return rows.unify(std::make_shared<Rows>()); });
    define("rows_count", [](Rows& rows, Term count) { return count.unify(rows.count); });
    define("rows_add", [](Program& program, Rows& rows, Term row) {
        const std::shared_lock lock(program.mutex);
        const Input input = program.input(row);
        require(input.source || PL_instantiation_error(row.handle()) != 0);
        rows.add(input.source->row(input.row));
    });
    // A line height of 0 leaves the pictures as they are.
    define("declare_dataset", [](Program& program, Atom name, Term source, std::int64_t line_height,
                                 const std::vector<double>& limits) {
        const Augmentation augmentation{.shift = limits.at(0),
                                        .rotate = limits.at(1),
                                        .scale = limits.at(2),
                                        .slant = limits.at(3),
                                        .warp = limits.at(4)};
        const auto rows = read_source(source);
        program.add_dataset(name, std::make_shared<Dataset>(
                                      name.text(), line_height > 0 ? normalise_text_lines(rows, line_height) : rows,
                                      augmentation, Dataset::Grey::add_channel));
    });
}

const Predicates predicates("hunch_neural", define_all);

} // namespace

} // namespace hunch::foreign
