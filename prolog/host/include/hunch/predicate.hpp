#pragma once

#include <hunch/term.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <tuple>

namespace hunch {

/// A pure predicate always gives the same results for the same arguments, so goals that call it can be cached.
enum class Purity : std::uint8_t { impure, pure };

/// The results of a host predicate with many solutions. Each is made when Prolog backtracks for it.
template <class T>
class Solutions {
public:
    using Next = std::function<std::optional<T>()>;

    /// Calls `next` until it gives nothing.
    explicit Solutions(Next next) : next_(std::move(next)) {}

    /// Keeps the range, which may be endless.
    template <std::ranges::input_range Range>
    explicit Solutions(Range range)
        : next_([kept = std::make_shared<Range>(std::move(range)),
                 at = std::make_shared<std::optional<std::ranges::iterator_t<Range>>>()]() -> std::optional<T> {
              auto& position = at->has_value() ? ++**at : at->emplace(std::ranges::begin(*kept));
              return position == std::ranges::end(*kept) ? std::nullopt : std::optional<T>(*position);
          }) {}

    [[nodiscard]] std::optional<T> next() const { return next_(); }

private:
    Next next_;
};

template <std::ranges::input_range Range>
Solutions(Range) -> Solutions<std::ranges::range_value_t<Range>>;
template <std::invocable Next>
Solutions(Next) -> Solutions<typename std::invoke_result_t<Next>::value_type>;

namespace detail {

using Terms = std::vector<Term>;

/// A host's function without its types. It takes the inputs, and gives the outputs of each solution.
struct HostPredicate {
    std::vector<bool> takes_tensor; // for each input
    std::size_t outputs = 0;
    bool has_many = false;
    std::function<Solutions<Terms>(const Terms&)> call;
};

/// The type of one solution's outputs.
template <class Result>
struct Outputs {
    using Type = Result;
};
template <class Result>
    requires std::is_void_v<Result> || std::is_same_v<Result, bool>
struct Outputs<Result> {
    using Type = std::tuple<>;
};
template <class T>
struct Outputs<std::optional<T>> {
    using Type = T;
};
template <class T>
struct Outputs<Solutions<T>> {
    using Type = T;
};

template <class T>
concept TupleLike = requires { sizeof(std::tuple_size<T>); };

template <class T>
std::optional<Terms> output_terms(const std::optional<T>& outputs) {
    if (!outputs) {
        return std::nullopt;
    }
    if constexpr (TupleLike<T>) {
        return std::apply([](const auto&... parts) { return Terms{Term(parts)...}; }, *outputs);
    } else {
        return Terms{Term(*outputs)};
    }
}

template <class Parameter>
auto input_value(const std::string& name, const Terms& inputs, std::size_t index) {
    using Value = std::conditional_t<std::is_same_v<Parameter, std::string_view>, std::string, Parameter>;
    try {
        if (!std::is_same_v<Value, Term> && inputs[index].kind() == Term::Kind::variable) {
            throw Error("it must be bound");
        }
        return inputs[index].as<Value>();
    } catch (const Error& error) {
        throw Error("argument " + std::to_string(index + 1) + " of " + name + ": " + error.what());
    }
}

template <class Result, class... Parameters>
HostPredicate host_predicate(const std::string& name, std::function<Result(Parameters...)> function) {
    using Given = std::remove_cvref_t<Result>;
    using Output = Outputs<Given>::Type;
    constexpr bool has_many = std::is_same_v<Given, Solutions<Output>>;
    HostPredicate predicate{{std::is_same_v<std::remove_cvref_t<Parameters>, at::Tensor>...}, 1, has_many, {}};
    if constexpr (TupleLike<Output>) {
        predicate.outputs = std::tuple_size_v<Output>;
    }
    predicate.call = [name, function = std::move(function)](const Terms& inputs) {
        // The arguments last as long as the solutions, which may refer to them.
        const auto values = [&]<std::size_t... index>(std::index_sequence<index...>) {
            using Values = std::tuple<decltype(input_value<std::remove_cvref_t<Parameters>>(name, inputs, index))...>;
            return std::make_shared<Values>(
                Values{input_value<std::remove_cvref_t<Parameters>>(name, inputs, index)...});
        }(std::index_sequence_for<Parameters...>());
        if constexpr (has_many) {
            return Solutions<Terms>([values, all = std::apply(function, *values)] { return output_terms(all.next()); });
        } else {
            std::optional<Terms> only;
            if constexpr (std::is_void_v<Given>) {
                std::apply(function, *values);
                only.emplace();
            } else if constexpr (std::is_same_v<Given, bool>) {
                only = std::apply(function, *values) ? std::optional(Terms()) : std::nullopt;
            } else {
                only = output_terms<Output>(std::apply(function, *values));
            }
            return Solutions<Terms>([only]() mutable { return std::exchange(only, std::nullopt); });
        }
    };
    return predicate;
}

} // namespace detail

} // namespace hunch
