#include "engine/table/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace hunch {

namespace {

constexpr std::string_view digits = "0123456789";

std::optional<double> plain_number(std::string_view text) {
    double value = 0;
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), value);
    return problem == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool consume(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

std::string_view consume_digits(std::string_view& text) {
    const auto run = text.substr(0, text.find_first_not_of(digits));
    text.remove_prefix(run.size());
    return run;
}

} // namespace

std::optional<double> parse_number(std::string_view text, char decimal) {
    if (decimal == '.') {
        if (const auto value = plain_number(text)) {
            return value;
        }
    }
    std::string plain;
    if (consume(text, "-") || consume(text, "\u2212")) {
        plain = "-";
    } else {
        consume(text, "+");
    }
    const auto leading = consume_digits(text);
    if (leading.empty() && !text.starts_with(decimal)) {
        return std::nullopt;
    }
    plain += leading;

    const std::array<std::string_view, 6> group_marks{
        decimal == '.' ? "," : ".", " ", "\u00a0", "\u202f", "'", "\u2019"};
    const auto* mark = std::ranges::find_if(group_marks, [&](auto candidate) { return text.starts_with(candidate); });
    while (mark != group_marks.end() && consume(text, *mark)) {
        const auto group = consume_digits(text);
        if (group.size() != 3 || leading.size() > 3 || leading.starts_with('0')) {
            return std::nullopt;
        }
        plain += group;
    }
    if (consume(text, {&decimal, 1})) {
        plain += '.';
    }
    return plain_number(plain += text);
}

} // namespace hunch
