#pragma once

#include "neural/data/format.hpp"
#include "neural/data/store.hpp"

#include <filesystem>
#include <mutex>

namespace hunch {

/// The files under a folder, as sorted paths from there. Hidden files and folders are left out.
struct Listing {
    std::vector<std::string> pictures;      // PNG and JPEG
    std::vector<std::string> other_formats; // pictures that can't be read
};
Listing list_pictures(const std::filesystem::path& folder);

/// Picture files, decoded in parallel when they are asked for. The first `memory` bytes of results are kept.
class Pictures final : public Store {
public:
    Pictures(std::filesystem::path folder, std::vector<std::string> files, Format format, std::int64_t memory);

    [[nodiscard]] std::int64_t size() const override { return std::ssize(files_); }
    [[nodiscard]] at::Tensor read(std::span<const std::int64_t> indices) const override;
    [[nodiscard]] bool is_fitted() const override { return true; }

    [[nodiscard]] const std::string& file(std::int64_t index) const { return files_.at(index); }
    /// The rows that a user's table may mean by this: a whole path, or else the end of one, with or without its
    /// extension.
    [[nodiscard]] std::vector<std::int64_t> find(std::string name) const;

private:
    [[nodiscard]] at::Tensor decode(std::int64_t index) const;
    [[nodiscard]] std::vector<std::int64_t> find_ending(std::string_view name) const;

    std::filesystem::path folder_;
    std::vector<std::string> files_;
    std::vector<std::int64_t> by_ending_; // the rows, sorted by their paths read backwards, without the extension
    Format format_;
    std::vector<std::int64_t> shape_;

    mutable std::mutex mutex_; // of the rest
    mutable std::vector<at::Tensor> kept_;
    mutable std::int64_t memory_left_;
};

} // namespace hunch
