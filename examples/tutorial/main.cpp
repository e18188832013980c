// Learns to read receipts on its first run, and then checks the total that a new one claims.
//
//     receipts FOLDER LEFT_PICTURE RIGHT_PICTURE TOTAL

#include <fmt/format.h>
#include <hunch/runtime.hpp>

int main(int argc, char** argv) try {
    if (argc != 5) {
        fmt::print(stderr, "usage: receipts FOLDER LEFT_PICTURE RIGHT_PICTURE TOTAL\n");
        return 2;
    }
    const std::filesystem::path folder = argv[1];
    hunch::Runtime runtime;
    runtime.consult(folder / "rules.pl");

    if (const auto model = folder / "receipts.safetensors"; exists(model)) {
        runtime.load_model(model);
    } else {
        runtime.train("total(L, R, T)", "receipt(L, R, T)", {.epochs = 10, .seed = 1, .learning_rate = 0.01});
        runtime.save_model(model);
    }
    fmt::print("held-out totals: {:.3f}\n", runtime.accuracy("total(L, R, T)", "T", "held_out(L, R, T)"));

    const auto rows = runtime.query("new_receipt(?, ?, L, R)", argv[2], argv[3]).front();
    fmt::print("{}", runtime.why("total(?, ?, ?)", rows.get("L"), rows.get("R"), std::stoi(argv[4])).explanation());
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
}
