// Rows as pictures that a page can hold.

#include "engine/error.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <png.h>

#include <algorithm>
#include <cmath>

namespace hunch::foreign {

namespace {

// Twice what a page shows, for sharp screens.
constexpr std::int64_t tallest = 256;
constexpr std::int64_t widest = 1024;

struct Picture {
    std::int64_t channels, height, width;
    std::vector<std::uint8_t> pixels; // with the channels of each side by side
};

/// The values that are drawn darkest and brightest.
struct Range {
    double low, high;
};

/// Bytes and shares keep their own scale, and others are stretched.
Range brightness_range(std::span<const double> values) {
    double low = 0;
    double high = 1;
    bool whole = true;
    for (const double value : values) {
        if (std::isfinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
            whole = whole && value == std::floor(value);
        }
    }
    return {.low = low, .high = whole && low == 0 && high > 16 ? std::max(high, 255.0) : high};
}

/// A large picture shrinks by a whole factor, and each pixel is then the mean of those that it stands for.
std::optional<Picture> picture_of(const Array& array) {
    const std::size_t rank = array.shape.size();
    const std::int64_t channels = rank == 3 ? array.shape.front() : 1;
    if (rank < 2 || rank > 3 || channels > 4 || array.values.empty()) {
        return std::nullopt;
    }
    const std::int64_t height = array.shape[rank - 2];
    const std::int64_t width = array.shape[rank - 1];
    const std::int64_t step = 1 + std::max((height - 1) / tallest, (width - 1) / widest);
    const Range range = brightness_range(array.values);
    const auto mean = [&](std::int64_t channel, std::int64_t top, std::int64_t left) {
        double sum = 0;
        double count = 0;
        for (std::int64_t y = top; y < std::min(top + step, height); ++y) {
            for (std::int64_t x = left; x < std::min(left + step, width); ++x, ++count) {
                const double value = array.values[static_cast<std::size_t>((((channel * height) + y) * width) + x)];
                sum += std::isfinite(value) ? value : range.low;
            }
        }
        return sum / count;
    };
    Picture picture{
        .channels = channels, .height = 1 + ((height - 1) / step), .width = 1 + ((width - 1) / step), .pixels = {}};
    for (std::int64_t top = 0; top < height; top += step) {
        for (std::int64_t left = 0; left < width; left += step) {
            for (std::int64_t channel = 0; channel < channels; ++channel) {
                const double share = (mean(channel, top, left) - range.low) / (range.high - range.low);
                picture.pixels.push_back(static_cast<std::uint8_t>(std::lround(255 * share)));
            }
        }
    }
    return picture;
}

std::string png_of(const Picture& picture) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = static_cast<png_uint_32>(picture.width);
    image.height = static_cast<png_uint_32>(picture.height);
    image.format = static_cast<png_uint_32>(picture.channels - 1); // grey, with alpha, colour, with alpha
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0, nullptr) == 0) {
        fail("can't encode a picture: {}", static_cast<const char*>(image.message));
    }
    bytes.resize(size);
    return bytes;
}

std::string data_uri(const std::string& png) {
    using namespace boost::archive::iterators;
    using Digits = base64_from_binary<transform_width<std::string::const_iterator, 6, 8>>;
    const std::string padding((3 - (png.size() % 3)) % 3, '=');
    return "data:image/png;base64," + std::string(Digits(png.begin()), Digits(png.end())) + padding;
}

void define_all(const Definitions& define) {
    // Fails if the row is no picture.
    define("row_picture", [](Program& program, Term row, Term result) {
        const std::shared_lock lock(program.mutex);
        const auto input = program.find_row(row);
        const auto picture = input ? picture_of(input->source->row(input->row)) : std::nullopt;
        return picture &&
               result.unify(compound("picture", picture->width, picture->height, data_uri(png_of(*picture))));
    });
}

const Predicates predicates("hunch_neural", define_all);

} // namespace

} // namespace hunch::foreign
