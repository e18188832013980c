// What the manual's C++ blocks take for granted. Each page has a fixture, whose `check` runs after each block.

#include <hunch/hunch.hpp>

#include <map>
#include <ranges>

// Last, as it replaces a macro of LibTorch's.
#include "tests/support/scratch.hpp"

using namespace std::chrono_literals;

namespace manual {
namespace {

namespace fs = std::filesystem;

struct Page {
    Page() { fs::current_path(folder); }
    Page(const Page&) = delete;
    Page& operator=(const Page&) = delete;
    ~Page() {
        std::error_code ignored;
        fs::current_path(before, ignored);
    }

    Scratch scratch;
    fs::path source = HUNCH_SOURCE_DIR, before = fs::current_path(), folder = scratch.path("");
    hunch::Runtime runtime;
};

struct embedding : Page {
    struct MyNet : torch::nn::Module {
        torch::Tensor forward(const torch::Tensor& batch) { return layer(batch.flatten(1)); }
        torch::nn::Linear layer = register_module("layer", torch::nn::Linear(784, 10));
    };

    embedding() {
        fs::create_directory_symlink(source / "examples/addition/data", "data");
        runtime.add_network("digit_net", MyNet{});
        runtime.consult(scratch.write("addition.pl", R"(
            :- dataset(img, idx('data/images-idx3-ubyte.gz')).
            nn(digit_net, [X], D, [0,1,2,3,4,5,6,7,8,9]) :: digit(X, D).
            addition(X, Y, Sum) :- digit(X, A), digit(Y, B), Sum is A + B.
            training_pair(img(I), img(8), I) :- between(0, 7, I).
            0.5::path(a, b).
        )"));
    }
    void check() const { CHECK(runtime.prob("addition(?, ?, Sum)", left, right).size() == 19); }

    torch::Tensor lefts = torch::rand({8, 1, 28, 28}), rights = torch::rand({8, 1, 28, 28});
    torch::Tensor left = lefts[0], right = rights[0], pictures = lefts, one_hot_labels = torch::eye(8, 10);
    std::vector<int> sums{0, 1, 2, 3, 4, 5, 6, 7};
    std::map<std::string, int> stock{{"tea", 2}};
    std::string goal = "addition(X, Y, S)", examples = "training_pair(X, Y, S)";
};

struct data : Page {
    data() {
        fs::create_directory_symlink(source / "tests/data/pictures/png", "photos");
        runtime.consult(scratch.write("species.pl", R"(
            :- dataset(img, images(photos), [resize(8, 8), normalise(imagenet)]).
            :- network(net, layers([linear(2)])).
            nn(net, [X], S, [cat, dog]) :: species(X, S).
        )"));
    }
    void check() const { CHECK(runtime.prob("species(img(0), S)").size() == 2); }

    torch::Tensor picture = torch::zeros({3, 20, 30}, torch::kByte);
};

struct tutorial : Page {
    tutorial() {
        fs::create_directory_symlink(source / "tests/data/pictures/png", "pictures");
        for (const char* file : {"rules.pl", "reader.pt"}) {
            fs::copy(source / "examples/tutorial" / file, folder);
        }
        for (const char* table : {"receipts.csv", "held_out.csv"}) {
            scratch.write(table, "Left;Right;Total\nl.png;rgb.png;8\n");
        }
        runtime.consult("rules.pl");
    }
    void check() const { CHECK(runtime.prob("total(seen(0), seen(1), T)").size() == 19); }

    std::string left_file = folder / "pictures/l.png", right_file = folder / "pictures/rgb.png";
    int claimed = 8;
};

} // namespace
} // namespace manual

TEST_CASE_FIXTURE(manual::Page, "relative paths follow the host's working directory") {
    runtime.consult(scratch.write("first.pl", "t(0.5)::rain."));
    std::filesystem::create_directory("inner");
    std::filesystem::current_path("inner");
    runtime.save_model("model.safetensors");
    CHECK(exists(folder / "inner/model.safetensors"));
    std::filesystem::current_path(folder);
    scratch.write("second.pl", "found.");
    runtime.consult("second.pl");
    CHECK_FALSE(runtime.query("found").empty());
}

// A block may declare its own runtime, and need not use its results.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wunused-variable"
#include "manual_cases.inc"
#pragma GCC diagnostic pop
