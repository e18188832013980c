#include "engine/circuit/marginals.hpp"
#include "engine/circuit/semiring.hpp"
#include "engine/grounding.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

namespace {

/// `part / (part + rest)`, from logarithms.
double share(double part, double rest, double if_neither) {
    return part == log_of_zero && rest == log_of_zero ? if_neither : std::exp(part - LogSumProduct::plus(part, rest));
}

std::pair<double, double> bounds_of(const Plan& plan, std::span<const double> probabilities, std::size_t width) {
    Marginals marginals;
    if (!plan.sketch) {
        marginals.compute(plan.circuit, probabilities);
        const double exact = marginals.conditional(Plan::first_answer, Plan::evidence_root);
        return {exact, exact};
    }
    constexpr std::array roots{Plan::first_answer, Plan::first_answer + 1};
    const bool has_evidence = !plan.sketch->is_true(Plan::evidence_root);
    const auto found = plan.sketch->compile(std::span(roots).first(has_evidence ? 2 : 1), probabilities, width);
    marginals.compute(found.circuit, probabilities);
    const auto least = [&](std::size_t at) { return marginals.log_probability(at); };
    const auto most = [&](std::size_t at) { return LogSumProduct::plus(least(at), found.log_dropped[at]); };
    if (!has_evidence) {
        return {std::min(1.0, std::exp(least(0))), std::min(1.0, std::exp(most(0)))};
    }
    if (most(0) == log_of_zero && most(1) == log_of_zero) {
        raise(compound("error", "impossible_evidence", Term()));
    }
    return {share(least(0), most(1), 1), share(most(0), least(1), 0)};
}

void define_all(const Definitions& define) {
    define("sketch_new", [](Grounding& grounding, Formula evidence, Formula answer, Term plan, Term size) {
        constexpr std::size_t edges_per_node = 8;
        const auto made = std::make_shared<Plan>(grounding.make_sketch(evidence, answer));
        return plan.unify(made) &&
               size.unify(made->sketch ? edges_per_node * made->sketch->size() : made->circuit.edges.size());
    });
    // Gives the layout roots that say, as a compiled plan's do, whether the evidence and the answer can hold.
    define("sketch_check", [](Plan& plan) {
        if (!plan.sketch) {
            return;
        }
        std::vector<double> uniform;
        for (const auto& layer : plan.circuit.layers) {
            uniform.insert(uniform.end(), layer.outcomes, 1.0 / layer.outcomes);
        }
        const auto found = plan.sketch->witnesses(uniform, 1);
        for (const auto root : found.circuit.roots) {
            plan.circuit.roots.push_back(std::min(root, Circuit::true_node));
        }
    });
    define("sketch_bounds", [](Program& program, Plan& plan, Term rows, std::size_t width, Term lower, Term upper) {
        std::shared_lock lock(program.mutex);
        const auto probabilities = plan.probabilities(program.inputs(rows));
        lock.unlock();
        const auto [low, high] = bounds_of(plan, probabilities, width);
        return lower.unify(low) && upper.unify(high);
    });
}

const Predicates predicates("hunch_core", define_all);

} // namespace

} // namespace hunch::foreign
