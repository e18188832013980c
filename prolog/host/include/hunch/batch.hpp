#pragma once

#include <hunch/term.hpp>

#include <ranges>
#include <variant>

namespace hunch {

/// An argument of a batch that has a value of its own for each query.
struct Each {
    template <std::ranges::input_range Range>
    explicit Each(Range&& range) { // NOLINT(bugprone-forwarding-reference-overload): Each is no range
        for (const std::ranges::range_value_t<Range>& value : std::forward<Range>(range)) {
            values.emplace_back(value);
        }
    }

    std::vector<Term> values;
};

namespace detail {
using BatchArgument = std::variant<Term, Each>;
}

} // namespace hunch
