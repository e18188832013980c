#include "neural/network/module_file.hpp"

#include "engine/error.hpp"
#include "neural/network/exported.hpp"
#include "neural/network/torchscript.hpp"

#include <boost/scope/defer.hpp>
#include <caffe2/serialize/inline_container.h>
#include <fmt/ranges.h>
#include <torch/csrc/inductor/aoti_package/model_package_loader.h>
#include <zlib.h>

#include <fstream>
#include <mutex>

namespace hunch {

namespace {

using caffe2::serialize::PyTorchStreamReader;

/// Compiled code trusts the shapes of its inputs, and reads past their end, unless its first run finds this variable.
/// It has no other switch. The variable must not stay, as the host and its child processes would see it.
void run_first(const std::function<void()>& run) {
    // NOLINTBEGIN(concurrency-mt-unsafe)
    constexpr const char* name = "AOTI_RUNTIME_CHECK_INPUTS";
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    const char* const found = std::getenv(name);
    const auto before = found == nullptr ? std::nullopt : std::optional<std::string>(found);
    BOOST_SCOPE_DEFER[&] { before ? setenv(name, before->c_str(), 1) : unsetenv(name); };
    setenv(name, "1", 1);
    // NOLINTEND(concurrency-mt-unsafe)
    run();
}

ModuleFile load_compiled(const std::filesystem::path& path, PyTorchStreamReader& archive) {
    uLong checksum = 0;
    bool squashes_somewhere = false;
    for (const auto& name : archive.getAllRecords()) {
        const auto [bytes, size] = archive.getRecord(name);
        checksum = crc32_z(checksum, static_cast<const Bytef*>(bytes.get()), size);
        if (name.ends_with(".cpp")) { // kernels are named after their operators
            const std::string_view code(static_cast<const char*>(bytes.get()), size);
            squashes_somewhere = squashes_somewhere || code.find("_sigmoid") != std::string_view::npos ||
                                 code.find("__softmax") != std::string_view::npos;
        }
    }
    const auto loader = std::make_shared<torch::inductor::AOTIModelPackageLoader>(path.string());
    const auto forward = [loader, first = std::make_shared<std::once_flag>()](std::vector<at::Tensor> arguments,
                                                                              const at::Generator*) {
        const std::int64_t rows = arguments.front().size(0);
        for (auto& argument : arguments) {
            if (argument.requires_grad()) {
                fail("an AOTInductor package passes no gradients, so its backbone must be frozen");
            }
            // torch.export takes a dynamic size to be at least two.
            argument = (rows == 1 ? argument.repeat_interleave(2, 0) : argument).contiguous();
        }
        std::vector<at::Tensor> outputs;
        try {
            std::call_once(*first, run_first, [&] { outputs = loader->run(arguments); });
            if (outputs.empty()) {
                outputs = loader->run(arguments);
            }
        } catch (const std::runtime_error& error) {
            fail("it refuses a batch of the shape {}: {}", arguments.front().sizes().vec(), error.what());
        }
        if (outputs.size() != 1) {
            fail("it returns {} tensors, and must return one", outputs.size());
        }
        return rows == 1 ? outputs.front().slice(0, 0, 1) : outputs.front();
    };
    return {.module = {.forward = forward, .tensors = {}, .hides_squashing = squashes_somewhere},
            .architecture = fmt::format("compiled({:08x})", checksum)};
}

ModuleFile load_archive(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file || is_directory(path)) {
        fail("{}", std::generic_category().message(file ? EISDIR : errno));
    }
    if (std::string start(2, '\0'); !file.read(start.data(), 2) || start != "PK") {
        fail("not a file of torch.jit.save or torch.export.save; a safetensors file goes in the option weights(File)");
    }
    PyTorchStreamReader archive(path.string());
    if (archive.hasRecord("constants.pkl")) {
        return {.module = load_torchscript(path)};
    }
    if (std::ranges::any_of(archive.getAllRecords(),
                            [](const auto& name) { return name.starts_with("data/aotinductor/"); })) {
        return load_compiled(path, archive);
    }
    if (archive.hasRecord("models/model.json")) {
        return {.module = load_exported(archive)};
    }
    fail("{}", archive.hasRecord("data.pkl")
                   ? "this is from torch.save, which needs Python to load; use torch.jit.script(model).save(file)"
                   : "no model in a known format; export it again with PyTorch 2.9 or later");
}

} // namespace

ModuleFile load_module(const std::filesystem::path& path) {
    try {
        auto loaded = load_archive(path);
        loaded.module.file = path.string();
        return loaded;
    } catch (const c10::Error& error) {
        fail("{}: can't be loaded: {}", path.string(), error.what_without_backtrace());
    } catch (const std::exception& error) {
        fail("{}: {}", path.string(), error.what());
    }
}

} // namespace hunch
