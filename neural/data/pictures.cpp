#include "neural/data/pictures.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"
#include "neural/data/parallel.hpp"
#include "neural/data/picture_file.hpp"

#include <ATen/ops/stack.h>
#include <boost/algorithm/string/predicate.hpp>

#include <numeric>
#include <ranges>

namespace hunch {

namespace {

namespace fs = std::filesystem;

constexpr std::int64_t bytes_per_tensor = 256;

bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions) {
    return std::ranges::any_of(
        extensions, [&](auto extension) { return boost::iends_with(name, extension, std::locale::classic()); });
}

std::string_view stem_of(std::string_view name) {
    return has_extension(name, {".png", ".jpg", ".jpeg", ".jpe", ".jfif"}) ? name.substr(0, name.rfind('.')) : name;
}

/// `above` has the folders on the way here, as a link may lead back to one of them.
void list(const fs::path& folder, const std::string& prefix, std::vector<fs::path> above, Listing& listing) {
    const auto real = canonical(folder);
    if (std::ranges::count(above, real) != 0) {
        return;
    }
    above.push_back(real);
    for (const auto& entry : fs::directory_iterator(folder)) {
        check_interrupt();
        const auto name = entry.path().filename().string();
        if (name.starts_with('.') || name == "__MACOSX") {
            continue;
        }
        if (entry.is_directory()) {
            list(entry.path(), prefix + name + '/', above, listing);
        } else if (stem_of(name) != name) {
            listing.pictures.push_back(prefix + name);
        } else if (has_extension(name, {".avif", ".bmp", ".gif", ".heic", ".pgm", ".ppm", ".tif", ".tiff", ".webp"})) {
            listing.other_formats.push_back(prefix + name);
        }
    }
}

bool ends_before(std::string_view left, std::string_view right) {
    return std::ranges::lexicographical_compare(left | std::views::reverse, right | std::views::reverse);
}

} // namespace

Listing list_pictures(const fs::path& folder) {
    Listing listing;
    try {
        list(folder, "", {}, listing);
    } catch (const fs::filesystem_error& error) {
        fail("{}: {}", error.path1().string(), error.code().message());
    }
    if (listing.pictures.empty()) {
        fail("{}: there are no PNG or JPEG files in this folder or under it", folder.string());
    }
    std::ranges::sort(listing.pictures);
    std::ranges::sort(listing.other_formats);
    return listing;
}

Pictures::Pictures(fs::path folder, std::vector<std::string> files, Format format, std::int64_t memory)
    : folder_(std::move(folder)), files_(std::move(files)), by_ending_(files_.size()), format_(std::move(format)),
      kept_(files_.size()), memory_left_(memory) {
    format_.channels_last = false;
    std::iota(by_ending_.begin(), by_ending_.end(), 0);
    InterruptTimer timer;
    std::ranges::stable_sort(by_ending_, ends_before, [&](std::int64_t row) {
        timer.tick();
        return stem_of(files_[row]);
    });
    shape_ = decode(0).sizes().vec();
}

at::Tensor Pictures::decode(std::int64_t index) const {
    const auto path = folder_ / files_[index];
    const auto picture = read_picture(path);
    try {
        // A copy, as a crop would keep the whole picture in memory.
        return format_.apply(picture.unsqueeze(0)).squeeze(0).clone();
    } catch (const Error& error) {
        fail("{}: {}", path.string(), error.what());
    }
}

at::Tensor Pictures::read(std::span<const std::int64_t> indices) const {
    std::vector<at::Tensor> rows;
    std::vector<std::size_t> missing;
    {
        const std::scoped_lock lock(mutex_);
        for (const auto index : indices) {
            if (!rows.emplace_back(kept_[index]).defined()) {
                missing.push_back(rows.size() - 1);
            }
        }
    }
    for_each_in_parallel(std::ssize(missing), 64, [&](std::int64_t at) {
        const auto index = indices[missing[at]];
        const auto& row = rows[missing[at]] = decode(index);
        if (row.sizes() != shape_) {
            fail("{} is {} high and {} wide, but {} is {} by {}; give the option resize(Height, Width) or crop(Height, "
                 "Width)",
                 (folder_ / files_[index]).string(), row.size(1), row.size(2), files_[0], shape_[1], shape_[2]);
        }
        const std::scoped_lock lock(mutex_);
        if (const auto cost = row.numel() + bytes_per_tensor; cost <= memory_left_ && !kept_[index].defined()) {
            memory_left_ -= cost;
            kept_[index] = row;
        }
    });
    return at::stack(rows);
}

std::vector<std::int64_t> Pictures::find(std::string name) const {
    std::ranges::replace(name, '\\', '/');
    name = fs::path(name).lexically_normal().string();
    // A table may also start its paths above the folder.
    const auto whole = folder_.string() + '/';
    for (auto slash = name.rfind('/'); slash != std::string::npos && slash > 0; slash = name.rfind('/', slash - 1)) {
        if (const auto start = name.substr(0, slash + 1);
            !folder_.empty() && (whole == start || whole.ends_with('/' + start))) {
            if (auto rows = find_ending(name.substr(slash + 1)); !rows.empty() && find_ending(name).empty()) {
                return rows;
            }
        }
    }
    return find_ending(name);
}

std::vector<std::int64_t> Pictures::find_ending(std::string_view name) const {
    const auto stem = stem_of(name);
    const auto rows_ending_in = [&](std::string_view ending, std::size_t length) {
        const auto rows = std::ranges::equal_range(by_ending_, ending, ends_before, [&](std::int64_t row) {
            const auto path = stem_of(files_[row]);
            return path.substr(path.size() - std::min(path.size(), length));
        });
        std::vector<std::int64_t> found;
        std::ranges::copy_if(rows, std::back_inserter(found),
                             [&](std::int64_t row) { return files_[row].ends_with(name.substr(stem.size())); });
        return found;
    };
    auto rows = rows_ending_in(stem, std::string_view::npos);
    return rows.empty() ? rows_ending_in(fmt::format("/{}", stem), stem.size() + 1) : rows;
}

} // namespace hunch
