#include "prolog/host/embedding.hpp"

#include "engine/error.hpp"

#include <boost/dll/runtime_symbol_info.hpp>

#include <filesystem>
#include <mutex>
#include <utility>

namespace hunch::host {

using foreign::require;
using foreign::Term;

void start_prolog(const std::vector<std::string>& options) {
    // Installing a conda package rewrites this text in the binary, so the compiler must not rely on it.
    const char* const volatile executable = HUNCH_SWIPL_EXECUTABLE;
    // Prolog keeps pointers to these for as long as the process lives.
    static auto& words = *new std::vector<std::string>{executable, "--quiet"};
    static auto& pointers = *new std::vector<char*>();
    words.insert(words.end(), options.begin(), options.end());
    for (auto& word : words) {
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
    if (PL_initialise(static_cast<int>(words.size()), pointers.data()) == 0) {
        fail("SWI-Prolog did not start");
    }
}

void load_module(const char* name) {
    // The core library lies in PACK/lib/ARCHITECTURE, wherever the pack has been put.
    const auto core = std::filesystem::canonical(boost::dll::symbol_location(foreign::functor));
    const auto file = core.parent_path().parent_path().parent_path() / "prolog" / "hunch" / name;
    const Term nothing;
    require(PL_put_nil(nothing.handle()) != 0);
    call("user", "use_module", {term_of(file.string()), nothing});
}

void follow_working_directory() {
    static std::mutex mutex;
    static auto& known = *new std::filesystem::path; // the host may still ask while its statics are destroyed
    const std::scoped_lock lock(mutex);
    std::error_code removed;
    if (const auto now = std::filesystem::current_path(removed); !removed && std::exchange(known, now) != now) {
        PL_changed_cwd();
    }
}

bool call(const char* module, const char* name, std::initializer_list<Term> arguments) {
    return call(PL_predicate(name, static_cast<int>(arguments.size()), module), arguments);
}

bool call(predicate_t predicate, std::initializer_list<Term> arguments) {
    const term_t first = PL_new_term_refs(static_cast<int>(arguments.size()));
    for (term_t next = first; const Term& argument : arguments) {
        require(PL_put_term(next++, argument.handle()) != 0);
    }
    const bool succeeded = PL_call_predicate(nullptr, PL_Q_NODEBUG | PL_Q_PASS_EXCEPTION, predicate, first) != 0;
    require(succeeded || PL_exception(nullptr) == 0);
    return succeeded;
}

std::string take_exception() {
    const term_t pending = PL_exception(nullptr);
    if (pending == 0) {
        return "a call into Prolog failed";
    }
    const Term ball(PL_copy_term_ref(pending));
    PL_clear_exception();
    try {
        const Term text;
        call("hunch_loading", "error_text", {ball, text});
        return text.as<std::string>();
    } catch (const foreign::PendingException&) {
        PL_clear_exception();
        return ball.shown();
    }
}

} // namespace hunch::host
