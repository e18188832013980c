#include "neural/data/npy.hpp"
#include "tests/fuzz/input.hpp"

// Rows that stay in the file must be the same as those that were read at once.
void fuzz(std::string_view bytes) {
    read_or_refuse(bytes, [](const auto& file) {
        const auto in_memory = hunch::open_npy(file, 1 << 20), on_disk = hunch::open_npy(file, 0);
        const std::array rows{in_memory->size() - 1, std::int64_t{0}};
        if (!in_memory->read(rows).to(at::kDouble).allclose(on_disk->read(rows).to(at::kDouble), 0, 0, true)) {
            std::abort();
        }
    });
}
