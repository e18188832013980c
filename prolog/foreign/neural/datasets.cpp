#include "engine/error.hpp"
#include "neural/data/csv.hpp"
#include "neural/data/dataset.hpp"
#include "neural/data/idx.hpp"
#include "neural/data/npy.hpp"
#include "neural/data/pictures.hpp"
#include "neural/data/scans.hpp"
#include "neural/data/text_line.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"
#include "prolog/foreign/table.hpp"

#include <ATen/ops/tensor.h>
#include <fmt/ranges.h>

#include <numeric>

namespace hunch::foreign {

namespace {

using Path = std::filesystem::path;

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

struct Options {
    Preparation preparation;
    std::int64_t line_height = 0;
    std::int64_t memory = 0;
};

/// From `Name-Numbers` pairs that Prolog has checked. Of two with one name, the later wins.
Options options_of(Term list) {
    std::map<std::string, std::vector<double>> given;
    list.for_each([&](Term pair) { given[pair.argument(1).name()] = pair.argument(2).as<std::vector<double>>(); });
    const auto number = [&](const char* name, double usual = 0) {
        return given[name].empty() ? usual : given[name][0];
    };
    const auto sizes = [&](const char* name) {
        return std::vector<std::int64_t>(given[name].begin(), given[name].end());
    };
    return {.preparation = {.format = {.channels_last = number("channels_last") != 0,
                                       .channels = std::lround(number("channels")),
                                       .background = number("background", 255),
                                       .resize = sizes("resize"),
                                       .crop = sizes("crop")},
                            .add_channel = number("add_channel") != 0,
                            .augmentation = {.shift = number("shift"),
                                             .rotate = number("rotate"),
                                             .scale = number("scale"),
                                             .slant = number("slant"),
                                             .warp = number("warp"),
                                             .flip_horizontal = number("flip_horizontal") != 0,
                                             .flip_vertical = number("flip_vertical") != 0},
                            .mean = given["mean"],
                            .deviation = given["deviation"]},
            .line_height = std::lround(number("text_line")),
            .memory = std::lround(number("memory", 1024) * (1U << 20U))};
}

std::shared_ptr<const Store> store_of(Program& program, Atom name) {
    const std::shared_lock lock(program.mutex);
    const auto found = program.datasets.find(PL_new_functor(name.handle, 1));
    if (found == program.datasets.end()) {
        fail("data set {} is not declared", name.text());
    }
    return dynamic_cast<const Dataset&>(*found->second).store();
}

at::Tensor read_tensor(Term source) {
    const Term first = source.argument(1);
    if (source.name() == "idx") {
        return read_idx(first.as<Path>());
    }
    if (source.name() == "scans") {
        return read_scans(first.as<std::vector<Path>>(), source.argument(2).as<std::int64_t>(),
                          source.argument(3).as<std::int64_t>());
    }
    if (source.name() == "csv") {
        const Table table = read_table(first);
        return source.argument(2).as<bool>() && table.columns() == 1 ? column_of_numbers(table)
                                                                     : table_of_features(table);
    }
    const Rows& rows = first.object<Rows>();
    auto shape = rows.shape;
    shape.insert(shape.begin(), rows.count);
    return at::tensor(rows.values).view(shape);
}

std::shared_ptr<const Store> open_source(Program& program, Term source, const Options& options,
                                         std::vector<std::string>& left_out) {
    const Term first = source.argument(1);
    const Format& format = options.preparation.format;
    if (source.name() == "host") {
        return store_of(program, first.as<Atom>());
    }
    if (source.name() == "npy") {
        return open_npy(first.as<Path>(), options.memory);
    }
    if (source.name() == "files") {
        const auto paths = first.as<std::vector<Path>>();
        return std::make_shared<Pictures>("", std::vector<std::string>(paths.begin(), paths.end()), format,
                                          options.memory);
    }
    if (source.name() == "images") {
        auto listing = list_pictures(first.as<Path>());
        left_out = std::move(listing.other_formats);
        return std::make_shared<Pictures>(first.as<Path>(), std::move(listing.pictures), format, options.memory);
    }
    return std::make_shared<TensorStore>(read_tensor(source));
}

/// Each row is redrawn once, after it has been given its format.
std::shared_ptr<const Store> as_text_lines(const Store& store, const Format& format, std::int64_t height) {
    std::vector<std::int64_t> all(store.size());
    std::iota(all.begin(), all.end(), 0);
    const auto* memory = dynamic_cast<const TensorStore*>(&store);
    const auto stored = memory != nullptr ? memory->rows() : store.read(all);
    const auto rows = store.is_fitted() ? stored : format.apply(stored);
    return std::make_shared<TensorStore>(normalise_text_lines(rows.dim() == 4 ? rows.squeeze(1) : rows, height));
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
    define("declare_dataset", [](Program& program, Atom name, Term source, Term option_list, Term left_out) {
        Options options = options_of(option_list);
        std::vector<std::string> files;
        auto store = open_source(program, source, options, files);
        // A host may give features in place of pictures.
        if (const auto* given = dynamic_cast<const TensorStore*>(store.get());
            source.name() == "host" && given != nullptr && given->rows().dim() < 3) {
            options.preparation.format = {};
            options.preparation.augmentation = {};
        }
        if (options.line_height > 0) {
            store = as_text_lines(*store, std::exchange(options.preparation.format, {}), options.line_height);
        }
        program.add_dataset(name, std::make_shared<Dataset>(name.text(), store, options.preparation));
        return left_out.unify(files);
    });
    // These two fail for a data set that is not made of picture files.
    define("dataset_file", [](Program& program, Atom name, std::int64_t row, Term file) {
        const auto pictures = std::dynamic_pointer_cast<const Pictures>(store_of(program, name));
        return pictures && row >= 0 && row < pictures->size() && file.unify(pictures->file(row));
    });
    define("dataset_rows_named", [](Program& program, Atom name, const std::string& file, Term rows) {
        const auto pictures = std::dynamic_pointer_cast<const Pictures>(store_of(program, name));
        return pictures && rows.unify(pictures->find(file));
    });
}

const Predicates predicates("hunch_neural", define_all);

} // namespace

} // namespace hunch::foreign
