#pragma once

#include <ATen/core/Tensor.h>
#include <hunch/error.hpp>

#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace hunch {

/// A Prolog term as a C++ value. Text becomes an atom, a vector a list, and a tensor one input of a network.
class Term {
public:
    /// `other` is what C++ has no value for, such as a big integer or a rational. It has only its text.
    enum class Kind : std::uint8_t { variable, integer, real, atom, string, list, compound, tensor, other };

    Term() = default;
    template <std::integral T>
    Term(T value) : kind_(Kind::integer), integer_(static_cast<std::int64_t>(value)) {
        if constexpr (std::is_same_v<T, bool>) {
            *this = Term(value ? "true" : "false");
        } else if (std::is_unsigned_v<T> && integer_ < 0) {
            throw Error(std::to_string(value) + " does not fit a 64-bit signed integer");
        }
    }
    template <std::floating_point T>
    Term(T value) : kind_(Kind::real), real_(static_cast<double>(value)) {}
    Term(std::string name) : kind_(Kind::atom), name_(std::move(name)) {}
    Term(std::string_view name) : Term(std::string(name)) {}
    Term(const char* name) : Term(std::string(name)) {}
    /// One input, without a batch dimension. Bytes are scaled to 0..1.
    Term(at::Tensor tensor) : kind_(Kind::tensor), tensor_(std::move(tensor)) {}
    template <class T>
    Term(const std::vector<T>& elements) : kind_(Kind::list), arguments_(elements.begin(), elements.end()) {}

    static Term compound(std::string name, std::vector<Term> arguments);
    static Term string(std::string text);

    [[nodiscard]] Kind kind() const { return kind_; }
    /// Of an atom or a compound.
    [[nodiscard]] const std::string& name() const { return name_; }
    /// Of a compound, or the elements of a list.
    [[nodiscard]] const std::vector<Term>& arguments() const { return arguments_; }
    /// In canonical syntax, such as `digit(img(3),7)`.
    [[nodiscard]] std::string text() const;

    /// As a number, bool, std::string, tensor, Term, or a std::vector of these. Throws Error if it is no such value.
    /// A string is the name of an atom or the content of a string, and otherwise the term's text.
    template <class T>
    [[nodiscard]] T as() const {
        if constexpr (std::is_same_v<T, Term>) {
            return *this;
        } else if constexpr (std::is_same_v<T, bool>) {
            expect(kind_ == Kind::atom && (name_ == "true" || name_ == "false"), "true or false");
            return name_ == "true";
        } else if constexpr (std::integral<T>) {
            expect(kind_ == Kind::integer && std::in_range<T>(integer_), "an integer of the type asked for");
            return static_cast<T>(integer_);
        } else if constexpr (std::floating_point<T>) {
            expect(kind_ == Kind::integer || kind_ == Kind::real, "a number");
            return kind_ == Kind::real ? static_cast<T>(real_) : static_cast<T>(integer_);
        } else if constexpr (std::is_same_v<T, std::string>) {
            return kind_ == Kind::atom || kind_ == Kind::string ? name_ : text();
        } else if constexpr (std::is_same_v<T, at::Tensor>) {
            expect(kind_ == Kind::tensor, "a tensor");
            return tensor_;
        } else {
            expect(kind_ == Kind::list, "a list");
            T values;
            values.reserve(arguments_.size());
            for (const Term& element : arguments_) {
                values.push_back(element.as<typename T::value_type>());
            }
            return values;
        }
    }

private:
    friend class TermBridge;

    void expect(bool holds, const char* what) const;

    Kind kind_ = Kind::variable;
    std::int64_t integer_ = 0;
    double real_ = 0;
    std::string name_;
    std::vector<Term> arguments_;
    at::Tensor tensor_;
};

} // namespace hunch
