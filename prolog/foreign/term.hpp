#pragma once

// Conversions between Prolog terms and C++ values. Each throws PendingException when Prolog has raised an error.

#include "engine/interrupt.hpp"

#include <SWI-Prolog.h>

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

namespace hunch::foreign {

/// Unwinds C++ while a Prolog exception waits. Not a std::exception, so that no handler on the way takes it for one.
struct PendingException {};

inline void require(bool succeeded) {
    if (!succeeded) {
        throw PendingException();
    }
}

/// Frees the text that Prolog hands out meanwhile. Prolog itself does so only when a foreign predicate returns, which a
/// host's call is not, and it ends the process if a million texts wait for that.
class TextScope {
public:
    TextScope() { PL_mark_string_buffers(&mark_); }
    TextScope(const TextScope&) = delete;
    TextScope& operator=(const TextScope&) = delete;
    ~TextScope() { PL_release_string_buffers_from_mark(mark_); }

private:
    buf_mark_t mark_ = 0;
};

struct Atom {
    atom_t handle;
    [[nodiscard]] std::string text() const;
};

class Term {
public:
    Term() : handle_(PL_new_term_ref()) { require(handle_ != 0); }
    explicit Term(term_t handle) : handle_(handle) {}

    [[nodiscard]] term_t handle() const { return handle_; }
    /// Another reference to the same term.
    [[nodiscard]] Term copy() const {
        const term_t other = PL_copy_term_ref(handle_);
        require(other != 0);
        return Term(other);
    }
    /// Counts from 1.
    [[nodiscard]] Term argument(std::size_t index) const;
    [[nodiscard]] bool has_functor(functor_t functor) const { return PL_is_functor(handle_, functor) != 0; }
    /// Of an atom or a compound.
    [[nodiscard]] std::string name() const;
    /// As writeq/1 writes it.
    [[nodiscard]] std::string written() const;
    /// The same for a message: only the start of a long, deep or cyclic term.
    [[nodiscard]] std::string shown() const;

    template <class T>
    [[nodiscard]] T as() const {
        T value{};
        read(*this, value);
        return value;
    }

    /// `visit` must not keep its term, which is reused.
    template <class Visit>
    void for_each(const Visit& visit) const {
        require(PL_skip_list(handle_, 0, nullptr) != PL_CYCLIC_TERM || PL_type_error("list", handle_) != 0);
        const Term tail = copy();
        const Term head;
        for (InterruptTimer timer; PL_get_list(tail.handle_, head.handle_, tail.handle_) != 0; timer.tick()) {
            visit(head);
        }
        require(PL_get_nil_ex(tail.handle_) != 0);
    }

    [[nodiscard]] bool unify(Term other) const { return PL_unify(handle_, other.handle_) != 0; }
    [[nodiscard]] bool unify(bool value) const { return PL_unify_bool(handle_, static_cast<int>(value)) != 0; }
    [[nodiscard]] bool unify(double value) const { return PL_unify_float(handle_, value) != 0; }
    /// As an atom.
    [[nodiscard]] bool unify(const std::string& text) const;
    [[nodiscard]] bool unify(const char* text) const { return unify(std::string(text)); }
    template <std::integral T>
    [[nodiscard]] bool unify(T value) const {
        return PL_unify_int64(handle_, static_cast<std::int64_t>(value)) != 0;
    }
    template <class T>
    [[nodiscard]] bool unify(const std::vector<T>& values) const {
        const Term tail = copy();
        const Term head;
        for (const T& value : values) {
            if (PL_unify_list(tail.handle_, head.handle_, tail.handle_) == 0 || !head.unify(value)) {
                return false;
            }
        }
        return PL_unify_nil(tail.handle_) != 0;
    }
    /// As a handle, which shares the object until it is released.
    template <class T>
    [[nodiscard]] bool unify(const std::shared_ptr<T>& object) const {
        return unify_handle(object, typeid(T));
    }

    /// Whether this is a handle of such an object, and not yet released.
    template <class T>
    [[nodiscard]] bool holds() const {
        return holds(typeid(T));
    }
    /// The object behind a handle.
    template <class T>
    [[nodiscard]] T& object() const {
        return *static_cast<T*>(handled(typeid(T)).get());
    }
    template <class T>
    [[nodiscard]] std::shared_ptr<T> shared() const {
        return std::static_pointer_cast<T>(handled(typeid(T)));
    }
    /// Drops a handle's share now. The garbage collector would do so late, as it can't see the object's size.
    void release() const;

private:
    [[nodiscard]] bool holds(const std::type_info& type) const;
    [[nodiscard]] bool unify_handle(std::shared_ptr<void> object, const std::type_info& type) const;
    [[nodiscard]] const std::shared_ptr<void>& handled(const std::type_info& type) const;

    term_t handle_;
};

void read(Term term, Atom& value);
void read(Term term, bool& value);
void read(Term term, double& value);
void read(Term term, std::string& value);
void read(Term term, std::filesystem::path& value);

template <std::integral T>
void read(Term term, T& value) {
    std::int64_t wide = 0;
    require(PL_get_int64_ex(term.handle(), &wide) != 0);
    require(std::in_range<T>(wide) || PL_representation_error("integer") != 0);
    value = static_cast<T>(wide);
}

template <class T>
void read(Term term, std::vector<T>& values) {
    term.for_each([&](Term element) { read(element, values.emplace_back()); });
}

functor_t functor(const char* name, std::size_t arity);

template <class... Values>
Term compound(const char* name, const Values&... values) {
    const Term term;
    require(PL_unify_functor(term.handle(), functor(name, sizeof...(values))) != 0);
    std::size_t index = 0;
    (require(term.argument(++index).unify(values)), ...);
    return term;
}

[[noreturn]] void raise(Term ball);

} // namespace hunch::foreign
