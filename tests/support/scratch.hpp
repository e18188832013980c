#pragma once

// LibTorch defines a CHECK of its own, so include this after its headers.
#undef CHECK
#undef CHECK_EQ
#undef CHECK_NE
#undef CHECK_LT
#undef CHECK_LE
#undef CHECK_GT
#undef CHECK_GE
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

/// A folder that lasts for one test.
class Scratch {
public:
    Scratch() { std::filesystem::create_directory(folder_); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / name; }

    // NOLINTNEXTLINE(readability-make-member-function-const)
    std::filesystem::path write(const std::string& name, const std::string& content) {
        std::ofstream(path(name), std::ios::binary) << content;
        return path(name);
    }

    [[nodiscard]] std::string read(const std::string& name) const {
        return (std::ostringstream() << std::ifstream(path(name), std::ios::binary).rdbuf()).str();
    }

private:
    std::filesystem::path folder_ =
        std::filesystem::temp_directory_path() / ("hunch-" + std::to_string(std::random_device()()));
};

#define CHECK_ERROR(expression, text)                                                                                  \
    CHECK_THROWS_WITH_AS(static_cast<void>(expression), doctest::Contains(text), hunch::Error)
