#pragma once

#include "prolog/foreign/term.hpp"

#include <initializer_list>

namespace hunch::host {

/// Starts Prolog with these options, and loads a module of hunch's library. Prolog can start only once in a process.
void start_prolog(const std::vector<std::string>& options);
void load_module(const char* name);

/// Prolog remembers the working directory, and would not notice that the host has changed it.
void follow_working_directory();

/// Calls a predicate once. False if it fails. An exception is left pending, and PendingException thrown.
bool call(const char* module, const char* name, std::initializer_list<foreign::Term> arguments);
bool call(predicate_t predicate, std::initializer_list<foreign::Term> arguments);

/// The words for the pending exception, which this clears.
std::string take_exception();

template <class T>
foreign::Term term_of(const T& value) {
    const foreign::Term term;
    foreign::require(term.unify(value));
    return term;
}

} // namespace hunch::host
