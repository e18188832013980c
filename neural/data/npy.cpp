// The format: a signature, a version, the size of the header, the header as a Python dictionary, and then the numbers.

#include "neural/data/npy.hpp"

#include "engine/chunks.hpp"
#include "engine/error.hpp"

#include <ATen/ops/empty.h>
#include <boost/regex.hpp>
#include <fmt/ranges.h>

#include <fstream>
#include <map>
#include <mutex>
#include <numeric>

namespace hunch {

namespace {

constexpr std::size_t most_dimensions = 8;
constexpr std::uint32_t largest_header = 1U << 16U;
constexpr double largest_in_memory = 64.0 * (1U << 30U);

class NpyFile final : public Store {
public:
    explicit NpyFile(const std::filesystem::path& path) : path_(path), file_(path, std::ios::binary) {
        if (!file_ || is_directory(path)) {
            fail("{}: {}", path.string(), std::generic_category().message(file_ ? EISDIR : errno));
        }
        changed_ = last_write_time(path);
        parse(read_header());
        start_ = file_.tellg();
        const auto present = static_cast<double>(file_size(path)) - static_cast<double>(start_);
        if (bytes_ == 0) {
            fail("{}: empty: its shape is {}", path.string(), fmt::join(shape_, " x "));
        }
        if (present != bytes_) {
            fail("{}: {}: its header promises {} values ({:.0f} bytes), and {:.0f} follow", path.string(),
                 present < bytes_ ? "truncated" : "more than one array", fmt::join(shape_, " x "), bytes_, present);
        }
    }

    [[nodiscard]] std::int64_t size() const override { return shape_.front(); }
    [[nodiscard]] bool must_be_in_memory(std::int64_t memory) const {
        return is_fortran_ || bytes_ <= static_cast<double>(memory);
    }

    [[nodiscard]] at::Tensor read(std::span<const std::int64_t> indices) const override {
        std::error_code absent; // a file that was deleted or renamed is still open
        if (const auto now = last_write_time(path_, absent); !absent && now != changed_) {
            fail("{}: the file has changed since its data set was declared", path_.string());
        }
        auto shape = shape_;
        shape.front() = std::ssize(indices);
        const auto rows = at::empty(shape, type_);
        const auto row_bytes = static_cast<std::int64_t>(bytes_) / size();
        for (auto* into = static_cast<char*>(rows.data_ptr()); const auto index : indices) {
            read_bytes(index * row_bytes, {into, static_cast<std::size_t>(row_bytes)});
            into += row_bytes;
        }
        return widened(rows);
    }

    [[nodiscard]] at::Tensor read_all() const {
        if (bytes_ > largest_in_memory) {
            fail("{}: too large: an array in Fortran order may have 64 GiB", path_.string());
        }
        const auto all = at::empty(is_fortran_ ? std::vector(shape_.rbegin(), shape_.rend()) : shape_, type_);
        const std::span bytes(static_cast<char*>(all.data_ptr()), all.nbytes());
        for_each_chunk(bytes, [&](std::span<char> part) { read_bytes(part.data() - bytes.data(), part); });
        std::vector<std::int64_t> reversed(shape_.size());
        std::iota(reversed.rbegin(), reversed.rend(), 0);
        return widened(is_fortran_ ? all.permute(reversed) : all);
    }

private:
    std::string read_header() {
        std::string start(8, '\0');
        file_.read(start.data(), std::ssize(start));
        if (!start.starts_with("\x93NUMPY")) {
            fail("{}: not a NumPy .npy file{}", path_.string(),
                 start.starts_with("PK") ? ", but an archive such as .npz; save one array with numpy.save" : "");
        }
        if (start[6] < 1 || start[6] > 3) {
            fail("{}: it has version {:d} of NumPy's format, and hunch reads 1 to 3", path_.string(), start[6]);
        }
        std::uint32_t size = 0;
        file_.read(reinterpret_cast<char*>(&size), start[6] == 1 ? 2 : 4);
        std::string header(std::min(size, largest_header), ' ');
        if (!file_.read(header.data(), std::ssize(header)) || size > largest_header) {
            fail("{}: truncated or damaged: its header does not fit", path_.string());
        }
        return header;
    }

    void parse(const std::string& header) {
        static const std::map<std::string, at::ScalarType> types{
            {"b1", at::kBool},   {"u1", at::kByte}, {"u2", at::kUInt16}, {"u4", at::kUInt32},
            {"u8", at::kUInt64}, {"i1", at::kChar}, {"i2", at::kShort},  {"i4", at::kInt},
            {"i8", at::kLong},   {"f2", at::kHalf}, {"f4", at::kFloat},  {"f8", at::kDouble}};
        boost::smatch type, order, shape;
        if (!regex_search(header, type, boost::regex(R"('descr':\s*'([<>|=])(\w+)')")) || !types.contains(type[2])) {
            fail("{}: the array holds objects, text, records or complex numbers; save it with astype('float32')",
                 path_.string());
        }
        if (!regex_search(header, order, boost::regex(R"('fortran_order':\s*(True|False))")) ||
            !regex_search(header, shape, boost::regex(R"('shape':\s*\(\s*((?:\d{1,18}L?\b\s*+,?\s*+){0,64})\))"))) {
            fail("{}: damaged: its header gives no order or no shape", path_.string());
        }
        type_ = types.at(type[2]);
        is_big_endian_ = type[1] == ">";
        is_fortran_ = order[1] == "True";
        bytes_ = static_cast<double>(c10::elementSize(type_));
        const boost::regex digits(R"(\d+)");
        for (boost::sregex_iterator size(shape[1].first, shape[1].second, digits), end; size != end; ++size) {
            bytes_ *= static_cast<double>(shape_.emplace_back(std::stoll(size->str())));
        }
        if (shape_.empty() || shape_.size() > most_dimensions) {
            fail("{}: the array has {} dimensions, and a data set has 1 to {}", path_.string(), shape_.size(),
                 most_dimensions);
        }
    }

    void read_bytes(std::int64_t offset, std::span<char> into) const {
        const std::scoped_lock lock(mutex_);
        file_.clear(); // a failure may have been a passing one
        if (!file_.seekg(start_ + offset).read(into.data(), std::ssize(into))) {
            fail("{}: can't read the file", path_.string());
        }
        if (type_ == at::kBool) { // NumPy takes any other byte as true, and C++ must never see one
            std::ranges::replace_if(into, [](char byte) { return byte != 0; }, 1);
        }
        const auto width = c10::elementSize(type_);
        for (std::size_t at = 0; is_big_endian_ && at < into.size(); at += width) {
            std::ranges::reverse(into.subspan(at, width));
        }
    }

    /// LibTorch has few operations on wide unsigned types.
    [[nodiscard]] at::Tensor widened(const at::Tensor& rows) const {
        if (!c10::isBarebonesUnsignedType(type_)) {
            return rows;
        }
        auto wide = rows.to(at::kLong);
        if (type_ == at::kUInt64 && wide.lt(0).any().item<bool>()) {
            fail("{}: it has a number of 2^63 or more; save it with astype('float64')", path_.string());
        }
        return wide;
    }

    std::filesystem::path path_;
    std::filesystem::file_time_type changed_;
    mutable std::ifstream file_;
    mutable std::mutex mutex_;
    std::vector<std::int64_t> shape_;
    at::ScalarType type_ = at::kFloat;
    bool is_big_endian_ = false, is_fortran_ = false;
    std::int64_t start_ = 0;
    double bytes_ = 0;
};

} // namespace

std::shared_ptr<const Store> open_npy(const std::filesystem::path& path, std::int64_t memory) {
    auto file = std::make_shared<NpyFile>(path);
    if (file->must_be_in_memory(memory)) {
        return std::make_shared<TensorStore>(file->read_all());
    }
    return file;
}

} // namespace hunch
