#include "neural/data/idx.hpp"

#include "engine/chunks.hpp"
#include "engine/error.hpp"

#include <ATen/ops/empty.h>
#include <boost/endian/conversion.hpp>
#include <fmt/ranges.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace hunch {

namespace {

constexpr double largest_file = 64.0 * (1U << 30U);
constexpr double best_gzip_ratio = 1032;
constexpr unsigned most_dimensions = 8;

class Reader {
public:
    explicit Reader(const std::filesystem::path& path) : name_(path.string()), file_(gzopen(path.c_str(), "rb")) {
        if (!file_) {
            fail("{}: {}", name_, std::generic_category().message(errno));
        }
        gzbuffer(file_.get(), 1U << 17U);
    }

    /// How many bytes there were, up to the size of `into`.
    std::size_t read(std::span<std::byte> into) {
        constexpr std::size_t chunk = 1U << 24U;
        std::size_t total = 0;
        for (int count = 1; count > 0 && total < into.size(); total += static_cast<std::size_t>(count)) {
            check_interrupt();
            count = gzread(file_.get(), &into[total], static_cast<unsigned>(std::min(chunk, into.size() - total)));
            int status = Z_OK;
            const char* message = gzerror(file_.get(), &status);
            if (status != Z_OK) {
                fail("{} (the file is {})", message, status == Z_BUF_ERROR ? "truncated" : "damaged or unreadable");
            }
        }
        return total;
    }

    template <class T>
    void read_header(std::span<T> into) {
        if (read(std::as_writable_bytes(into)) != into.size_bytes()) {
            fail("{}: truncated: the file ends inside its IDX header", name_);
        }
    }

    [[nodiscard]] bool is_compressed() const { return gzdirect(file_.get()) == 0; }

private:
    struct Close {
        void operator()(gzFile file) const { gzclose(file); }
    };
    std::string name_;
    std::unique_ptr<gzFile_s, Close> file_;
};

at::ScalarType element_type(std::uint8_t code) {
    switch (code) {
    case 0x08: return at::kByte;
    case 0x09: return at::kChar;
    case 0x0B: return at::kShort;
    case 0x0C: return at::kInt;
    case 0x0D: return at::kFloat;
    case 0x0E: return at::kDouble;
    default: return at::ScalarType::Undefined;
    }
}

} // namespace

at::Tensor read_idx(const std::filesystem::path& path) {
    const auto name = path.string();
    Reader reader(path);
    std::array<std::uint8_t, 4> magic{};
    reader.read_header(std::span<std::uint8_t>(magic));
    const auto type = element_type(magic[2]);
    if (magic[0] != 0 || magic[1] != 0 || type == at::ScalarType::Undefined || magic[3] == 0) {
        fail("{}: not an IDX file: it begins with the bytes {:02x}", name, fmt::join(magic, " "));
    }
    if (magic[3] > most_dimensions) {
        fail("{}: the header claims {} dimensions, and the limit is {}", name, magic[3], most_dimensions);
    }

    std::vector<std::uint32_t> sizes(magic[3]);
    reader.read_header(std::span(sizes));
    std::vector<std::int64_t> shape;
    auto promised = static_cast<double>(c10::elementSize(type));
    for (const auto size : sizes) {
        shape.push_back(boost::endian::big_to_native(size));
        promised *= static_cast<double>(shape.back());
    }
    const auto promise = fmt::format("its header promises {} values ({:.0f} bytes)", fmt::join(shape, " x "), promised);
    if (promised == 0) {
        fail("{}: empty: {}", name, promise);
    }
    if (promised > static_cast<double>(file_size(path)) * (reader.is_compressed() ? best_gzip_ratio : 1)) {
        fail("{}: truncated: {}, but the file has only {} bytes", name, promise, file_size(path));
    }
    if (promised > largest_file) {
        fail("{}: too large: {}, and the limit is 64 GiB", name, promise);
    }

    auto tensor = at::empty(shape, type);
    const std::span bytes(static_cast<std::byte*>(tensor.data_ptr()), tensor.nbytes());
    if (const auto count = reader.read(bytes); count < bytes.size()) {
        fail("{}: truncated: {}, but only {} follow", name, promise, count);
    }
    if (std::array<std::byte, 1> extra{}; reader.read(extra) != 0) {
        fail("{}: {}, but more follow", name, promise);
    }
    if (const auto width = c10::elementSize(type); width > 1 && std::endian::native == std::endian::little) {
        for_each_chunk(bytes, [&](std::span<std::byte> part) {
            for (std::size_t at = 0; at < part.size(); at += width) {
                std::ranges::reverse(part.subspan(at, width));
            }
        });
    }
    return tensor;
}

} // namespace hunch
