#pragma once

#include "engine/model/reading.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

/// An atom of one character is its code point. Any other ground term is numbered when it is first seen.
Symbol symbol_of(Term term);
Term term_of(Symbol symbol);

/// From a list of ground terms, or from a string or an atom as its characters.
Word word_of(Term term);
Term term_of(std::span<const Symbol> word);

/// From `reading([part(Head, Inputs, Labels), ...], Target)`, where Labels is a compound and Target is
/// `lexicon(Handle)`, `word(Word)` or `open`. Needs the program's lock.
Reading reading_of(const Program& program, Term term);

} // namespace hunch::foreign
