#include "engine/error.hpp"
#include "neural/data/idx.hpp"
#include "neural/data/npy.hpp"
#include "neural/network/layers.hpp"
#include "neural/storage/model_file.hpp"
#include "neural/storage/safetensors.hpp"

#include <ATen/ATen.h>
#include <sys/resource.h>

#include <csignal>

// Last, as it replaces a macro of LibTorch's.
#include "tests/support/scratch.hpp"

using namespace hunch;
using namespace std::string_literals;

TEST_CASE("IDX files") {
    Scratch scratch;
    const auto read = [&](const std::string& content) { return read_idx(scratch.write("data.idx", content)); };
    const auto header = "\0\0\x08\x02\0\0\0\x02\0\0\0\x03"s;
    CHECK(read(header + "abcdef")[1][2].item<int>() == 'f');
    CHECK(read("\0\0\x0b\x01\0\0\0\x01\xff\xfe"s)[0].item<int>() == -2);
    CHECK(read("\0\0\x0d\x01\0\0\0\x01\x3f\xc0\0\0"s)[0].item<float>() == 1.5);

    CHECK_ERROR(read_idx(scratch.path("absent")), "absent: No such file");
    CHECK_ERROR(read(""), "data.idx: truncated");
    CHECK_ERROR(read("1,2,3\n"), "not an IDX file");
    CHECK_ERROR(read(header + "abc"), "promises 2 x 3 values (6 bytes), but only 3 follow");
    CHECK_ERROR(read(header + "abcdefg"), "but more follow");
    CHECK_ERROR(read("\0\0\x08\x03"s + std::string(12, '\xff')), "truncated");
    CHECK_ERROR(read("\0\0\x08\x01\0\0\0\0"s), "empty");

    std::filesystem::copy(HUNCH_SOURCE_DIR "/examples/addition/data/labels-idx1-ubyte.gz", scratch.path("labels"));
    auto gzipped = scratch.read("labels");
    CHECK(read(gzipped).sum().item<int>() == 500 * 45);
    CHECK_ERROR(read(gzipped.substr(0, gzipped.size() / 2)), "truncated");
    CHECK_ERROR(read(gzipped.substr(0, gzipped.size() - 4)), "truncated");
    gzipped[gzipped.size() - 6] ^= 1;
    CHECK_ERROR(read(gzipped), "damaged");
}

TEST_CASE("safetensors files") {
    Scratch scratch;
    const Safetensors content{
        .tensors = {{"a", at::randn({3, 2}).t()}, {"b", at::arange(3)}, {"c", at::ones({}, at::kByte)}},
        .metadata = {{"note", "é\"\n"}}};
    const auto file = scratch.path("model");
    write_safetensors(file, content);
    const auto bytes = scratch.read("model");

    SUBCASE("come back as they were written") {
        const auto read = read_safetensors(file);
        CHECK(read.metadata == content.metadata);
        for (const auto& named : content.tensors) {
            CHECK(read.tensors.at(named.first).equal(named.second));
        }
    }
    SUBCASE("are refused when cut anywhere, or extended") {
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            CHECK_ERROR(read_safetensors(scratch.write("cut", bytes.substr(0, size))), "cut: not a valid");
        }
        CHECK_ERROR(read_safetensors(scratch.write("long", bytes + "x")), "long: not a valid");
    }
    SUBCASE("are refused when the header lies") {
        const auto with = [&](const std::string& header) {
            return read_safetensors(
                scratch.write("bad", static_cast<char>(header.size()) + std::string(7, '\0') + header + "1234"));
        };
        CHECK(with(R"({"a":{"dtype":"U8","shape":[4],"data_offsets":[0,4]}})").tensors.size() == 1);
        CHECK_ERROR(with(R"({"a":{"dtype":"U8","shape":[5],"data_offsets":[0,4]}})"), "does not fit");
        CHECK_ERROR(with(R"({"a":{"dtype":"U8","shape":[-2,-2],"data_offsets":[0,4]}})"), "-2 is no size");
        CHECK_ERROR(with(R"({"a":{"dtype":"U8","shape":[4.5],"data_offsets":[0,4]}})"), "4.5 is no size");
        CHECK_ERROR(with(R"({"a":{"dtype":"U8","shape":[4],"data_offsets":[0,1e300]}})"), "is no size");
        CHECK_ERROR(with(R"({"a":{"dtype":"U8","shape":[4],"data_offsets":[0,4,8]}})"), "does not fit");
        CHECK_ERROR(with(std::string(120, '[')), "nested more than 100 deep");
        CHECK_ERROR(with(R"({"a":{"dtype":"U8","shape":[99999999999999],"data_offsets":[0,99999999999999]}})"),
                    "truncated");
        CHECK_ERROR(with("[1]"), "not a valid");
    }
    SUBCASE("survive a save that runs out of space") {
        rlimit old{};
        getrlimit(RLIMIT_FSIZE, &old);
        const rlimit small{.rlim_cur = 1000, .rlim_max = old.rlim_max};
        static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
        setrlimit(RLIMIT_FSIZE, &small);
        std::string message;
        try {
            write_safetensors(file, {.tensors = {{"big", at::ones({10'000})}}, .metadata = {}});
        } catch (const Error& error) {
            message = error.what();
        }
        setrlimit(RLIMIT_FSIZE, &old);
        CHECK(message.starts_with("can't write"));
        CHECK(scratch.read("model") == bytes);
        CHECK(std::distance(std::filesystem::directory_iterator(file.parent_path()), {}) == 1);
    }
}

TEST_CASE("a model file whose description of a network lies is refused") {
    Scratch scratch;
    const auto load = [&](const std::string& fields) {
        const auto network = std::make_shared<Network>("n", "a", layer_chain({{.name = "linear", .arguments = {2}}}));
        Model model;
        model.networks["n"].network = network;
        write_safetensors(scratch.path("model"),
                          {.tensors = {{"network/n/0.weight", at::ones({2, 1})}, {"network/n/0.bias", at::ones({2})}},
                           .metadata = {{"hunch.format_version", "1"},
                                        {"hunch.networks", R"({"n":{"architecture":"a",)" + fields + "}}"},
                                        {"hunch.probabilities", "{}"}}});
        load_content("model", read_model_file(scratch.path("model")), model);
    };
    load(R"("inputs":[[1]])");
    for (const std::string shapes : {"[]", "[[0]]", "[[4294967296,4294967296]]"}) {
        CHECK_ERROR(load(R"("inputs":)" + shapes), "each must hold 1 to");
    }
    CHECK_ERROR(load(R"("inputs":[[-1,-1]])"), "-1 is no size");
    CHECK_ERROR(load(R"("inputs":[[1]],"base_rates":[7])"), "base rate 7");
    CHECK_ERROR(load(R"("inputs":)" + std::string(100'000, '[')), "nested");
}

TEST_CASE("NumPy headers") {
    Scratch scratch;
    const auto read = [&](const std::string& type, const std::string& shape, const std::string& data,
                          char version = 1) {
        const auto header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + ", }\n";
        const auto start = "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) + '\0';
        return open_npy(scratch.write("a.npy", start + header + data), 0)->read(std::array<std::int64_t, 1>{0});
    };
    for (const char* shape : {"(1, 2)", "( 1 , 2 )", "(1L, 2L)"}) {
        CHECK(read("|u1", shape, "ab")[0][1].item<int>() == 'b');
    }
    CHECK(read("|b1", "(1,)", "\x07").view(at::kByte).item<int>() == 1);
    CHECK_ERROR(read("<u8", "(1,)", std::string(8, '\xff')), "2^63 or more");
    CHECK_ERROR(read("|u1", "(1,)", "a", 4), "version 4");
    CHECK_ERROR(read("<f8", "(999999999999999999, 999999999999999999)", "a"), "truncated");
}
