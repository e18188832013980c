#include "neural/network/exported_graph.hpp"

#include "engine/error.hpp"

#include <ATen/ScalarOps.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <nlohmann/json.hpp>

#include <ranges>
#include <set>

namespace hunch {

namespace {

using c10::IValue;
using nlohmann::json;
using Values = std::unordered_map<std::string, IValue>;
using Stack = std::vector<IValue>;

/// Among the values, the device of the inputs. It stands in for the one that the graph was exported on.
constexpr const char* device_key = "the device";

/// The names of the values in an argument, or in a list of them.
void collect_names(const json& argument, std::vector<std::string>& names) {
    for (const auto& [key, part] : argument.items()) {
        if (part.is_structured()) {
            collect_names(part, names);
        } else if (key == "name" || key == "as_name") {
            names.push_back(part);
        }
    }
}

/// JSON has no infinity, so the format spells it.
double real_of(const json& number) {
    return number.is_string() ? std::stod(number.get<std::string>()) : number.get<double>();
}

template <class Element, class Convert>
IValue list_of(const json& elements, const Convert& convert) {
    c10::List<Element> list;
    for (const json& element : elements) {
        list.push_back(convert(element));
    }
    return list;
}

IValue value_of(const json& argument, const Values& values) {
    using Read = IValue (*)(const json&, const Values&);
    const Read nested = [](const json& inner, const Values& known) { return value_of(inner, known); };
    static const std::unordered_map<std::string, Read> readers{
        {"as_none", [](const json&, const Values&) { return IValue(); }},
        {"as_name", [](const json& name, const Values& known) { return known.at(name); }},
        {"as_tensor", [](const json& tensor, const Values& known) { return known.at(tensor.at("name")); }},
        {"as_sym_int", nested},
        {"as_sym_bool", nested},
        {"as_sym_float", nested},
        {"as_optional_tensor", nested},
        {"as_int", [](const json& number, const Values&) { return IValue(number.get<std::int64_t>()); }},
        {"as_ints", [](const json& list, const Values&) { return IValue(list.get<std::vector<std::int64_t>>()); }},
        {"as_float", [](const json& number, const Values&) { return IValue(real_of(number)); }},
        {"as_floats", [](const json& list, const Values&) { return list_of<double>(list, real_of); }},
        {"as_bool", [](const json& truth, const Values&) { return IValue(truth.get<bool>()); }},
        {"as_bools", [](const json& list, const Values&) { return IValue(list.get<std::vector<bool>>()); }},
        {"as_string", [](const json& text, const Values&) { return IValue(text.get<std::string>()); }},
        {"as_scalar_type", [](const json& code, const Values&) { return IValue(exported_type(code)); }},
        {"as_device", [](const json&, const Values& known) { return known.at(device_key); }},
        {"as_layout", [](const json&, const Values&) { return IValue(at::kStrided); }},
        {"as_memory_format",
         [](const json& code, const Values&) {
             using enum at::MemoryFormat;
             return IValue(
                 std::array{Contiguous, ChannelsLast, ChannelsLast3d, Preserve}.at(code.get<std::size_t>() - 1));
         }},
        {"as_sym_ints",
         [](const json& list, const Values& known) {
             return list_of<std::int64_t>(list, [&](const json& size) { return value_of(size, known).toInt(); });
         }},
        {"as_tensors",
         [](const json& list, const Values& known) {
             return list_of<at::Tensor>(list,
                                        [&](const json& tensor) { return known.at(tensor.at("name")).toTensor(); });
         }},
        {"as_optional_tensors", [](const json& list, const Values& known) {
             return list_of<std::optional<at::Tensor>>(
                 list, [&](const json& tensor) { return value_of(tensor, known).toOptional<at::Tensor>(); });
         }}};
    const auto reader = readers.find(argument.begin().key());
    if (reader == readers.end()) {
        fail("it has an argument of the unknown kind {}", argument.begin().key());
    }
    return reader->second(argument.front(), values);
}

/// Python lets a number stand for a tensor, an integer for a float, and an empty list for any list.
IValue suited(IValue value, c10::TypePtr type) {
    if (const auto optional = type->cast<c10::OptionalType>()) {
        type = optional->getElementType();
    }
    if (type->kind() == c10::TypeKind::TensorType && value.isScalar()) {
        return at::native::wrapped_scalar_tensor(value.toScalar());
    }
    if (type->kind() == c10::TypeKind::FloatType && value.isInt()) {
        return static_cast<double>(value.toInt());
    }
    if (value.isTensorList() && *type == *c10::ListType::ofOptionalTensors()) {
        const auto tensors = value.toTensorVector();
        const std::vector<std::optional<at::Tensor>> optionals(tensors.begin(), tensors.end());
        return c10::List<std::optional<at::Tensor>>(optionals);
    }
    return value;
}

using Arithmetic = IValue (*)(std::int64_t, std::int64_t);

/// What a graph computes from the size of its batch.
Arithmetic arithmetic_named(const std::string& target) {
    static const std::unordered_map<std::string, Arithmetic> all{
        {"_operator.add", [](auto a, auto b) { return IValue(a + b); }},
        {"_operator.sub", [](auto a, auto b) { return IValue(a - b); }},
        {"_operator.mul", [](auto a, auto b) { return IValue(a * b); }},
        {"_operator.floordiv",
         [](auto a, auto b) { return IValue(std::int64_t{std::lround(std::floor(static_cast<double>(a) / b))}); }},
        {"_operator.mod", [](auto a, auto b) { return b == 0 ? IValue() : IValue(((a % b) + b) % b); }},
        {"_operator.eq", [](auto a, auto b) { return IValue(a == b); }},
        {"_operator.ne", [](auto a, auto b) { return IValue(a != b); }},
        {"_operator.le", [](auto a, auto b) { return IValue(a <= b); }},
        {"_operator.lt", [](auto a, auto b) { return IValue(a < b); }},
        {"_operator.ge", [](auto a, auto b) { return IValue(a >= b); }},
        {"_operator.gt", [](auto a, auto b) { return IValue(a > b); }},
        {"torch.sym_max", [](auto a, auto b) { return IValue(std::max(a, b)); }},
        {"torch.sym_min", [](auto a, auto b) { return IValue(std::min(a, b)); }}};
    const auto found = all.find(target);
    return found == all.end() ? nullptr : found->second;
}

/// From `torch.ops.NAMESPACE.NAME.OVERLOAD`.
std::optional<c10::OperatorHandle> operator_named(std::string_view target) {
    constexpr std::string_view prefix = "torch.ops.";
    const auto name = target.find('.', prefix.size()), overload = target.rfind('.');
    if (!target.starts_with(prefix) || name >= overload) {
        return std::nullopt;
    }
    const auto variant = target.substr(overload + 1);
    return c10::Dispatcher::singleton().findSchema(
        {fmt::format("{}::{}", target.substr(prefix.size(), name - prefix.size()),
                     target.substr(name + 1, overload - name - 1)),
         std::string(variant == "default" ? "" : variant)});
}

} // namespace

at::ScalarType exported_type(int code) {
    constexpr int last_plain = 13;
    if (code < 1 || code > last_plain) {
        fail("it has tensors of the unknown type {}", code);
    }
    return code == last_plain ? at::kBFloat16 : static_cast<at::ScalarType>(code - 1);
}

struct ExportedGraph::Node {
    std::string target;
    std::optional<c10::OperatorHandle> aten;
    Arithmetic arithmetic = nullptr;
    json inputs, outputs;
    std::vector<std::string> last_uses; // values that no later node reads

    [[nodiscard]] Stack run(const Values& values) const {
        if (!aten) {
            return {arithmetic(value_of(inputs.at(0).at("arg"), values).toInt(),
                               value_of(inputs.at(1).at("arg"), values).toInt())};
        }
        Stack stack;
        for (const auto& parameter : aten->schema().arguments()) {
            const auto given =
                std::ranges::find_if(inputs, [&](const json& input) { return input.at("name") == parameter.name(); });
            stack.push_back(given == inputs.end() ? parameter.default_value().value_or(IValue())
                                                  : suited(value_of(given->at("arg"), values), parameter.type()));
        }
        aten->callBoxed(stack);
        return stack;
    }

    void store(const Stack& results, Values& values) const {
        for (std::size_t at = 0; at < std::min(outputs.size(), results.size()); ++at) {
            std::vector<std::string> names;
            collect_names(outputs[at], names);
            for (std::size_t index = 0; index < names.size(); ++index) {
                values[names[index]] = results[at].isList() ? results[at].toListRef().at(index) : results[at];
            }
        }
    }
};

ExportedGraph::ExportedGraph(const json& graph) {
    if (const json& outputs = graph.at("outputs"); outputs.size() != 1 || !outputs.front().contains("as_tensor")) {
        fail("it returns {} values, and must return one tensor", outputs.size());
    }
    output_ = graph.at("outputs").front().at("as_tensor").at("name");
    add_nodes(graph);
    std::set<std::string> needed{output_};
    for (Node& node : nodes_ | std::views::reverse) {
        for (const json& input : node.inputs) {
            collect_names(input.at("arg"), node.last_uses);
        }
        std::erase_if(node.last_uses, [&](const std::string& name) { return !needed.insert(name).second; });
    }
}

ExportedGraph::~ExportedGraph() = default;

void ExportedGraph::add_nodes(const json& graph) {
    for (const json& given : graph.at("nodes")) {
        const std::string target = given.at("target");
        const Node& node = nodes_.emplace_back(target, operator_named(target), arithmetic_named(target),
                                               given.at("inputs"), given.at("outputs"));
        if (!node.aten && node.arithmetic == nullptr) {
            fail("it uses {}, which is not an operator of LibTorch; call run_decompositions() before saving it, or "
                 "compile it with AOTInductor",
                 target);
        }
        for (const json& input : node.inputs) {
            if ((input.at("name") == "train" || input.at("name") == "training") &&
                input.at("arg").value("as_bool", false)) {
                fail("it was exported in training mode, so {} would distort its predictions; call eval() first",
                     target);
            }
        }
    }
}

at::Tensor ExportedGraph::run(const NamedTensors& inputs) const {
    Values values(inputs.begin(), inputs.end());
    values[device_key] = inputs.empty() ? at::Device(at::kCPU) : inputs.begin()->second.device();
    for (const Node& node : nodes_) {
        node.store(node.run(values), values);
        for (const auto& name : node.last_uses) {
            values.erase(name);
        }
    }
    return values.at(output_).toTensor();
}

bool ExportedGraph::ends_in_sigmoid() const {
    return !nodes_.empty() && nodes_.back().target == "torch.ops.aten.sigmoid.default";
}

} // namespace hunch
