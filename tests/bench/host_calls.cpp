// Times one call of hunch::Runtime at one size, for interfaces.py. Without arguments it lists the cases.

#include <hunch/hunch.hpp>

#include <ctime>
#include <fstream>

namespace {

using Size = std::int64_t;

constexpr const char* goal = "addition(X, Y, Sum)";
constexpr const char* examples = "dataset_size(row, _N), between(2, _N, _J), _A is _J - 2, _B is _J - 1, "
                                 "X = row(_A), Y = row(_B), Sum is _J mod 19";

/// Predicts how often it has been taught each label.
struct Tally {
    [[nodiscard]] at::Tensor predict(const at::Tensor& inputs) const {
        return (counts / counts.sum()).expand({inputs.size(0), -1}).clone();
    }
    void fit(const at::Tensor& /*inputs*/, const at::Tensor& targets) { counts = 1 + targets.sum(0); }

    at::Tensor counts = torch::ones({10});
};

/// The network is small, so that the time is that of the interface.
struct Task {
    explicit Task(Size count) : size(count), rows(torch::rand({count, 16})) {
        runtime.add_network("digit_net", torch::nn::Linear(16, 10));
        runtime.add_dataset("row", rows);
        runtime.consult(HUNCH_SOURCE_DIR "/tests/bench/host.pl");
    }

    void start() { started = std::clock(); }
    void for_each(const std::function<void(Size)>& work) const {
        for (Size number = 0; number < size; ++number) {
            work(number);
        }
    }
    void train() { runtime.train(goal, examples, {.epochs = 1}); }
    void widen() {
        runtime.add_network("digit_net",
                            torch::nn::Sequential(torch::nn::Linear(16, size), torch::nn::Linear(size, 10)));
    }

    Size size;
    at::Tensor rows;
    hunch::Runtime runtime;
    std::filesystem::path file = "build/bench/interfaces/host.tmp";
    std::clock_t started = 0;
};

struct Case {
    const char *call, *unit;
    Size large;
    void (*work)(Task&);
};

auto cases() {
    return std::array{
        Case{"Runtime", "runtimes", 50, [](Task& task) { task.for_each([](Size) { const hunch::Runtime made; }); }},
        Case{"consult", "facts", 1000,
             [](Task& task) {
                 std::ofstream text(task.file);
                 task.for_each([&](Size number) { text << "0.5::sold(" << number << ").\n"; });
                 text.close();
                 task.start();
                 task.runtime.consult(task.file);
             }},
        Case{"add_network", "networks", 300,
             [](Task& task) {
                 task.for_each([&](Size number) {
                     task.runtime.add_network(fmt::format("net{}", number), torch::nn::Linear(16, 10));
                 });
             }},
        Case{"add_dataset", "data sets", 300,
             [](Task& task) {
                 task.for_each([&](Size number) { task.runtime.add_dataset(fmt::format("set{}", number), task.rows); });
             }},
        Case{"add_classifier", "examples", 5000,
             [](Task& task) {
                 task.runtime.add_classifier("digit_net", std::make_shared<Tally>());
                 task.train();
             }},
        Case{"add_predicate", "calls from Prolog", 30'000,
             [](Task& task) {
                 task.runtime.add_predicate("twice", [](Size number) { return 2 * number; });
                 TORCH_CHECK(!task.runtime.query("forall(between(1, ?, _N), twice(_N, _))", task.size).empty());
             }},
        Case{"prob", "queries", 3000,
             [](Task& task) {
                 task.for_each([&](Size at) {
                     TORCH_CHECK(!task.runtime.prob("addition(?, ?, _)", task.rows[at], task.rows[0]).empty());
                 });
             }},
        Case{"with", "queries under a time limit", 3000,
             [](Task& task) {
                 const auto limited = task.runtime.with({.time = std::chrono::seconds(10)});
                 task.for_each([&](Size at) { TORCH_CHECK(!limited.prob("digit(?, _)", task.rows[at]).empty()); });
             }},
        Case{"prob_batch", "queries", 10'000,
             [](Task& task) {
                 TORCH_CHECK(!task.runtime.prob_batch("addition(?, ?, Sum)", task.rows, task.rows.flip(0)).empty());
             }},
        Case{"abduce", "queries", 500,
             [](Task& task) {
                 task.for_each([&](Size at) {
                     TORCH_CHECK(!task.runtime.abduce("addition(?, ?, 8)", task.rows[at], task.rows[0]).empty());
                 });
             }},
        Case{"why", "queries", 100,
             [](Task& task) {
                 task.for_each([&](Size at) {
                     TORCH_CHECK(task.runtime.why("addition(?, ?, 8)", task.rows[at], task.rows[0]).probability() > 0);
                 });
             }},
        Case{"query", "answers", 20'000,
             [](Task& task) {
                 Size last = 0;
                 for (const auto& answer : task.runtime.query("between(1, ?, N)", task.size)) {
                     last = answer.get<Size>("N");
                 }
                 TORCH_CHECK(last == task.size);
             }},
        Case{"train", "examples", 5000, [](Task& task) { task.train(); }},
        Case{"accuracy", "examples", 5000,
             [](Task& task) { TORCH_CHECK(task.runtime.accuracy(goal, "Sum", examples) <= 1); }},
        Case{"save_model", "hidden units", 30'000,
             [](Task& task) {
                 task.widen();
                 task.start();
                 task.runtime.save_model(task.file);
             }},
        Case{"load_model", "hidden units", 30'000,
             [](Task& task) {
                 task.widen();
                 task.runtime.save_model(task.file);
                 task.start();
                 task.runtime.load_model(task.file);
             }},
    };
}

} // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.empty()) {
        for (const Case& each : cases()) {
            fmt::println(R"({{"call": "{}", "unit": "{}", "large": {}}})", each.call, each.unit, each.large);
        }
        return 0;
    }
    Task task(std::stoll(arguments.at(1)));
    task.start();
    cases().at(std::stoul(arguments[0])).work(task);
    fmt::println(R"({{"seconds": {}}})", static_cast<double>(std::clock() - task.started) / CLOCKS_PER_SEC);
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
}
