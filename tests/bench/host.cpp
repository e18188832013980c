// The C++ interface against the bare network, on sums of two digits with LeNet and one LibTorch thread.
//
//     ninja -C build bench_host && build/bin/bench_host [single] [batch] [threads] [memory]
//
// Prints a line of JSON for each figure, in the form of harness.py's records.

#include <hunch/hunch.hpp>

#include <unistd.h>

#include <ctime>
#include <fstream>
#include <thread>

namespace {

constexpr const char* sums = "addition(?, ?, Sum)";

struct LeNet : torch::nn::Module {
    torch::nn::Conv2d first = register_module("first", torch::nn::Conv2d(1, 6, 5));
    torch::nn::Conv2d second = register_module("second", torch::nn::Conv2d(6, 16, 5));
    torch::nn::Linear wide = register_module("wide", torch::nn::Linear(256, 120));
    torch::nn::Linear narrow = register_module("narrow", torch::nn::Linear(120, 84));
    torch::nn::Linear scores = register_module("scores", torch::nn::Linear(84, 10));

    torch::Tensor forward(const torch::Tensor& pictures) {
        const auto features = torch::max_pool2d(second(torch::max_pool2d(first(pictures), 2).relu()), 2).relu();
        return scores(narrow(wide(features.flatten(1)).relu()).relu());
    }
};

struct Task {
    Task() {
        runtime.add_network("digit_net", network);
        runtime.consult(HUNCH_SOURCE_DIR "/tests/bench/host.pl");
    }

    /// The runtime copies its inputs, and so it can't tell a picture that it has seen from a new one.
    void ask(std::size_t number) const {
        const auto answers =
            runtime.prob(sums, pictures[number % pictures.size()], pictures[(number + 1) % pictures.size()]);
        TORCH_CHECK(answers.size() == 19);
    }
    void bare(const torch::Tensor& batch) const {
        const torch::NoGradGuard no_gradients;
        network->forward(batch);
    }

    std::shared_ptr<LeNet> network = std::make_shared<LeNet>();
    hunch::Runtime runtime;
    std::vector<torch::Tensor> pictures = torch::rand({64, 1, 28, 28}).unbind();
};

void report(std::string_view figure, double value) {
    fmt::println(R"({{"figure": "{}", "value": {}}})", figure, value);
}

void report(std::string_view figure, double value, std::string_view relation, double bound) {
    fmt::println(R"({{"figure": "{}", "value": {}, "target": "{} {}", "met": {}}})", figure, value, relation, bound,
                 relation == "<=" ? value <= bound : value >= bound);
}

double seconds(clockid_t clock, const std::function<void()>& work) {
    const auto now = [&] {
        timespec time{};
        clock_gettime(clock, &time);
        return static_cast<double>(time.tv_sec) + (1e-9 * static_cast<double>(time.tv_nsec));
    };
    const double start = now();
    work();
    return now() - start;
}

struct Comparison {
    double first, second, ratio;
};

/// Medians over rounds in which the two take turns, after one round to warm up.
Comparison compare(clockid_t clock, int rounds, const std::function<void()>& first,
                   const std::function<void()>& second) {
    first();
    second();
    auto times = torch::empty({rounds, 2}, torch::kDouble);
    for (int round = 0; round < rounds; ++round) {
        for (const int which : {round % 2, 1 - (round % 2)}) {
            times[round][which] = seconds(clock, which == 0 ? first : second);
        }
    }
    const auto median = [](const torch::Tensor& values) { return values.median().item<double>(); };
    return {median(times.select(1, 0)), median(times.select(1, 1)), median(times.select(1, 0) / times.select(1, 1))};
}

void ask_many(const Task& task, std::size_t count) {
    for (std::size_t number = 0; number < count; ++number) {
        task.ask(number);
    }
}

void single(const Task& task) {
    constexpr std::size_t count = 100;
    // The same pictures for both, as pooling is far faster on one picture over and over than on changing ones.
    const auto all = torch::stack(task.pictures);
    const auto pairs = torch::stack({all, all.roll(-1, 0)}, 1).unbind();
    const auto times = compare(
        CLOCK_PROCESS_CPUTIME_ID, 101, [&] { ask_many(task, count); },
        [&] {
            for (std::size_t number = 0; number < count; ++number) {
                task.bare(pairs[number % pairs.size()]);
            }
        });
    report("C++ single query, microseconds", 1e6 * times.first / count);
    report("C++ single query / bare forward pass, time", times.ratio, "<=", 1.2);
}

/// The bare network gets the better of one call and calls of 256 pictures, which is what the runtime makes.
void batch(const Task& task) {
    constexpr std::int64_t count = 512;
    const auto all = torch::rand({2 * count, 1, 28, 28});
    const auto sides = all.chunk(2);
    const auto ask = [&] { TORCH_CHECK(task.runtime.prob_batch(sums, sides[0], sides[1]).size() == count); };
    const auto whole = compare(CLOCK_PROCESS_CPUTIME_ID, 31, [&] { task.bare(all); }, ask);
    const auto parts = compare(
        CLOCK_PROCESS_CPUTIME_ID, 31,
        [&] { std::ranges::for_each(all.split(256), [&](const auto& part) { task.bare(part); }); }, ask);
    report("C++ batch, queries/s", count / parts.second);
    report("C++ batch / bare batched forward pass, speed", std::min(whole.ratio, parts.ratio), ">=", 0.9);
}

void threads(const Task& task) {
    constexpr std::size_t count = 1000;
    const auto in_threads = [&](std::size_t number) {
        std::vector<std::jthread> workers(number);
        std::ranges::generate(workers, [&] { return std::jthread([&] { ask_many(task, count / number); }); });
    };
    const auto times = compare(CLOCK_MONOTONIC, 15, [&] { in_threads(1); }, [&] { in_threads(2); });
    report("C++ two host threads / one, speed", times.ratio, ">=", 1.7);
}

double resident_bytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

/// A small network serves here, so that its buffers hide no growth.
void memory(const Task& /*task*/) {
    hunch::Runtime runtime;
    runtime.add_network("digit_net", torch::nn::Linear(16, 10));
    runtime.consult(HUNCH_SOURCE_DIR "/tests/bench/host.pl");
    const auto after = [&](int queries) {
        for (int number = 0; number < queries; ++number) {
            TORCH_CHECK(runtime.prob(sums, torch::rand({16}), torch::rand({16})).size() == 19);
        }
        return resident_bytes();
    };
    const double early = after(100'000);
    const double late = after(900'000);
    report("C++ memory after 1,000,000 queries, MB", late / 1e6);
    report("C++ memory after 1,000,000 queries / after 100,000", late / early, "<=", 1.05);
}

} // namespace

int main(int argc, char** argv) try {
    const std::map<std::string, void (*)(const Task&)> parts{
        {"single", single}, {"batch", batch}, {"threads", threads}, {"memory", memory}};
    std::vector<std::string> chosen(argv + 1, argv + argc);
    if (chosen.empty()) {
        chosen = {"memory", "single", "batch", "threads"};
    }
    torch::set_num_threads(1);
    const Task task;
    for (const auto& name : chosen) {
        TORCH_CHECK(parts.contains(name), "there is no part ", name);
        parts.at(name)(task);
    }
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
}
