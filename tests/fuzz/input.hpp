#pragma once

#include "engine/error.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <string_view>

/// Each harness defines this. Whatever it throws is a finding.
void fuzz(std::string_view bytes);

// NOLINTNEXTLINE(misc-definitions-in-headers, readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    fuzz({reinterpret_cast<const char*>(bytes), size});
    return 0;
}

/// A file in memory, which lasts until the next call.
inline std::filesystem::path file_with(std::string_view bytes) {
    static const int file = memfd_create("input", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
        std::abort();
    }
    return fmt::format("/proc/self/fd/{}", file);
}

/// A reader may refuse a file, but only with an Error that names it.
template <class Read>
void read_or_refuse(std::string_view bytes, const Read& read) {
    const auto file = file_with(bytes);
    try {
        read(file);
    } catch (const hunch::Error& error) {
        if (!std::string_view(error.what()).starts_with(file.string())) {
            throw;
        }
    }
}
