// Alchemy's formulas are read by Prolog, where libFuzzer sees nothing. So mln.pl says what an input led to, and each
// new thing counts as new coverage.

#include "tests/fuzz/input.hpp"

#include <SWI-Prolog.h>

#include <array>

namespace {

[[gnu::used, gnu::section("__libfuzzer_extra_counters")]] std::array<std::uint8_t, 1U << 12U> counters;

predicate_t start() {
    static std::array words{HUNCH_SWIPL,
                            "-q",
                            "-f",
                            "none",
                            "--no-signals",
                            "--no-packs",
                            "-p",
                            "library=" HUNCH_LIBRARY,
                            "-s",
                            HUNCH_FUZZ "/mln.pl",
                            static_cast<const char*>(nullptr)};
    if (PL_initialise(words.size() - 1, const_cast<char**>(words.data())) == 0) { // NOLINT(*-const-cast)
        std::abort();
    }
    return PL_predicate("features", 2, "fuzz_mln");
}

} // namespace

void fuzz(std::string_view bytes) {
    static auto* const features = start();
    const fid_t frame = PL_open_foreign_frame();
    const term_t file = PL_new_term_refs(3), list = file + 1, feature = file + 2;
    if (PL_put_atom_chars(file, file_with(bytes).c_str()) == 0 ||
        PL_call_predicate(nullptr, PL_Q_NODEBUG, features, file) == 0) {
        std::abort();
    }
    for (long hash = 0; PL_get_list(list, feature, list) != 0 && PL_get_long(feature, &hash) != 0;) {
        counters.at(static_cast<std::size_t>(hash) % counters.size()) = 1;
    }
    PL_discard_foreign_frame(frame);
}
