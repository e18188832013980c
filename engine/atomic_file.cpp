#include "engine/atomic_file.hpp"

#include "engine/chunks.hpp"
#include "engine/error.hpp"

#include <boost/scope/unique_fd.hpp>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace hunch {

namespace fs = std::filesystem;

// The canonical path, so that saving through a link replaces the file and not the link.
AtomicFile::AtomicFile(const fs::path& path)
    : target_(fs::weakly_canonical(path)), temporary_(target_.string() + ".hunch-part") {
    const auto old = fs::status(target_);
    if (fs::exists(old) && !fs::is_regular_file(old)) {
        fail("can't write {}: it is not a regular file", target_.string());
    }
    file_ = fdopen(create_temporary(), "wb");
    check(file_ != nullptr);
    if (std::error_code unsupported; fs::exists(old)) {
        fs::permissions(temporary_, old.permissions(), unsupported);
    }
}

AtomicFile::~AtomicFile() {
    if (std::error_code ignored; !committed_) {
        fs::remove(temporary_, ignored);
    }
    static_cast<void>(std::fclose(file_));
}

int AtomicFile::create_temporary() const {
    for (;;) {
        boost::scope::unique_fd file(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        const bool is_ours = file.allocated();
        if (!is_ours) {
            check(errno == EEXIST);
            file.reset(open(temporary_.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
            check(file.allocated() || errno == ENOENT);
        }
        // A file system without locks gives another error, and is written to without one.
        while (file.allocated() && flock(file.get(), LOCK_EX) != 0 && errno == EINTR) {
        }
        struct stat held{}, named{};
        if (fstat(file.get(), &held) != 0 || stat(temporary_.c_str(), &named) != 0 || held.st_ino != named.st_ino) {
            continue; // its writer has finished meanwhile
        }
        if (is_ours) {
            const int descriptor = file.get();
            file.release();
            return descriptor;
        }
        check(unlink(temporary_.c_str()) == 0);
    }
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
    committed_ = true;
}

} // namespace hunch
