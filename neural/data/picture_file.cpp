#include "neural/data/picture_file.hpp"

#include "engine/error.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>
#include <boost/scope/defer.hpp>
#include <png.h>

#include <csetjmp>
#include <cstdio>

// In this order, and after <cstdio>.
#include <jpeglib.h>

#include <jerror.h>

namespace hunch {

namespace {

using namespace std::string_view_literals;

constexpr std::int64_t most_pixels = 250'000'000;

struct Decoded {
    at::Tensor pixels; // [height, width, channels]
    std::string exif;

    void allocate(std::int64_t height, std::int64_t width, std::int64_t channels) {
        if (height * width > most_pixels) {
            fail("{} x {} is past the limit of {} pixels", width, height, most_pixels);
        }
        pixels = at::empty({height, width, channels}, at::kByte);
    }
    [[nodiscard]] std::uint8_t* row(std::int64_t index) const {
        return pixels.mutable_data_ptr<std::uint8_t>() + (index * pixels.stride(0));
    }
};

/// Both libraries report an error through a function that must not return, and C frames can't be unwound.
struct Escape {
    std::jmp_buf target{};
    std::string message;

    /// `steps` may hold nothing with a destructor while it is inside a library.
    template <class Steps>
    void run(const Steps& steps) {
        if (setjmp(target) != 0) { // NOLINT(modernize-avoid-setjmp-longjmp)
            fail("{}", message);
        }
        steps();
    }
    [[noreturn]] void leave(const char* problem) {
        message = problem;
        std::longjmp(target, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
    }
};

// libpng's simple interface would change the gamma of 16-bit pictures, which PyTorch's readers leave alone.
Decoded decode_png(std::FILE* file) {
    Escape escape;
    auto* png = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, &escape,
        [](png_structp reader, const char* problem) {
            static_cast<Escape*>(png_get_error_ptr(reader))
                ->leave(problem == "Read Error"sv ? "the file is truncated" : problem);
        },
        [](png_structp, const char*) {});
    auto* info = png_create_info_struct(png);
    BOOST_SCOPE_DEFER[&] { png_destroy_read_struct(&png, &info, nullptr); };
    Decoded decoded;
    escape.run([&] {
        png_init_io(png, file);
        png_read_info(png, info);
        png_set_expand(png);
        png_set_scale_16(png);
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        const std::int64_t height = png_get_image_height(png, info);
        decoded.allocate(height, png_get_image_width(png, info), png_get_channels(png, info));
        for (std::int64_t row = 0; row < passes * height; ++row) {
            png_read_row(png, decoded.row(row % height), nullptr);
        }
        png_read_end(png, info);
        png_uint_32 size = 0;
        if (png_bytep exif = nullptr; png_get_eXIf_1(png, info, &size, &exif) != 0) {
            decoded.exif.assign(exif, exif + size);
        }
    });
    return decoded;
}

[[noreturn]] void leave_jpeg(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> text{};
    jpeg->err->format_message(jpeg, text.data());
    static_cast<Escape*>(jpeg->client_data)
        ->leave(jpeg->err->msg_code == JWRN_JPEG_EOF ? "the file is truncated" : text.data());
}

/// libjpeg only warns of missing or damaged data, and paints the rest grey. Cameras do cause its other warnings.
void on_jpeg_message(j_common_ptr jpeg, int /*level*/) {
    constexpr std::array damage{JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC};
    if (std::ranges::count(damage, jpeg->err->msg_code) != 0) {
        leave_jpeg(jpeg);
    }
}

Decoded decode_jpeg(std::FILE* file) {
    Escape escape;
    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = &escape;
    errors.error_exit = leave_jpeg;
    errors.emit_message = on_jpeg_message;
    BOOST_SCOPE_DEFER[&] { jpeg_destroy_decompress(&jpeg); };
    Decoded decoded;
    escape.run([&] {
        jpeg_create_decompress(&jpeg);
        jpeg_stdio_src(&jpeg, file);
        jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xffff);
        jpeg_read_header(&jpeg, TRUE);
        for (const auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
            const std::string_view content(reinterpret_cast<const char*>(marker->data), marker->data_length);
            if (constexpr auto signature = "Exif\0\0"sv; content.starts_with(signature)) {
                decoded.exif = content.substr(signature.size());
            }
        }
        decoded.allocate(jpeg.image_height, jpeg.image_width, jpeg.num_components);
        jpeg_start_decompress(&jpeg);
        while (jpeg.output_scanline < jpeg.output_height) {
            auto* row = decoded.row(jpeg.output_scanline);
            jpeg_read_scanlines(&jpeg, &row, 1);
        }
    });
    if (jpeg.out_color_space == JCS_CMYK) { // stored inverted, so that 255 is no ink
        const auto inks = decoded.pixels.to(at::kFloat);
        decoded.pixels = (inks.narrow(2, 0, 3) * inks.narrow(2, 3, 1)).div_(255).round_().to(at::kByte);
    }
    return decoded;
}

/// The orientation tag of the first directory of a TIFF structure, or 1, which is upright.
std::size_t orientation_in(std::string_view exif) {
    const bool big_endian = exif.starts_with("MM");
    const auto number = [&](std::size_t at, std::size_t bytes) {
        std::size_t value = 0;
        for (std::size_t index = 0; index < bytes && at + bytes <= exif.size(); ++index) {
            value = (value << 8U) | static_cast<std::uint8_t>(exif[at + (big_endian ? index : bytes - 1 - index)]);
        }
        return value;
    };
    constexpr std::size_t orientation_tag = 0x112, entry_size = 12;
    const std::size_t directory = number(4, 4);
    for (std::size_t entry = 0; entry < number(directory, 2); ++entry) {
        if (const std::size_t at = directory + 2 + (entry * entry_size); number(at, 2) == orientation_tag) {
            return number(at + 8, 2);
        }
    }
    return 1;
}

at::Tensor upright(const at::Tensor& picture, std::size_t orientation) {
    switch (orientation) {
    case 2: return picture.flip(2);
    case 3: return picture.flip({1, 2});
    case 4: return picture.flip(1);
    case 5:
    case 6:
    case 7:
    case 8: return upright(picture.transpose(1, 2), orientation - 4);
    default: return picture;
    }
}

} // namespace

at::Tensor read_picture(const std::filesystem::path& file) {
    std::FILE* stream = std::fopen(file.c_str(), "rbe");
    if (stream == nullptr) {
        fail("{}: {}", file.string(), std::generic_category().message(errno));
    }
    BOOST_SCOPE_DEFER[&] { static_cast<void>(std::fclose(stream)); };
    const int first = std::ungetc(std::fgetc(stream), stream);
    if (first != 0x89 && first != 0xff) {
        fail("{}: {}", file.string(), first == EOF ? "the file is empty" : "not a PNG or JPEG picture");
    }
    try {
        const Decoded decoded = first == 0x89 ? decode_png(stream) : decode_jpeg(stream);
        return upright(decoded.pixels.permute({2, 0, 1}), orientation_in(decoded.exif));
    } catch (const Error& error) {
        fail("{}: can't be read as a {} picture: {}", file.string(), first == 0x89 ? "PNG" : "JPEG", error.what());
    }
}

} // namespace hunch
