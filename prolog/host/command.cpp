// The hunch command. This reads the arguments, and command.pl does the work.

#include "prolog/host/embedding.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace {

using hunch::foreign::Term;

constexpr int wrong_call = 2;

/// The subcommands and the toplevel all take these.
CLI::Option* add_common_options(CLI::App& app) {
    app.add_option("-m,--model", "Load this model after the knowledge base")->type_name("FILE");
    return app.add_option("kb", "The knowledge base, a Prolog file")->type_name("KB.pl");
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& description) {
    CLI::App& command = *app.add_subcommand(name, description);
    add_common_options(command)->required();
    command.add_flag("--json", "Write the result as JSON");
    return command;
}

void describe(CLI::App& app) {
    const auto count = CLI::Range(1, 1'000'000'000);
    app.set_version_flag("--version", "hunch " HUNCH_VERSION);
    app.require_subcommand(0, 1);
    add_common_options(app);

    add_command(app, "run", "Answer the query/1 goals of a knowledge base");

    CLI::App& query = add_command(app, "query", "Run a goal and print its answers");
    query.add_option("goal", "Any Prolog goal")->required();
    query.add_option("-n,--limit", "Stop after this many answers")->check(count);

    CLI::App& train = add_command(app, "train", "Train, and save the model");
    auto* goal = train.add_option("goal", "The goal to make probable; without it, the file's own ?- train(...) runs");
    goal->needs(train.add_option("examples", "A goal whose solutions bind the examples"));
    train.add_option("-o,--output", "Save here (default: the --model file, or else KB.safetensors)")->type_name("FILE");
    train.add_option("--method", "How to draw targets")->check(CLI::IsMember({"exact", "abduce"}))->needs(goal);
    train.add_option("--epochs", "Passes over the examples")->check(count)->needs(goal);
    train.add_option("--batch", "Examples in each step")->check(count)->needs(goal);
    train.add_option("--seed", "The same seed gives the same model")
        ->check(CLI::TypeValidator<std::int64_t>())
        ->needs(goal);
    train.add_option("--learning-rate", "The peak of the schedule")->check(CLI::PositiveNumber)->needs(goal);
    train.add_option("--threads", "Threads to use (default: all cores)")->check(CLI::Range(1, 1024))->needs(goal);
}

/// `name(Value)` for each option that was given.
void append_given(const CLI::App& app, std::vector<Term>& options) {
    for (const CLI::Option* option : app.parse_order()) {
        std::string name = option->get_single_name();
        std::ranges::replace(name, '-', '_');
        options.push_back(hunch::foreign::compound(name.c_str(), option->as<std::string>()));
    }
}

int run(const CLI::App& app) {
    using namespace hunch::host;
    const auto commands = app.get_subcommands();
    // Without a locale, Prolog could not name files outside ASCII.
    setenv("LANG", "C.UTF-8", 0); // NOLINT(concurrency-mt-unsafe): there is one thread yet
    start_prolog(commands.empty() ? std::vector<std::string>() : std::vector<std::string>{"-f", "none"});
    try {
        load_module("command");
        std::vector<Term> options;
        for (const CLI::App* command : commands) {
            append_given(*command, options);
        }
        append_given(app, options);
        const Term status;
        call("hunch_command", "main",
             {term_of(commands.empty() ? "toplevel" : commands[0]->get_name()), term_of(options), status});
        if (commands.empty() && status.as<int>() == 0) {
            return PL_toplevel() != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
        }
        return status.as<int>();
    } catch (const hunch::foreign::PendingException&) {
        fmt::print(stderr, "hunch: {}\n", take_exception());
        return EXIT_FAILURE;
    }
}

} // namespace

int main(int argc, char** argv) try {
    CLI::App app("Logic programming with neural predicates. Without a subcommand, opens the Prolog toplevel.", "hunch");
    describe(app);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? EXIT_SUCCESS : wrong_call;
    }
    const int status = run(app);
    PL_halt(status);
    return status;
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "hunch: %s\n", error.what()));
    return EXIT_FAILURE;
}
