#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/program.hpp"

#include <algorithm>

namespace hunch::foreign {

namespace {

bool unify_array(Term term, std::span<const std::int64_t> shape, std::span<const double> values, bool integral) {
    if (shape.empty()) {
        return integral ? term.unify(static_cast<std::int64_t>(values.front())) : term.unify(values.front());
    }
    std::vector<Term> parts(static_cast<std::size_t>(shape.front()));
    for (std::size_t at = 0; at < parts.size(); ++at) {
        const std::size_t size = values.size() / parts.size();
        require(unify_array(parts[at], shape.subspan(1), values.subspan(at * size, size), integral));
    }
    return term.unify(parts);
}

std::vector<double> predict(Program& program, Term head_term, Term input_terms) {
    const std::shared_lock lock(program.mutex);
    const auto inputs = program.inputs(input_terms);
    const Head head = program.head(head_term, inputs.size());
    return head.classifier->predict(head, inputs);
}

void define_all(const Definitions& define) {
    define("program_new", [](Term program) { return program.unify(std::make_shared<Program>()); });
    define("release", [](Term handle) { handle.release(); });

    define("row_value", [](Program& program, Term row, Term value) {
        const std::shared_lock lock(program.mutex);
        const Input input = program.input(row);
        require(input.source || PL_instantiation_error(row.handle()) != 0);
        const Array array = input.source->row(input.row);
        return unify_array(value, array.shape, array.values, array.integral);
    });
    define("dataset_size", [](Program& program, Atom name, Term size) {
        const std::shared_lock lock(program.mutex);
        const auto dataset = program.datasets.find(PL_new_functor(name.handle, 1));
        return dataset != program.datasets.end() && size.unify(dataset->second->size());
    });

    define("predicted_probabilities", [](Program& program, Term head, Term inputs, Term probabilities) {
        return probabilities.unify(predict(program, head, inputs));
    });
    define("predicted_outcome", [](Program& program, Term head, Term inputs, Term outcome) {
        const auto probabilities = predict(program, head, inputs);
        return outcome.unify(1 + (std::ranges::max_element(probabilities) - probabilities.begin()));
    });
    define("learned_probabilities", [](Program& program, Term learnable, Term probabilities) {
        const std::scoped_lock lock(program.mutex);
        return probabilities.unify(program.distribution(learnable)->probabilities);
    });
}

const Predicates predicates("hunch_core", define_all);

} // namespace

} // namespace hunch::foreign
