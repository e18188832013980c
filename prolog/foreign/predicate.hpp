#pragma once

#include "prolog/foreign/term.hpp"

#include <exception>
#include <functional>
#include <utility>

namespace hunch::foreign {

/// Raises the exception being handled as a Prolog exception. None may cross into Prolog's C frames.
void raise_current_exception() noexcept;

/// A function of the host's. Prolog has it as a handle, and calls it with call_back/2.
using Callback = std::function<bool(Term)>;

/// Carries what the host's code has thrown. Prolog sees `error(hunch_error(Message), host_exception(Handle))`.
struct HostException {
    std::exception_ptr thrown;
};

/// If Prolog's pending exception came from the host, clears it and gives what was thrown.
std::exception_ptr take_host_exception();

namespace detail {

/// A reference parameter is the object behind a handle, and a Term is passed as it is. The rest are converted.
template <class Parameter>
decltype(auto) argument(term_t handle) {
    using Value = std::remove_cvref_t<Parameter>;
    if constexpr (std::is_same_v<Value, Term>) {
        return Term(handle);
    } else if constexpr (std::is_same_v<Parameter, Value&>) {
        return Term(handle).object<Value>();
    } else {
        return Term(handle).as<Value>();
    }
}

template <class Body, class Result, class... Parameters>
void define(const char* module, const char* name, Result (Body::* /*signature*/)(Parameters...) const) {
    const auto entry = +[](term_t first, int /*arity*/, control_t /*control*/) noexcept -> foreign_t {
        try {
            return [&]<std::size_t... index>(std::index_sequence<index...>) {
                if constexpr (std::is_void_v<Result>) {
                    Body()(argument<Parameters>(first + index)...);
                    return true;
                } else {
                    return Body()(argument<Parameters>(first + index)...);
                }
            }(std::index_sequence_for<Parameters...>());
        } catch (...) {
            raise_current_exception();
            return false;
        }
    };
    PL_register_foreign_in_module(module, name, sizeof...(Parameters), reinterpret_cast<pl_function_t>(entry),
                                  PL_FA_VARARGS);
}

} // namespace detail

/// Defines deterministic predicates in one module, each from a lambda that returns void or whether it succeeded.
class Definitions {
public:
    explicit Definitions(const char* module) : module_(module) {}

    template <class Body>
    void operator()(const char* name, Body /*body*/) const {
        detail::define(module_, name, &Body::operator());
    }

private:
    const char* module_;
};

/// A file has one of these, so that its predicates are defined when Prolog loads the shared object that holds it.
struct Predicates {
    Predicates(const char* module, void (*define_all)(const Definitions&)) noexcept;
};

} // namespace hunch::foreign
