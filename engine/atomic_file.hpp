#pragma once

#include <cstdio>
#include <filesystem>

namespace hunch {

/// Writes beside a file and then takes its place, so that a crash or a full disk leaves the old file whole.
/// The file beside it has one name and is locked: writers take turns, and the next one removes what a crash left.
class AtomicFile {
public:
    explicit AtomicFile(const std::filesystem::path& path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(const void* data, std::size_t size);
    void commit();

private:
    void check(bool succeeded) const;
    [[nodiscard]] int create_temporary() const;

    std::filesystem::path target_, temporary_;
    std::FILE* file_ = nullptr;
    bool committed_ = false;
};

} // namespace hunch
