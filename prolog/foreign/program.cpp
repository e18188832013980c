#include "prolog/foreign/program.hpp"

#include "engine/error.hpp"

namespace hunch::foreign {

namespace {

constexpr std::size_t most_dimensions = 8;

/// Reads a number, or nested lists of numbers, and says whether they form an array.
bool read_array(Term term, std::size_t depth, Array& array) {
    if (PL_is_number(term.handle()) != 0) {
        array.values.push_back(term.as<double>());
        return depth == array.shape.size();
    }
    std::size_t length = 0;
    if (PL_skip_list(term.handle(), 0, &length) != PL_LIST || length == 0 || depth == most_dimensions) {
        return false;
    }
    if (array.values.empty()) {
        array.shape.push_back(static_cast<std::int64_t>(length));
    }
    bool regular = depth < array.shape.size() && std::cmp_equal(array.shape[depth], length);
    term.for_each([&](Term element) { regular = regular && read_array(element, depth + 1, array); });
    return regular;
}

/// Such as `img(img(...))`, which may even be cyclic.
bool is_nested_deeply(Term term) {
    for (std::size_t depth = 0; depth <= most_dimensions; ++depth) {
        const Term inner;
        if (PL_get_arg(1, term.handle(), inner.handle()) == 0) {
            return false;
        }
        term = inner;
    }
    return true;
}

functor_t functor_of(Term term) {
    functor_t result = 0;
    return PL_is_compound(term.handle()) != 0 && PL_get_functor(term.handle(), &result) != 0 ? result : 0;
}

} // namespace

void require_possible_evidence(bool possible) {
    if (!possible) {
        raise(compound("error", "impossible_evidence", Term()));
    }
}

functor_t slot_functor() {
    static const functor_t slot = functor("$slot", 1);
    return slot;
}

functor_t host_tensor_functor() {
    static const functor_t host_tensor = functor("host_tensor", 1);
    return host_tensor;
}

void Program::add_dataset(Atom name, std::shared_ptr<const Source> dataset) {
    const std::scoped_lock lock(mutex);
    datasets[PL_new_functor(name.handle, 1)] = std::move(dataset);
}

void Program::add_network(Atom name, std::shared_ptr<Classifier> network) {
    const std::scoped_lock lock(mutex);
    PL_register_atom(name.handle);
    networks[name.handle] = std::move(network);
}

std::int64_t Program::lend(Input tensor) {
    const std::scoped_lock lock(lent_mutex_);
    lent_[next_lent_] = std::move(tensor);
    return next_lent_++;
}

void Program::take_back(std::int64_t number) {
    const std::scoped_lock lock(lent_mutex_);
    lent_.erase(number);
}

bool Program::looks_like_row(Term term) const {
    const functor_t name = functor_of(term);
    return name == host_tensor_functor() || datasets.contains(name);
}

std::optional<Input> Program::find_row(Term term) const {
    std::int64_t row = 0;
    if (!looks_like_row(term)) {
        return std::nullopt;
    }
    if (const Term index = term.argument(1);
        PL_is_integer(index.handle()) == 0 || PL_get_int64(index.handle(), &row) == 0) {
        return std::nullopt;
    }
    if (const auto dataset = datasets.find(functor_of(term)); dataset != datasets.end()) {
        return row >= 0 && row < dataset->second->size() ? std::optional(Input{dataset->second, row}) : std::nullopt;
    }
    const std::scoped_lock lock(lent_mutex_);
    const auto tensor = lent_.find(row);
    return tensor != lent_.end() ? std::optional(tensor->second) : std::nullopt;
}

std::shared_ptr<const Source> Program::preparer_of(Term term) const {
    const auto dataset = datasets.find(functor_of(term));
    return dataset != datasets.end() && term.argument(1).has_functor(host_tensor_functor()) ? dataset->second : nullptr;
}

Input Program::input(Term term) const {
    static const functor_t deepproblog_tensor = functor("tensor", 1);
    if (term.has_functor(deepproblog_tensor) && !looks_like_row(term)) {
        term = term.argument(1);
    }
    if (auto row = find_row(term)) {
        return *std::move(row);
    }
    if (term.has_functor(slot_functor())) {
        return {.source = nullptr, .row = term.argument(1).as<std::int64_t>()};
    }
    if (Array array; read_array(term, 0, array)) {
        return {.source = std::make_shared<Constant>(std::move(array)), .row = 0};
    }
    require(PL_is_ground(term.handle()) != 0 || PL_instantiation_error(term.handle()) != 0);
    if (const auto dataset = datasets.find(functor_of(term)); dataset != datasets.end()) {
        if (const Term inner = term.argument(1); PL_is_compound(inner.handle()) != 0) {
            if (is_nested_deeply(inner)) {
                fail("an input of data set {} is nested more than {} deep", dataset->second->name(), most_dimensions);
            }
            const Input other = input(inner);
            require(other.source || PL_instantiation_error(inner.handle()) != 0);
            return {.source = dataset->second->prepared(*other.source, other.row), .row = 0};
        }
        fail("{} is out of range: data set {} has the rows 0 to {}", term.shown(), dataset->second->name(),
             dataset->second->size() - 1);
    }
    if (term.has_functor(host_tensor_functor())) {
        fail("{} was lent for one query, which has ended; add it as a data set to keep it", term.shown());
    }
    fail("{:.200} is no input: it is neither a row of a declared data set nor an array of numbers", term.shown());
}

std::vector<Input> Program::inputs(Term list) const {
    std::vector<Input> result;
    list.for_each([&](Term element) { result.push_back(input(element)); });
    return result;
}

Head Program::head(Term term, std::size_t arity) const {
    auto origin = term.argument(4).as<std::string>();
    const auto name = term.argument(1).as<Atom>();
    const auto network = networks.find(name.handle);
    if (network == networks.end()) {
        fail("{0}: network {1} is not declared; add a directive such as :- network({1}, lenet(10))", origin,
             name.text());
    }
    const Term kind_term = term.argument(3);
    const auto kind = kind_term.name();
    const bool is_concept = kind == "concept";
    return {.classifier = network->second,
            .arity = static_cast<std::uint32_t>(arity),
            .outcomes = term.argument(2).as<std::uint32_t>(),
            .is_fact = kind == "fact" || is_concept,
            .is_ctc = kind == "ctc",
            .origin = std::move(origin),
            .column = is_concept ? kind_term.argument(1).as<std::uint32_t>() : 0,
            .columns = is_concept ? kind_term.argument(2).as<std::uint32_t>() : 1};
}

std::shared_ptr<Distribution> Program::distribution(Term term) {
    auto& found = learnable[term.argument(1).as<std::string>()][term.argument(2).as<std::string>()];
    auto initial = term.argument(3).as<std::vector<double>>();
    if (!found) {
        found = std::make_shared<Distribution>();
        found->probabilities = std::move(initial);
    } else if (found->probabilities.size() != initial.size()) {
        fail("the model has {} probabilities for {}, which has {} outcomes", found->probabilities.size(),
             term.argument(1).as<std::string>(), initial.size());
    }
    found->learnable = term.argument(4).as<std::vector<std::uint32_t>>(); // a model file does not say which they are
    return found;
}

} // namespace hunch::foreign
