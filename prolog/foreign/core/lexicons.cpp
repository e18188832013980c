#include "engine/error.hpp"
#include "engine/lexicon/distance.hpp"
#include "engine/lexicon/lines.hpp"
#include "engine/lexicon/search.hpp"
#include "engine/lexicon/threshold.hpp"
#include "prolog/foreign/predicate.hpp"
#include "prolog/foreign/words.hpp"

#include <algorithm>
#include <cmath>

namespace hunch::foreign {

namespace {

using Path = std::filesystem::path;

/// A reading, with what its networks predict now.
struct Recognised {
    Recognised(Program& program, Term term) {
        const std::shared_lock lock(program.mutex);
        reading = reading_of(program, term);
        probabilities = reading.probabilities();
        recognition = reading.recognition(probabilities);
    }

    Reading reading;
    std::vector<double> probabilities;
    Recognition recognition;
};

/// `Entry-LogProbability` for each.
bool unify_candidates(Term list, const std::vector<Candidate>& candidates) {
    std::vector<Term> pairs;
    pairs.reserve(candidates.size());
    for (const auto& [entry, log_probability] : candidates) {
        pairs.push_back(compound("-", entry, log_probability));
    }
    return list.unify(pairs);
}

Term edit_term(const Edit& edit) {
    const std::size_t position = edit.position + 1;
    if (edit.from && edit.to) {
        return compound("replace", position, term_of(*edit.from), term_of(*edit.to));
    }
    return edit.from ? compound("delete", position, term_of(*edit.from))
                     : compound("insert", position, term_of(edit.to.value_or(0)));
}

Simulation simulation_of(Term term) {
    const auto name = term.argument(1).name();
    const Abducer with_confidence = name == "hard" ? Abducer::hard : Abducer::soft;
    return {.abducer = name == "nearest" ? Abducer::nearest : with_confidence,
            .trials = term.argument(2).as<std::size_t>(),
            .seed = static_cast<std::uint64_t>(term.argument(3).as<std::int64_t>())};
}

void define_building(const Definitions& define) {
    define("words_new", [](Term words) { return words.unify(std::make_shared<WordList>()); });
    define("words_add", [](WordList& words, Term word) { words.add(word_of(word)); });
    define("words_read", [](WordList& words, const Path& path) {
        read_lines(path, [&](const Word& word, std::size_t) { words.add(word); });
    });
    define("word_line", [](const Path& path, Term word_term, Term line) {
        const Word wanted = word_of(word_term);
        std::size_t first = 0;
        read_lines(path, [&](const Word& word, std::size_t at) { first = first == 0 && word == wanted ? at : first; });
        return first > 0 && line.unify(first);
    });
    // Fails if there are no words.
    define("lexicon_new", [](WordList& words, Term lexicon) {
        return words.size() > 0 && lexicon.unify(std::make_shared<Lexicon>(std::exchange(words, {})));
    });
    define("lexicon_size", [](Lexicon& lexicon, Term entries, Term longest, Term bytes) {
        return entries.unify(lexicon.size()) && longest.unify(lexicon.longest()) && bytes.unify(lexicon.bytes());
    });
    define("lexicon_alphabet", [](Lexicon& lexicon, Term list) { return list.unify(term_of(lexicon.alphabet())); });
    define("lexicon_entry", [](Lexicon& lexicon, Entry entry, Term word) {
        return entry < lexicon.size() && word.unify(term_of(lexicon.word(entry)));
    });
    define("lexicon_number", [](Lexicon& lexicon, Term word, Term number) {
        const auto entry = lexicon.find(word_of(word));
        return entry && number.unify(*entry);
    });
}

void define_searches(const Definitions& define) {
    // `Distance-Entry` for each entry at a distance from `least` to `most`.
    define("lexicon_neighbours",
           [](Lexicon& lexicon, bool hamming, Term seen, std::size_t least, std::size_t most, Term list) {
               std::vector<Term> pairs;
               for (const auto& [distance, entry] :
                    neighbours(lexicon, word_of(seen), hamming ? Metric::hamming : Metric::edit, most)) {
                   if (distance >= least) {
                       pairs.push_back(compound("-", distance, entry));
                   }
               }
               return list.unify(pairs);
           });
    define("word_edits", [](Term from, Term to, Term list) {
        std::vector<Term> terms;
        std::ranges::transform(edits(word_of(from), word_of(to)), std::back_inserter(terms), edit_term);
        return list.unify(terms);
    });
    define("lexicon_ranked", [](Lexicon& lexicon, Term labels, bool is_ctc, Term rows, std::size_t count, Term list) {
        const Word alphabet = word_of(labels);
        Word sorted = alphabet;
        std::ranges::sort(sorted);
        if (sorted.empty() || std::ranges::adjacent_find(sorted) != sorted.end()) {
            fail("expected a list of distinct labels, and found {:.200}", labels.shown());
        }
        const std::size_t width = alphabet.size() + (is_ctc ? 1 : 0);
        std::vector<double> probabilities;
        probabilities.reserve(16 * width);
        rows.for_each([&](Term row) {
            const std::size_t before = probabilities.size();
            read(row, probabilities);
            const auto added = std::span(probabilities).subspan(before);
            if (added.size() != width || !std::ranges::all_of(added, [](double p) { return p >= 0 && p <= 1; }) ||
                std::ranges::max(added) == 0) {
                fail("expected a row of {} probabilities, and found {:.200}", width, row.shown());
            }
        });
        const Recognition recognition{.is_ctc = is_ctc,
                                      .alphabets = {is_ctc ? 1 : probabilities.size() / width, alphabet},
                                      .probabilities = probabilities};
        return unify_candidates(list, likeliest_entries(lexicon, recognition, {.count = count}));
    });
    define("lexicon_threshold", [](Lexicon& lexicon, Term simulation, Term threshold) {
        return threshold.unify(accuracy_threshold(lexicon, simulation_of(simulation)));
    });
    define("lexicon_abduced_accuracy", [](Lexicon& lexicon, Term simulation, double before, Term after) {
        return after.unify(abduced_accuracy(lexicon, before, simulation_of(simulation)));
    });
}

void define_readings(const Definitions& define) {
    define("reading_plain", [](Program& program, Term reading, Term word) {
        return word.unify(term_of(Recognised(program, reading).recognition.plain_reading()));
    });
    define("reading_word", [](Program& program, Term reading, Term word, Term probability) {
        return probability.unify(
            std::min(1.0, std::exp(Recognised(program, reading).recognition.log_probability(word_of(word)))));
    });
    define("reading_entries", [](Program& program, Term reading, std::size_t count, Term list) {
        const Recognised now(program, reading);
        return unify_candidates(list, likeliest_entries(*now.reading.lexicon, now.recognition, {.count = count}));
    });
    // Fails if no entry is possible.
    define("reading_total", [](Program& program, Term reading, Term probability) {
        const Recognised now(program, reading);
        const Lexicon& lexicon = *now.reading.lexicon;
        const auto all = likeliest_entries(lexicon, now.recognition, Breadth::everything(lexicon));
        return !all.empty() && probability.unify(std::min(1.0, std::exp(total_log_probability(all))));
    });
    define("reading_frames", [](Program& program, Term reading, Term frames) {
        return frames.unify(Recognised(program, reading).recognition.frames());
    });
    // The first word with a symbol outside the labels, or that needs more than so many frames.
    define("lexicon_misfit", [](Lexicon& lexicon, Term labels, std::size_t frames, Term word_term) {
        Word alphabet = word_of(labels);
        std::ranges::sort(alphabet);
        const auto is_label = [&](Symbol symbol) { return std::ranges::binary_search(alphabet, symbol); };
        if (std::ranges::all_of(lexicon.alphabet(), is_label) && 2 * lexicon.longest() <= frames) {
            return false;
        }
        for (Entry entry = 0; entry < lexicon.size(); ++entry) {
            if (const Word word = lexicon.word(entry);
                !std::ranges::all_of(word, is_label) || frames_needed(word) > frames) {
                return word_term.unify(term_of(word));
            }
        }
        return false;
    });
    define("word_frames", [](Term word, Term frames) { return frames.unify(frames_needed(word_of(word))); });
}

void define_all(const Definitions& define) {
    define_building(define);
    define_searches(define);
    define_readings(define);
}

const Predicates predicates("hunch_lexicons", define_all);

} // namespace

} // namespace hunch::foreign
