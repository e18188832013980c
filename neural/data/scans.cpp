#include "neural/data/scans.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"
#include "neural/data/format.hpp"
#include "neural/data/picture_file.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/zeros.h>

#include <cmath>

namespace hunch {

namespace {

constexpr double most_bytes = 16e9;

} // namespace

at::Tensor read_scans(std::span<const std::filesystem::path> files, std::int64_t height, std::int64_t width) {
    if (static_cast<double>(files.size()) * static_cast<double>(height * width) > most_bytes) {
        fail("{} pictures of {} x {} are past the limit of {:.0f} bytes", files.size(), height, width, most_bytes);
    }
    auto pictures = at::zeros({std::ssize(files), height, width}, at::kByte);
    for (std::int64_t row = 0; const auto& file : files) {
        check_interrupt();
        const auto ink = 255 - Format{.channels = 1}.apply(read_picture(file).unsqueeze(0))[0].to(at::kFloat);
        const auto old_height = static_cast<double>(ink.size(1));
        const auto old_width = static_cast<double>(ink.size(2));
        const double scale = std::min(static_cast<double>(height) / old_height, static_cast<double>(width) / old_width);
        const std::int64_t rows = std::max(1L, std::lround(old_height * scale));
        const std::int64_t columns = std::max(1L, std::lround(old_width * scale));
        pictures[row++]
            .narrow(0, (height - rows) / 2, rows)
            .narrow(1, 0, columns)
            .copy_(at::adaptive_avg_pool2d(ink, {rows, columns})[0].round_());
    }
    return pictures;
}

} // namespace hunch
