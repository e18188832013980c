#include "engine/error.hpp"

#include <fmt/ranges.h>
#include <hunch/term.hpp>

#include <algorithm>
#include <ranges>

namespace hunch {

namespace {

std::string quoted(const std::string& text, char quote) {
    std::string result(1, quote);
    for (const char letter : text) {
        if (letter == quote || letter == '\\' || letter == '\n') {
            result += '\\';
        }
        result += letter == '\n' ? 'n' : letter;
    }
    return result + quote;
}

std::string atom_text(const std::string& name) {
    const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    const auto is_word = [&](char letter) {
        return is_lower(letter) || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
               letter == '_';
    };
    const bool plain = !name.empty() && ((is_lower(name.front()) && std::ranges::all_of(name, is_word)) ||
                                         name.find_first_not_of("+-*\\^<>=~:?@#&$") == std::string::npos);
    return plain ? name : quoted(name, '\'');
}

} // namespace

Term Term::compound(std::string name, std::vector<Term> arguments) {
    Term term(std::move(name));
    term.kind_ = Kind::compound;
    term.arguments_ = std::move(arguments);
    return term;
}

Term Term::string(std::string text) {
    Term term(std::move(text));
    term.kind_ = Kind::string;
    return term;
}

std::string Term::text() const {
    const auto parts = arguments_ | std::views::transform(&Term::text);
    switch (kind_) {
    case Kind::integer: return fmt::to_string(integer_);
    case Kind::real: return fmt::format("{:#}", real_);
    case Kind::atom: return atom_text(name_);
    case Kind::string: return quoted(name_, '"');
    case Kind::list: return fmt::format("[{}]", fmt::join(parts, ","));
    case Kind::compound: return fmt::format("{}({})", atom_text(name_), fmt::join(parts, ","));
    case Kind::tensor: return fmt::format("tensor([{}])", fmt::join(tensor_.sizes(), ","));
    case Kind::other: return name_;
    case Kind::variable: break;
    }
    return "_";
}

void Term::expect(bool holds, const char* what) const {
    if (!holds) {
        fail("{} is not {}", text(), what);
    }
}

} // namespace hunch
