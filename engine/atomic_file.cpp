#include "engine/atomic_file.hpp"

#include "engine/chunks.hpp"
#include "engine/error.hpp"

#include <unistd.h>

#include <random>

namespace hunch {

namespace fs = std::filesystem;

// The canonical path, so that saving through a link replaces the file and not the link.
AtomicFile::AtomicFile(const fs::path& path)
    : target_(fs::weakly_canonical(path)),
      temporary_(fmt::format("{}.{:08x}.part", target_.string(), std::random_device()())) {
    const auto old = fs::status(target_);
    if (fs::exists(old) && !fs::is_regular_file(old)) {
        fail("can't write {}: it is not a regular file", target_.string());
    }
    file_ = std::fopen(temporary_.c_str(), "wbx");
    check(file_ != nullptr);
    if (std::error_code unsupported; fs::exists(old)) {
        fs::permissions(temporary_, old.permissions(), unsupported);
    }
}

AtomicFile::~AtomicFile() {
    static_cast<void>(std::fclose(file_));
    std::error_code already_moved;
    fs::remove(temporary_, already_moved);
}

void AtomicFile::check(bool succeeded) const {
    if (!succeeded) {
        fail("can't write {}: {}", target_.string(), std::generic_category().message(errno));
    }
}

void AtomicFile::write(const void* data, std::size_t size) {
    for_each_chunk(std::span(static_cast<const char*>(data), size),
                   [&](auto part) { check(std::fwrite(part.data(), 1, part.size(), file_) == part.size()); });
}

void AtomicFile::commit() {
    check(std::fflush(file_) == 0 && fsync(fileno(file_)) == 0);
    check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
}

} // namespace hunch
