#include "prolog/host/term_bridge.hpp"

#include "neural/data/dataset.hpp"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <cstring>

namespace hunch {

using foreign::require;

namespace {

/// As at::stack, which for a few small tensors costs a good part of a small network's time.
at::Tensor stacked(const std::vector<at::Tensor>& tensors) {
    auto shape = tensors.front().sizes().vec();
    shape.insert(shape.begin(), std::ssize(tensors));
    auto rows = at::empty(shape, tensors.front().options());
    for (std::size_t row = 0; const at::Tensor& tensor : tensors) {
        if (tensor.is_cpu() && tensor.is_contiguous() && !tensor.is_neg() && tensor.numel() > 0) {
            std::memcpy(static_cast<char*>(rows.data_ptr()) + (row * tensor.nbytes()), tensor.const_data_ptr(),
                        tensor.nbytes());
        } else {
            rows[static_cast<std::int64_t>(row)].copy_(tensor.detach());
        }
        ++row;
    }
    return rows;
}

} // namespace

TermBridge::~TermBridge() {
    for (const auto& [number, tensor] : lent_) {
        program_.take_back(number);
    }
}

void TermBridge::lend(const at::Tensor& tensor, Input row) {
    const std::int64_t number = program_.lend(std::move(row));
    lent_[number] = tensor;
    numbers_[tensor.unsafeGetTensorImpl()] = number;
}

// A tensor that is passed twice is one input, and so one choice. Those of one kind become one source, from which a
// network's batch is fetched in one go.
foreign::Term TermBridge::lend(const std::vector<Term>& arguments) {
    std::vector<std::vector<at::Tensor>> kinds;
    for (const Term& argument : arguments) {
        for_each_tensor(argument, [&](const at::Tensor& tensor) {
            if (numbers_.try_emplace(tensor.unsafeGetTensorImpl()).second) {
                const auto kind = std::ranges::find_if(kinds, [&](const auto& known) {
                    return known[0].sizes() == tensor.sizes() && known[0].options().type_equal(tensor.options());
                });
                (kind == kinds.end() ? kinds.emplace_back() : *kind).push_back(tensor);
            }
        });
    }
    for (const auto& tensors : kinds) {
        const auto source = std::make_shared<Dataset>(source_name, stacked(tensors));
        for (std::int64_t row = 0; const at::Tensor& tensor : tensors) {
            lend(tensor, {source, row++});
        }
    }
    const foreign::Term list;
    require(list.unify(all_to_prolog(arguments)));
    return list;
}

std::vector<foreign::Term> TermBridge::all_to_prolog(const std::vector<Term>& terms) const {
    std::vector<foreign::Term> converted;
    converted.reserve(terms.size());
    for (const Term& term : terms) {
        converted.push_back(to_prolog(term));
    }
    return converted;
}

foreign::Term TermBridge::to_prolog(const Term& term) const {
    const auto parts = all_to_prolog(term.arguments_);
    const foreign::Term result;
    const auto& name = term.name_;
    switch (term.kind_) {
    case Term::Kind::variable: break;
    case Term::Kind::integer: require(result.unify(term.integer_)); break;
    case Term::Kind::real: require(result.unify(term.real_)); break;
    case Term::Kind::atom: require(result.unify(name)); break;
    case Term::Kind::string:
        require(PL_put_chars(result.handle(), PL_STRING | REP_UTF8, name.size(), name.data()) != 0);
        break;
    case Term::Kind::list: require(result.unify(parts)); break;
    case Term::Kind::tensor: {
        const auto number = numbers_.find(term.tensor_.unsafeGetTensorImpl());
        if (number == numbers_.end()) {
            fail("a host predicate can't give a tensor; pass it to the query, or add it as a data set");
        }
        require(PL_unify_functor(result.handle(), foreign::host_tensor_functor()) != 0 &&
                result.argument(1).unify(number->second));
        break;
    }
    case Term::Kind::other:
        require(PL_put_term_from_chars(result.handle(), REP_UTF8 | CVT_EXCEPTION, name.size(), name.data()) != 0);
        break;
    case Term::Kind::compound:
        require(PL_unify_compound(result.handle(), foreign::functor(name.c_str(), parts.size())) != 0);
        for (std::size_t index = 0; index < parts.size(); ++index) {
            require(result.argument(index + 1).unify(parts[index]));
        }
    }
    return result;
}

Term TermBridge::from_prolog(foreign::Term term, int depth) const {
    constexpr int deepest_nesting = 2000;
    if (depth > deepest_nesting || (depth == 0 && PL_is_acyclic(term.handle()) == 0)) {
        fail("an answer is cyclic, or nested more than {} deep", deepest_nesting);
    }
    switch (std::int64_t integer = 0; PL_term_type(term.handle())) {
    case PL_VARIABLE: return {};
    case PL_FLOAT: return term.as<double>();
    case PL_ATOM: return term.as<std::string>();
    case PL_STRING: return Term::string(term.as<std::string>());
    case PL_NIL:
    case PL_LIST_PAIR:
    case PL_TERM: return compound_from_prolog(term, depth);
    case PL_INTEGER:
        if (PL_get_int64(term.handle(), &integer) != 0) {
            return integer;
        }
        [[fallthrough]];
    default:
        Term other(term.written());
        other.kind_ = Term::Kind::other;
        return other;
    }
}

std::shared_ptr<const Answer::Bindings> TermBridge::bindings(foreign::Term names) const {
    const auto all = std::make_shared<Answer::Bindings>();
    names.for_each([&](foreign::Term binding) {
        all->emplace_back(binding.argument(1).as<std::string>(), from_prolog(binding.argument(2)));
    });
    return all;
}

Term TermBridge::compound_from_prolog(foreign::Term term, int depth) const {
    Term result;
    if (PL_skip_list(term.handle(), 0, nullptr) == PL_LIST) {
        result.kind_ = Term::Kind::list;
        term.for_each([&](foreign::Term element) { result.arguments_.push_back(from_prolog(element, depth + 1)); });
        return result;
    }
    std::size_t arity = 0;
    require(PL_get_compound_name_arity(term.handle(), nullptr, &arity) != 0);
    result = Term::compound(term.name(), {});
    for (std::size_t index = 1; index <= arity; ++index) {
        result.arguments_.push_back(from_prolog(term.argument(index), depth + 1));
    }
    if (term.has_functor(foreign::host_tensor_functor()) && result.arguments_[0].kind_ == Term::Kind::integer) {
        if (const auto tensor = lent_.find(result.arguments_[0].integer_); tensor != lent_.end()) {
            return tensor->second;
        }
    }
    return result;
}

} // namespace hunch
