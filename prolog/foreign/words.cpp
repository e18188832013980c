#include "prolog/foreign/words.hpp"

#include <bit>
#include <ranges>

namespace hunch::foreign {

namespace {

constexpr Symbol first_integer = 0x110000;
constexpr Symbol first_term = 2 * first_integer;

/// The symbols that are neither characters nor small natural numbers. They last as long as the process.
struct TermSymbols {
    std::mutex mutex;
    boost::unordered_flat_map<std::string, Symbol> numbers;
    std::vector<record_t> terms;
};

TermSymbols& term_symbols() {
    static TermSymbols symbols;
    return symbols;
}

/// Empty unless the term is an atom or a string. `[]` is neither.
std::optional<std::wstring_view> characters_of(Term term, unsigned kinds) {
    static_assert(sizeof(wchar_t) == sizeof(Symbol));
    std::size_t length = 0;
    wchar_t* text = nullptr;
    if (PL_get_nil(term.handle()) != 0 || PL_get_wchars(term.handle(), &length, &text, kinds | BUF_DISCARDABLE) == 0) {
        return std::nullopt;
    }
    return std::wstring_view(text, length);
}

} // namespace

Symbol symbol_of(Term term) {
    if (int number = 0; PL_is_integer(term.handle()) != 0 && PL_get_integer(term.handle(), &number) != 0 &&
                        number >= 0 && std::cmp_less(number, first_integer)) {
        return first_integer + static_cast<Symbol>(number);
    }
    const TextScope scope;
    if (const auto text = characters_of(term, CVT_ATOM); text && text->size() == 1) {
        return std::bit_cast<Symbol>(text->front());
    }
    require(PL_is_ground(term.handle()) != 0 || PL_instantiation_error(term.handle()) != 0);
    std::size_t length = 0;
    char* text = nullptr;
    require(PL_get_nchars(term.handle(), &length, &text, CVT_WRITE_CANONICAL | REP_UTF8 | CVT_EXCEPTION) != 0);
    auto& symbols = term_symbols();
    const std::scoped_lock lock(symbols.mutex);
    const auto [known, is_new] =
        symbols.numbers.try_emplace(std::string(text, length), first_term + static_cast<Symbol>(symbols.terms.size()));
    if (is_new) {
        symbols.terms.push_back(PL_record(term.handle()));
    }
    return known->second;
}

Term term_of(Symbol symbol) {
    const Term term;
    if (symbol < first_integer) {
        const auto character = std::bit_cast<wchar_t>(symbol);
        require(PL_unify_wchars(term.handle(), PL_ATOM, 1, &character) != 0);
    } else if (symbol < first_term) {
        require(term.unify(symbol - first_integer));
    } else {
        auto& symbols = term_symbols();
        const std::scoped_lock lock(symbols.mutex);
        require(PL_recorded(symbols.terms.at(symbol - first_term), term.handle()) != 0);
    }
    return term;
}

Word word_of(Term term) {
    const TextScope scope;
    if (const auto text = characters_of(term, CVT_ATOM | CVT_STRING)) {
        return {text->begin(), text->end()};
    }
    std::size_t length = 0;
    PL_skip_list(term.handle(), 0, &length);
    Word word;
    word.reserve(length);
    term.for_each([&](Term element) { word.push_back(symbol_of(element)); });
    return word;
}

Term term_of(std::span<const Symbol> word) {
    const Term list;
    require(PL_put_nil(list.handle()) != 0);
    for (const Symbol symbol : word | std::views::reverse) {
        const Term element = term_of(symbol);
        require(PL_cons_list(list.handle(), element.handle(), list.handle()) != 0);
        PL_reset_term_refs(element.handle());
    }
    return list;
}

Reading reading_of(const Program& program, Term term) {
    Reading reading;
    term.argument(1).for_each([&](Term part) {
        const auto inputs = program.inputs(part.argument(2));
        const Head head = program.head(part.argument(1), inputs.size());
        Word alphabet(head.outcomes - (head.is_ctc ? 1 : 0));
        const Term labels = part.argument(3);
        for (std::size_t at = 0; at < alphabet.size(); ++at) {
            alphabet[at] = symbol_of(labels.argument(at + 1));
        }
        reading.parts.push_back(
            {.choice = {.distribution = {}, .head = head, .inputs = inputs}, .alphabet = std::move(alphabet)});
    });
    if (const Term target = term.argument(2); target.name() == "lexicon") {
        reading.lexicon = target.argument(1).shared<Lexicon>();
    } else if (target.name() == "word") {
        reading.word = word_of(target.argument(1));
    }
    return reading;
}

} // namespace hunch::foreign
