// Stands in for your own data: writes the MNIST sample as colour pictures of mixed sizes, with tables of their totals.
//
//     receipts_sample examples/addition/data FOLDER

#include <fmt/os.h>
#include <png.h>
#include <zlib.h>

#include <filesystem>
#include <span>
#include <vector>

namespace {

namespace fs = std::filesystem;

constexpr std::size_t count = 5000, for_training = 4000, side = 28;

std::vector<std::uint8_t> read_after_header(const fs::path& path, long header, std::size_t size) {
    std::vector<std::uint8_t> bytes(size);
    gzFile file = gzopen(path.c_str(), "rb");
    const bool whole = gzseek(file, header, SEEK_SET) == header && gzfread(bytes.data(), size, 1, file) == 1;
    gzclose(file);
    if (!whole) {
        throw std::runtime_error("can't read " + path.string());
    }
    return bytes;
}

/// In blue ink on white paper.
void write_picture(const fs::path& path, std::span<const std::uint8_t> ink, std::size_t width, std::size_t height) {
    std::vector<std::uint8_t> pixels;
    for (std::size_t at = 0; at < width * height; ++at) {
        const std::uint8_t paper = 255 - ink[(at / width * side / height * side) + (at % width * side / width)];
        pixels.insert(pixels.end(), {paper, paper, std::max<std::uint8_t>(paper, 128)});
    }
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = width;
    image.height = height;
    image.format = PNG_FORMAT_RGB;
    image.flags = PNG_IMAGE_FLAG_FAST;
    if (png_image_write_to_file(&image, path.c_str(), 0, pixels.data(), 0, nullptr) == 0) {
        throw std::runtime_error("can't write " + path.string());
    }
}

void write_totals(const fs::path& path, std::span<const std::uint8_t> digits, std::size_t first, std::size_t end) {
    auto table = fmt::output_file(path.string());
    table.print("Left;Right;Total\r\n");
    for (std::size_t at = first; at < end; at += 2) {
        table.print("{:04}.png;{:04}.png;{}\r\n", at, at + 1, digits[at] + digits[at + 1]);
    }
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 3) {
        fmt::print(stderr, "usage: receipts_sample MNIST_FOLDER FOLDER\n");
        return 2;
    }
    const fs::path from = argv[1], to = argv[2];
    const auto ink = read_after_header(from / "images-idx3-ubyte.gz", 16, count * side * side);
    const auto digits = read_after_header(from / "labels-idx1-ubyte.gz", 8, count);
    create_directories(to / "pictures");
    for (std::size_t at = 0; at < count; ++at) {
        write_picture(to / fmt::format("pictures/{:04}.png", at), std::span(ink).subspan(at * side * side),
                      side + (at % 13), side + (at % 11));
    }
    write_totals(to / "receipts.csv", digits, 0, for_training);
    write_totals(to / "held_out.csv", digits, for_training, count);
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
}
