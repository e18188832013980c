// The format: the size of a JSON header as 8 bytes, the header, and then the tensors with no gaps. All little-endian.

#include "neural/storage/safetensors.hpp"

#include "engine/atomic_file.hpp"
#include "engine/chunks.hpp"
#include "engine/error.hpp"
#include "neural/storage/json.hpp"

#include <ATen/ops/empty.h>

#include <bit>
#include <fstream>

namespace hunch {

namespace {

static_assert(std::endian::native == std::endian::little);

using nlohmann::json;

constexpr std::uint64_t largest_header = 100'000'000; // the format's own limit
constexpr const char* metadata_key = "__metadata__";

using TypeName = std::pair<std::string_view, at::ScalarType>;
constexpr std::array<TypeName, 10> type_names{{{"F64", at::kDouble},
                                               {"F32", at::kFloat},
                                               {"F16", at::kHalf},
                                               {"BF16", at::kBFloat16},
                                               {"I64", at::kLong},
                                               {"I32", at::kInt},
                                               {"I16", at::kShort},
                                               {"I8", at::kChar},
                                               {"U8", at::kByte},
                                               {"BOOL", at::kBool}}};

struct Entry {
    std::string name;
    at::ScalarType type;
    RowShape shape;
    std::pair<std::int64_t, std::int64_t> offsets;
};

Entry parse_entry(const std::string& name, const json& fields) {
    const auto type_name = fields.at("dtype").get<std::string>();
    const auto* type = std::ranges::find(type_names, type_name, &TypeName::first);
    if (type == type_names.end()) {
        fail("tensor {} has the unknown type {}", name, type_name);
    }
    const auto offsets = sizes_in(fields.at("data_offsets"));
    Entry entry{.name = name,
                .type = type->second,
                .shape = sizes_in(fields.at("shape")),
                .offsets = {offsets.at(0), offsets.at(1)}};
    auto bytes = static_cast<double>(c10::elementSize(entry.type));
    for (const auto extent : entry.shape) {
        bytes *= static_cast<double>(extent);
    }
    if (offsets.size() != 2 || bytes != static_cast<double>(offsets[1] - offsets[0])) {
        fail("the shape of tensor {} does not fit its offsets", name);
    }
    return entry;
}

Safetensors read_content(std::ifstream& file, std::uint64_t size) {
    std::array<char, sizeof(std::uint64_t)> prefix{};
    file.read(prefix.data(), prefix.size());
    const auto header_size = std::bit_cast<std::uint64_t>(prefix);
    if (!file || header_size > largest_header || header_size > size - prefix.size()) {
        fail("it is truncated or of another kind, as its header does not fit in its {} bytes", size);
    }
    std::string text(header_size, ' ');
    file.read(text.data(), std::ssize(text));
    const auto header = parse_json(text);

    Safetensors content;
    std::vector<Entry> entries;
    for (const auto& [name, fields] : header.get_ref<const json::object_t&>()) {
        if (name == metadata_key) {
            fields.get_to(content.metadata);
        } else {
            entries.push_back(parse_entry(name, fields));
        }
    }
    std::ranges::sort(entries, {}, &Entry::offsets);
    const auto data_size = static_cast<std::int64_t>(size - prefix.size() - header_size);
    std::int64_t position = 0;
    for (const Entry& entry : entries) {
        if (entry.offsets.first != position) {
            fail("tensor {} overlaps another or follows a gap", entry.name);
        }
        if (position = entry.offsets.second; position > data_size) {
            fail("it is truncated inside tensor {}", entry.name);
        }
        const auto& tensor = content.tensors[entry.name] = at::empty(entry.shape, entry.type);
        for_each_chunk(std::span(static_cast<char*>(tensor.data_ptr()), tensor.nbytes()),
                       [&](std::span<char> part) { file.read(part.data(), std::ssize(part)); });
        check_interrupt();
    }
    if (!file || position != data_size) {
        fail("its tensors take {} bytes, and it has {} for them", position, data_size);
    }
    return content;
}

} // namespace

Safetensors read_safetensors(const std::filesystem::path& path) {
    std::error_code problem;
    const auto size = file_size(path, problem);
    std::ifstream file(path, std::ios::binary);
    if (problem || !file) {
        fail("{}: {}", path.string(), problem ? problem.message() : std::generic_category().message(errno));
    }
    try {
        return read_content(file, size);
    } catch (const std::exception& error) {
        fail("{}: not a valid safetensors file: {}", path.string(), error.what());
    }
}

void write_safetensors(const std::filesystem::path& path, const Safetensors& content) {
    // Widest types first, so that every tensor is aligned for readers that map the file.
    std::vector<std::pair<std::string, at::Tensor>> tensors(content.tensors.begin(), content.tensors.end());
    std::ranges::stable_sort(tensors, std::greater(), [](const auto& named) { return named.second.itemsize(); });

    json header{{metadata_key, content.metadata}};
    std::uint64_t position = 0;
    for (const auto& [name, tensor] : tensors) {
        const auto* type = std::ranges::find(type_names, tensor.scalar_type(), &TypeName::second);
        if (type == type_names.end()) {
            fail("{}: tensor {} has a type that safetensors lacks", path.string(), name);
        }
        header[name] = {{"dtype", type->first},
                        {"shape", tensor.sizes().vec()},
                        {"data_offsets", {position, position + tensor.nbytes()}}};
        position += tensor.nbytes();
    }
    auto text = header.dump();
    text.append(-text.size() % sizeof(std::uint64_t), ' ');

    AtomicFile file(path);
    const std::uint64_t header_size = text.size();
    file.write(&header_size, sizeof(header_size));
    file.write(text.data(), text.size());
    for (const auto& [name, tensor] : tensors) {
        file.write(tensor.detach().cpu().contiguous().const_data_ptr(), tensor.nbytes());
    }
    file.commit();
}

} // namespace hunch
