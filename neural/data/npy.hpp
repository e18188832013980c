#pragma once

#include "neural/data/store.hpp"

#include <filesystem>

namespace hunch {

/// Opens a NumPy array of numbers. One of more than `memory` bytes stays in its file, if its rows are contiguous there.
std::shared_ptr<const Store> open_npy(const std::filesystem::path& path, std::int64_t memory);

} // namespace hunch
