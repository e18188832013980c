#include "engine/error.hpp"
#include "engine/markov/database.hpp"
#include "prolog/foreign/core/markov.hpp"
#include "prolog/foreign/predicate.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace hunch::foreign {

namespace {

using markov::Entry;

/// Only a number that would be written back the same way is one.
std::optional<std::int64_t> integer_of(std::string_view text) {
    std::int64_t value = 0;
    const bool is_number = std::from_chars(text.begin(), text.end(), value).ec == std::errc();
    return is_number && fmt::to_string(value) == text ? std::optional(value) : std::nullopt;
}

/// Reads the files of one Alchemy world, and finds the constants of each type on the way.
class WorldReader {
public:
    /// From lists of `predicate(Name, Functor, Types)`, and of `Type-Constants` for the constants that are declared.
    WorldReader(Term predicates, Term types) {
        types.for_each([&](Term pair) {
            const std::string& name = type_names_.emplace_back(pair.argument(1).as<std::string>());
            type_numbers_[name] = members_.size();
            members_.emplace_back();
            pair.argument(2).for_each([&](Term constant) {
                const bool is_integer = PL_is_integer(constant.handle()) != 0;
                const auto& text = texts_.emplace_back(is_integer ? constant.written() : constant.as<std::string>());
                add_member(known(text), members_.size() - 1);
            });
        });
        predicates.for_each([&](Term term) {
            numbers_[texts_.emplace_back(term.argument(1).as<std::string>())] = predicates_.size();
            Predicate& predicate = predicates_.emplace_back();
            term.argument(3).for_each(
                [&](Term type) { predicate.types.push_back(type_numbers_.at(type.as<std::string>())); });
            predicate.name = PL_new_functor(term.argument(2).as<Atom>().handle, predicate.types.size());
            for (const Term list : predicate.lists) {
                require(PL_put_nil(list.handle()) != 0);
            }
        });
    }

    /// In a query, the mark is ignored, and a name in lower case is a variable.
    void read(std::string text, const std::string& file, bool is_query) {
        file_ = file;
        markov::read_database(texts_.emplace_back(std::move(text)), file,
                              [&](const Entry& entry) { add(entry, is_query); });
    }

    /// `atoms(True, False, Unknown, Queried)` for each predicate, the last read first.
    [[nodiscard]] std::vector<Term> atoms() const {
        std::vector<Term> terms;
        terms.reserve(predicates_.size());
        for (const auto& [name, types, lists] : predicates_) {
            terms.push_back(compound("atoms", lists[0], lists[1], lists[2], lists[3]));
        }
        return terms;
    }
    [[nodiscard]] const std::vector<std::vector<Term>>& members() const { return members_; }

private:
    struct Predicate {
        functor_t name = 0;
        std::vector<std::size_t> types;
        std::array<Term, 4> lists;
    };
    struct Constant {
        Term term;
        bool is_integer = false;
        std::vector<std::size_t> types;
    };

    Constant& known(std::string_view text) {
        const auto [entry, is_new] = constants_.try_emplace(text);
        if (Constant& constant = entry->second; is_new) {
            const auto value = integer_of(text);
            constant.is_integer = value.has_value();
            require(value ? constant.term.unify(*value) : constant.term.unify(std::string(text)));
        }
        return entry->second;
    }

    void add_member(Constant& constant, std::size_t type) {
        if (std::ranges::count(constant.types, type) == 0) {
            constant.types.push_back(type);
            members_[type].push_back(constant.term);
        }
    }

    [[noreturn]] void refuse(const Entry& entry, const std::string& problem) const {
        fail("{}:{}: {}({}): {}", file_, entry.line, entry.name, fmt::join(entry.arguments, ", "), problem);
    }

    void add(const Entry& entry, bool is_query) {
        const auto number = numbers_.find(entry.name);
        if (number == numbers_.end()) {
            refuse(entry, fmt::format("{} is not declared", entry.name));
        }
        const Predicate& predicate = predicates_[number->second];
        const std::size_t arity = predicate.types.size();
        if (entry.arguments.size() != arity && !(is_query && entry.arguments.empty())) {
            refuse(entry, fmt::format("{} is declared with {} argument(s)", entry.name, arity));
        }
        require(PL_put_functor(atom_.handle(), predicate.name) != 0);
        for (std::size_t index = 0; index < entry.arguments.size(); ++index) {
            const std::string_view text = entry.arguments[index];
            if (is_query && text.front() >= 'a' && text.front() <= 'z') {
                const auto first = std::ranges::find(entry.arguments, text) - entry.arguments.begin();
                require(atom_.argument(index + 1).unify(atom_.argument(first + 1)));
                continue;
            }
            Constant& constant = known(text);
            const std::size_t type = predicate.types[index];
            if (!constant.is_integer && !constant.types.empty() && std::ranges::count(constant.types, type) == 0) {
                refuse(entry, fmt::format("{} is of type {}, not {}. If it is of both, declare it in both.", text,
                                          type_names_[constant.types.front()], type_names_[type]));
            }
            add_member(constant, type);
            require(PL_unify_arg(index + 1, atom_.handle(), constant.term.handle()) != 0);
        }
        const std::size_t marked = entry.mark == '!' ? 1 : 2 * static_cast<std::size_t>(entry.mark == '?');
        const term_t list = predicate.lists.at(is_query ? 3 : marked).handle();
        require(PL_cons_list(list, atom_.handle(), list) != 0);
    }

    std::deque<std::string> texts_; // what the views below point into
    std::vector<std::string> type_names_;
    boost::unordered_flat_map<std::string, std::size_t> type_numbers_;
    std::vector<std::vector<Term>> members_;
    boost::unordered_flat_map<std::string_view, std::size_t> numbers_;
    std::vector<Predicate> predicates_;
    boost::unordered_flat_map<std::string_view, Constant> constants_;
    std::string file_;
    Term atom_;
};

/// One line for each `Atom-Probability`.
std::string answer_lines(const std::string& name, Term answers, bool with_probabilities) {
    std::string text;
    const Term atom, part;
    answers.for_each([&](Term answer) {
        require(PL_get_arg(1, answer.handle(), atom.handle()) != 0);
        text += name;
        std::size_t count = 0;
        while (PL_get_arg(count + 1, atom.handle(), part.handle()) != 0) {
            text += count++ == 0 ? '(' : ',';
            text +=
                PL_is_integer(part.handle()) != 0 ? fmt::to_string(part.as<std::int64_t>()) : part.as<std::string>();
        }
        text += count > 0 ? ")" : "";
        if (with_probabilities) {
            require(PL_get_arg(2, answer.handle(), part.handle()) != 0);
            fmt::format_to(std::back_inserter(text), " {:.10g}", part.as<double>());
        }
        text += '\n';
    });
    return text;
}

void define_all(const Definitions& define) {
    define("answer_lines", [](const std::string& name, Term answers, bool with_probabilities, Term lines) {
        const std::string text = answer_lines(name, answers, with_probabilities);
        return PL_unify_chars(lines.handle(), PL_STRING | REP_UTF8, text.size(), text.data()) != 0;
    });
    // `texts` has `text(File, Text, IsQuery)`.
    define("read_world", [](Term predicates, Term types, Term texts, Term atoms, Term members) {
        WorldReader reader(predicates, types);
        texts.for_each([&](Term text) {
            reader.read(text.argument(2).as<std::string>(), text.argument(1).as<std::string>(),
                        text.argument(3).as<bool>());
        });
        return atoms.unify(reader.atoms()) && members.unify(reader.members());
    });
}

const Predicates predicates(markov_module, define_all);

} // namespace

} // namespace hunch::foreign
