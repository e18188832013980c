// A loop that is long enough must ask whether to stop, and leave things whole when the answer is yes.

#include "engine/atomic_file.hpp"
#include "engine/circuit/compiler.hpp"
#include "engine/interrupt.hpp"
#include "engine/lexicon/lexicon.hpp"
#include "tests/support/scratch.hpp"

#include <boost/scope/defer.hpp>

using namespace hunch;

namespace {

struct Stop {};

template <class Work>
void interrupted(const Work& work) {
    set_interrupt_check([] { throw Stop(); });
    BOOST_SCOPE_DEFER[] { set_interrupt_check(nullptr); };
    CHECK_THROWS_AS(work(), Stop);
}

constexpr Symbol many = 20'000;

} // namespace

TEST_CASE("indexing a lexicon can be interrupted") {
    WordList words;
    for (Symbol number = 0; number < many; ++number) {
        words.add(Word{number / 100, number % 100});
    }
    interrupted([&] { return Lexicon(words); });
}

TEST_CASE("compiling many small steps can be interrupted, and taken up again") {
    Graph graph;
    Formula chain = always;
    for (Symbol step = 0; step < many; ++step) {
        const Formula atom = graph.add_atom(0);
        graph.derive(atom, std::array{chain, graph.literal(graph.add_variable(2), 0)});
        chain = atom;
    }
    Compiler compiler(graph);
    interrupted([&] { compiler.compile(chain); });
    CHECK(compiler.flatten(std::array{compiler.compile(chain)}).edges.size() == many);
}

TEST_CASE("an interrupted save leaves the old file") {
    Scratch scratch;
    const auto path = scratch.write("model", "old");
    const std::vector<char> bytes(17U << 20U);
    interrupted([&] { AtomicFile(path).write(bytes.data(), bytes.size()); });
    CHECK(scratch.read("model") == "old");
    CHECK(std::distance(std::filesystem::directory_iterator(path.parent_path()), {}) == 1);
}
