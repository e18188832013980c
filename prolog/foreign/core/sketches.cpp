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

bool unify_bounds(const Sketch& sketch, std::span<const double> probabilities, std::size_t width, Term lower,
                  Term upper, Term exact) {
    constexpr std::size_t with = Plan::first_answer;
    constexpr std::size_t without = with + 1;
    constexpr std::array<Sketch::Goal, 4> goals{
        {{with, Sketch::lower}, {without, Sketch::upper}, {with, Sketch::upper}, {without, Sketch::lower}}};
    const auto bound = sketch.compile(goals, probabilities, width);
    Marginals marginals;
    marginals.compute(bound.circuit, bound.probabilities);
    const auto mass = [&](std::size_t goal) { return marginals.log_probability(goal); };
    if (mass(1) == log_of_zero && mass(2) == log_of_zero) {
        raise(compound("error", "impossible_evidence", Term()));
    }
    return lower.unify(share(mass(0), mass(1), 1)) && upper.unify(share(mass(2), mass(3), 0)) &&
           exact.unify(bound.exact);
}

void define_all(const Definitions& define) {
    define("sketch_new", [](Grounding& grounding, Formula evidence, Formula answer, Term plan, Term size) {
        constexpr std::size_t edges_per_node = 8;
        const auto made = std::make_shared<Plan>(grounding.make_sketch(evidence, answer));
        return plan.unify(made) && size.unify(edges_per_node * made->sketch->size());
    });
    // Gives the layout roots that say, as a compiled plan's do, whether the evidence and the answer can hold.
    define("sketch_check", [](Plan& plan) {
        std::vector<double> uniform;
        for (const auto& layer : plan.circuit.layers) {
            uniform.insert(uniform.end(), layer.outcomes, 1.0 / layer.outcomes);
        }
        const auto found = plan.sketch->witnesses(uniform, 1);
        for (const auto root : found.circuit.roots) {
            plan.circuit.roots.push_back(std::min(root, Circuit::true_node));
        }
    });
    define("sketch_bounds",
           [](Program& program, Plan& plan, Term rows, std::size_t width, Term lower, Term upper, Term exact) {
               std::shared_lock lock(program.mutex);
               const auto probabilities = plan.probabilities(program.inputs(rows));
               lock.unlock();
               return unify_bounds(*plan.sketch, probabilities, width, lower, upper, exact);
           });
}

const Predicates predicates("hunch_core", define_all);

} // namespace

} // namespace hunch::foreign
