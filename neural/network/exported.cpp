// The package holds the graph and the shapes of its tensors as JSON, and their numbers as plain bytes. PyTorch's
// torch/_export/serde/schema.py describes the JSON.

#include "neural/network/exported.hpp"

#include "engine/error.hpp"
#include "neural/network/exported_graph.hpp"
#include "neural/storage/json.hpp"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <caffe2/serialize/inline_container.h>
#include <fmt/ranges.h>

#include <ranges>

namespace hunch {

namespace {

using caffe2::serialize::PyTorchStreamReader;
using nlohmann::json;

constexpr int known_schema = 8;
constexpr std::int64_t any_size = -1;

json read_json(PyTorchStreamReader& archive, const std::string& name) {
    const auto [bytes, size] = archive.getRecord(name);
    return parse_json(std::string_view(static_cast<const char*>(bytes.get()), size));
}

json read_program(PyTorchStreamReader& archive) {
    auto program = read_json(archive, "models/model.json");
    if (const int version = program.at("schema_version").at("major"); version != known_schema) {
        fail("it has version {} of the format of torch.export, and hunch reads version {}", version, known_schema);
    }
    return program;
}

RowShape sizes_of(const json& list) {
    RowShape sizes;
    for (const auto& size : list) {
        sizes.push_back(size.value("as_int", any_size));
    }
    return sizes;
}

NamedTensors read_tensors(PyTorchStreamReader& archive, const std::string& kind) {
    NamedTensors tensors;
    const auto index = read_json(archive, fmt::format("data/{0}/model_{0}_config.json", kind));
    for (const auto& [name, entry] : index.at("config").items()) {
        if (entry.at("use_pickle").get<bool>()) {
            fail("{} is a Python object, not a plain tensor", name);
        }
        const auto& meta = entry.at("tensor_meta");
        const auto [bytes, size] =
            archive.getRecord(fmt::format("data/{}/{}", kind, entry.at("path_name").get<std::string>()));
        const auto storage = at::empty({static_cast<std::int64_t>(size)}, at::kByte);
        std::copy_n(static_cast<const std::uint8_t*>(bytes.get()), size, storage.mutable_data_ptr<std::uint8_t>());
        tensors[name] = storage.view(exported_type(meta.at("dtype")))
                            .as_strided(sizes_of(meta.at("sizes")), sizes_of(meta.at("strides")),
                                        meta.at("storage_offset").at("as_int").get<std::int64_t>());
    }
    return tensors;
}

class Package {
public:
    explicit Package(PyTorchStreamReader& archive) : Package(archive, read_program(archive)) {}

    [[nodiscard]] at::Tensor forward(const std::vector<at::Tensor>& arguments) const {
        check(arguments);
        std::vector<at::Tensor> parts;
        const std::int64_t count = arguments.front().size(0);
        for (std::int64_t first = 0; first < count; first += std::min(most_rows_, count)) {
            // A batch that is too small is filled up with its last row.
            const std::int64_t size = std::min(most_rows_, count - first);
            const auto rows = at::arange(first, first + std::max(size, fewest_rows_))
                                  .clamp_max_(count - 1)
                                  .to(arguments.front().device());
            auto inputs = fixed_;
            for (std::size_t at = 0; at < arguments.size(); ++at) {
                inputs[arguments_[at].name] = arguments[at].index_select(0, rows).to(arguments_[at].type);
            }
            const auto output = graph_.run(inputs);
            if (output.dim() == 0 || output.size(0) != rows.size(0)) {
                fail("it must give one row for each of its {} inputs, and gives the shape {}", rows.size(0),
                     output.sizes().vec());
            }
            parts.push_back(output.narrow(0, 0, size));
        }
        return at::cat(parts);
    }

    [[nodiscard]] const NamedTensors& weights() const { return weights_; }
    [[nodiscard]] std::vector<at::Tensor> constants() const {
        const auto all = std::views::values(fixed_);
        return {all.begin(), all.end()};
    }
    [[nodiscard]] const ExportedGraph& graph() const { return graph_; }

private:
    struct Argument {
        std::string name;
        RowShape row;
        at::ScalarType type;
    };

    Package(PyTorchStreamReader& archive, const json& program)
        : graph_(program.at("graph_module").at("graph")), weights_(read_tensors(archive, "weights")) {
        auto tensors = read_tensors(archive, "constants");
        tensors.insert(weights_.begin(), weights_.end());
        const auto& module = program.at("graph_module");
        for (const auto& spec : module.at("signature").at("input_specs")) {
            const std::string& kind = spec.begin().key();
            const json& input = spec.front();
            if (kind == "parameter" || kind == "buffer" || kind == "tensor_constant") {
                fixed_[input.at("arg").at("name")] = tensors.at(input.at(kind + "_name"));
            } else if (kind == "user_input" && input.at("arg").contains("as_tensor")) {
                const std::string name = input.at("arg").at("as_tensor").at("name");
                add_argument(name, module.at("graph").at("tensor_values").at(name), program.at("range_constraints"));
            } else if (kind != "constant_input") {
                fail("it has an input that is no tensor: {}", input.dump());
            }
        }
        if (most_rows_ < fewest_rows_ || most_rows_ < 1) {
            fail("it takes no batch of any size");
        }
    }

    void add_argument(const std::string& name, const json& meta, const json& ranges) {
        const auto shape = sizes_of(meta.at("sizes"));
        if (shape.empty()) {
            fail("its input {} has no batch dimension", name);
        }
        arguments_.push_back(
            {.name = name, .row = {shape.begin() + 1, shape.end()}, .type = exported_type(meta.at("dtype"))});
        if (shape.front() != any_size) {
            fewest_rows_ = most_rows_ = shape.front();
            return;
        }
        const std::string size = meta.at("sizes").front().at("as_expr").at("expr_str");
        for (const auto& [symbol, range] : ranges.items()) {
            if (size.starts_with(fmt::format("Symbol('{}'", symbol))) {
                const json &least = range.at("min_val"), &most = range.at("max_val");
                fewest_rows_ = least.is_null() ? fewest_rows_ : std::max(fewest_rows_, least.get<std::int64_t>());
                most_rows_ = most.is_null() ? most_rows_ : std::min(most_rows_, most.get<std::int64_t>());
            }
        }
    }

    /// The graph has the sizes of its example built in, and with others might give wrong numbers without an error.
    void check(const std::vector<at::Tensor>& arguments) const {
        if (arguments.size() != arguments_.size()) {
            fail("it was exported with {} input(s), and is given {}", arguments_.size(), arguments.size());
        }
        for (std::size_t at = 0; at < arguments.size(); ++at) {
            const auto row = arguments[at].sizes().slice(1);
            const auto fits = [](std::int64_t wanted, std::int64_t size) {
                return wanted == any_size || wanted == size;
            };
            if (!std::ranges::equal(arguments_[at].row, row, fits)) {
                fail("it was exported for rows of the shape {}, and is given {}", arguments_[at].row, row.vec());
            }
            if (arguments[at].is_floating_point() && !c10::isFloatingType(arguments_[at].type)) {
                fail("it was exported for integers, and is given floats");
            }
        }
    }

    ExportedGraph graph_;
    NamedTensors weights_, fixed_; // by the names of the state_dict, and of the graph
    std::vector<Argument> arguments_;
    std::int64_t fewest_rows_ = 1, most_rows_ = std::numeric_limits<std::int64_t>::max();
};

} // namespace

Module load_exported(PyTorchStreamReader& archive) {
    const auto package = std::make_shared<const Package>(archive);
    return {.forward = [package](const auto& arguments, const at::Generator*) { return package->forward(arguments); },
            .tensors = package->weights(),
            .squashes = package->graph().ends_in_sigmoid(),
            .constants = package->constants()};
}

} // namespace hunch
