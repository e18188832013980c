#include "prolog/host/term_bridge.hpp"

#include "engine/error.hpp"

namespace hunch {

using foreign::require;

TermBridge::~TermBridge() {
    for (const auto& [number, tensor] : lent_) {
        program_.take_back(number);
    }
}

void TermBridge::lend(const std::vector<at::Tensor>& tensors, const std::vector<Input>& rows) {
    for (std::size_t index = 0; index < tensors.size(); ++index) {
        const std::int64_t number = program_.lend(rows[index]);
        lent_[number] = tensors[index];
        numbers_[tensors[index].unsafeGetTensorImpl()] = number;
    }
}

foreign::Term TermBridge::to_prolog(const Term& term) const {
    std::vector<foreign::Term> parts;
    parts.reserve(term.arguments_.size());
    for (const Term& argument : term.arguments_) {
        parts.push_back(to_prolog(argument));
    }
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
