#include "engine/atomic_file.hpp"
#include "engine/circuit/nearest.hpp"
#include "engine/model/plan.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

namespace {

void define_all(const Definitions& define) {
    define("plan_nearest", [](Program& program, Plan& plan, Term rows, const std::vector<std::int32_t>& changes,
                              Term answer, Term outcomes) {
        std::shared_lock lock(program.mutex);
        const auto probabilities = plan.probabilities(program.inputs(rows));
        lock.unlock();
        const auto found = nearest_assignment(plan.circuit, probabilities, changes, Plan::first_answer);
        return found && answer.unify(found->root) && outcomes.unify(found->outcomes);
    });
    define("replace_file", [](const std::filesystem::path& path, const std::string& text) {
        AtomicFile file(path);
        file.write(text.data(), text.size());
        file.commit();
    });
}

const Predicates predicates("hunch_core", define_all);

} // namespace

} // namespace hunch::foreign
