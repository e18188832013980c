#include "neural/network/torchscript.hpp"

#include "engine/error.hpp"
#include "neural/network/training_mode.hpp"

#include <torch/csrc/jit/ir/constants.h>
#include <torch/csrc/jit/passes/inliner.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/serialization/import.h>

#include <set>

namespace hunch {

namespace {

namespace jit = torch::jit;

at::Tensor only_tensor(const c10::IValue& result) {
    if (result.isTuple() && result.toTupleRef().size() == 1) {
        return only_tensor(result.toTupleRef().elements()[0]);
    }
    if (result.isGenericDict() && result.toGenericDict().contains("logits")) {
        return only_tensor(result.toGenericDict().at("logits"));
    }
    if (!result.isTensor()) {
        fail("it returns {}, and must return one tensor", result.type()->repr_str());
    }
    return result.toTensor();
}

at::Tensor call(jit::Module module, const std::vector<at::Tensor>& arguments) {
    // The optimiser rewrites the graph after some calls, and then one seed would give two results.
    const jit::GraphOptimizerEnabledGuard as_written(false);
    try {
        return only_tensor(module.forward({arguments.begin(), arguments.end()}));
    } catch (const std::runtime_error& error) {
        // The cause follows a traceback.
        const std::string_view message = error.what();
        const auto text = message.substr(0, message.find_last_not_of('\n') + 1);
        fail("{}", text.substr(text.rfind('\n') + 1));
    }
}

/// Tracing writes down the mode that the module was in.
bool is_stuck_in_training(const jit::Node& node) {
    const auto* schema = node.maybeSchema();
    return schema != nullptr && std::ranges::any_of(std::array{"train", "training"}, [&](const char* name) {
               const auto index = schema->argumentIndexWithName(name);
               return index && jit::constant_as<bool>(node.input(*index)).value_or(false);
           });
}

bool has_batch_norm(const jit::Block& block) {
    return std::ranges::any_of(std::vector(block.nodes().begin(), block.nodes().end()), [](const jit::Node* node) {
        return node->kind() == c10::aten::batch_norm ||
               std::ranges::any_of(node->blocks(), [](const jit::Block* inner) { return has_batch_norm(*inner); });
    });
}

/// `self.count = self.count + 1` puts a new tensor in the place of the one that gets saved.
void keep_buffers_in_place(const jit::Module& module, const NamedTensors& tensors) {
    for (const auto& [path, part] : module.named_modules()) {
        for (const auto& [name, buffer] : part.named_buffers(false)) {
            const auto kept = tensors.find(path.empty() ? name : fmt::format("{}.{}", path, name));
            if (kept != tensors.end() && !kept->second.is_same(buffer)) {
                kept->second.detach().copy_(buffer.detach());
                part._ivalue()->setAttr(name, kept->second);
            }
        }
    }
}

} // namespace

Module load_torchscript(const std::filesystem::path& path) {
    auto script = jit::load(path.string(), at::kCPU);
    script.eval();
    const auto graph = script.get_method("forward").graph()->copy();
    jit::Inline(*graph);
    for (const auto* node : graph->nodes()) {
        if (is_stuck_in_training(*node)) {
            fail("it was traced in training mode, so {} would distort its predictions; use torch.jit.script, or call "
                 "eval() before tracing",
                 node->kind().toUnqualString());
        }
    }

    NamedTensors tensors;
    std::set<const void*> seen;
    for (const auto& [name, tensor] : script.named_parameters()) {
        // A weight that two layers share takes one step, not two.
        tensors[name] = seen.insert(tensor.unsafeGetTensorImpl()).second ? tensor : tensor.detach();
    }
    for (const auto& [name, tensor] : script.named_buffers()) {
        tensors[name] = tensor;
    }
    const bool needs_two = has_batch_norm(*graph->block());
    const auto forward = [script, tensors, needs_two](const std::vector<at::Tensor>& arguments,
                                                      const at::Generator* random) {
        if (random == nullptr || (needs_two && arguments.front().size(0) == 1)) { // one row has no variance
            return call(script, arguments);
        }
        const auto result = in_training_mode([&](bool on) { jit::Module(script).train(on); }, *random,
                                             [&] { return call(script, arguments); }, arguments.front().device());
        keep_buffers_in_place(script, tensors);
        return result;
    };
    return {.forward = forward,
            .tensors = tensors,
            .squashes = graph->outputs().front()->node()->kind() == c10::aten::sigmoid,
            .normalises_batches = needs_two};
}

} // namespace hunch
