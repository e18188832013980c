#include "neural/data/png.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <boost/scope/defer.hpp>
#include <png.h>

#include <cmath>

namespace hunch {

namespace {

constexpr std::int64_t most_pixels = 100'000'000;
constexpr double most_bytes = 16e9;

at::Tensor read_grey(const std::filesystem::path& file) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    BOOST_SCOPE_DEFER[&] { png_image_free(&image); };
    const auto check = [&](int succeeded) {
        if (succeeded == 0) {
            fail("{}: can't be read as a PNG picture: {}", file.string(), static_cast<const char*>(image.message));
        }
    };
    check(png_image_begin_read_from_file(&image, file.c_str()));
    if (std::int64_t{image.height} * image.width > most_pixels) {
        fail("{}: {} x {} is past the limit of {} pixels", file.string(), image.width, image.height, most_pixels);
    }
    image.format = PNG_FORMAT_GRAY;
    auto pixels = at::empty({1, image.height, image.width}, at::kByte);
    const png_color paper{.red = 255, .green = 255, .blue = 255};
    check(png_image_finish_read(&image, &paper, pixels.data_ptr(), 0, nullptr));
    return pixels;
}

} // namespace

at::Tensor read_scans(std::span<const std::filesystem::path> files, std::int64_t height, std::int64_t width) {
    if (static_cast<double>(files.size()) * static_cast<double>(height * width) > most_bytes) {
        fail("{} pictures of {} x {} are past the limit of {:.0f} bytes", files.size(), height, width, most_bytes);
    }
    auto pictures = at::zeros({std::ssize(files), height, width}, at::kByte);
    for (std::int64_t row = 0; const auto& file : files) {
        check_interrupt();
        const auto ink = 255 - read_grey(file).to(at::kFloat);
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
