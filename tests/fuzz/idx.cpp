#include "neural/data/idx.hpp"
#include "tests/fuzz/input.hpp"

void fuzz(std::string_view bytes) { read_or_refuse(bytes, hunch::read_idx); }
