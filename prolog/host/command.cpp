// The hunch command. This reads the arguments, and command.pl does the work.

#include "prolog/host/embedding.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <span>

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

CLI::App& add_mln_command(CLI::App& mln, const std::string& name, const std::string& description) {
    CLI::App& command = *mln.add_subcommand(name, description);
    command.add_option("-i,--input", "Declarations and formulas")->type_name("A.mln,...")->required();
    command.add_option("--seed", "The same seed gives the same result")->check(CLI::NonNegativeNumber);
    command.add_option("--hard-weight", "Give hard formulas this weight instead")->check(CLI::PositiveNumber);
    command.add_option("--limit", "The most atoms and literals to ground")->check(CLI::Range(1, 2'000'000'000));
    command.add_flag("--print-rules", "Print the input as a Prolog knowledge base, and stop");
    command.add_flag("--json", "Write the result as JSON");
    command.add_flag("--lazy,--multipleDatabases,--withEM", "Accepted, and always so");
    return command;
}

void describe_mln(CLI::App& app) {
    const auto count = CLI::Range(1, 1'000'000'000);
    CLI::App& mln = *app.add_subcommand("mln", "Markov logic with Alchemy's files. Long options may have one dash.");
    mln.require_subcommand(1);

    CLI::App& infer = add_mln_command(mln, "infer", "Infer marginals, or the most probable world");
    infer.add_option("-e,--evidence", "The evidence")->type_name("A.db,...");
    infer.add_option("-q,--query", "Predicates or atoms to infer")->type_name("P,Q(x,A)");
    infer.add_option("-f,--query-file", "Atoms to infer")->type_name("A.db,...");
    infer.add_option("-r,--result", "Write here (default: standard output)")->type_name("FILE");
    infer.add_option("--ow", "Predicates that are open although they have evidence")->type_name("P,...");
    infer.add_option("--cw", "Predicates that are closed although they have no evidence")->type_name("P,...");
    const std::array methods{
        infer.add_flag("--exact", "Exact, or else an error (default: exact where a component is small enough)"),
        infer.add_flag("--mean-field", "Mean-field"), infer.add_flag("-p,--ms", "MC-SAT with Gibbs sweeps"),
        infer.add_flag("-m,--map", "The true atoms of the most probable world"),
        infer.add_flag("-a,--map-all", "All atoms of the most probable world, with 0 or 1")};
    for (std::size_t later = 1; later < methods.size(); ++later) {
        for (CLI::Option* earlier : std::span(methods).first(later)) {
            earlier->excludes(methods.at(later));
        }
    }
    infer.add_option("--maxSteps", "Samples, or iterations of mean-field or annealing")->check(count);

    CLI::App& learn = add_mln_command(mln, "learn", "Learn weights by pseudo-likelihood");
    learn.add_option("-t,--training", "Databases, each a world of its own")->type_name("A.db,...")->required();
    learn.add_option("-o,--output", "Write here (default: standard output)")->type_name("OUT.mln");
    auto* targets = learn.add_option("--ne", "Predict these from the others (default: all)")->type_name("P,...");
    learn.add_option("--ow", "Predicates whose missing atoms are unobserved, not false")->type_name("P,...");
    auto* generative = learn.add_flag("-g,--generative", "Use Alchemy's weak prior for generative learning");
    learn.add_flag("-d,--discriminative", "The default with --ne")->needs(targets)->excludes(generative);
    learn.add_flag("--noAddUnitClauses", "Add no clause for each predicate");
    auto* deviation = learn.add_option("--priorStdDev", "Default: 2 with --ne, else 100")->check(CLI::PositiveNumber);
    learn.add_option("--priorMean", "For formulas without a weight (default: 0)")->check(CLI::Number);
    learn.add_flag("--noPrior", "Maximise the pseudo-likelihood alone")->excludes(deviation);
    learn.add_option("--gMaxIter,--dNumIter", "The most iterations of L-BFGS")->check(count);
}

/// In the reverse order that CLI11 wants. Alchemy writes long options with one dash.
std::vector<std::string> arguments_of(std::span<char*> words) {
    std::vector<std::string> arguments(words.rbegin(), words.rend());
    if (!words.empty() && arguments.back() == "mln") {
        for (std::string& word : arguments) {
            if (word.size() > 2 && word[0] == '-' && std::isalpha(static_cast<unsigned char>(word[1])) != 0) {
                word.insert(0, "-");
            }
        }
    }
    return arguments;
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

    CLI::App& explain = add_command(app, "explain", "Write an HTML page that explains a goal");
    explain.add_option("goal", "The goal to explain")->required();
    auto* page = explain.add_option("-o,--output", "Write here (default: standard output)")->type_name("FILE");
    explain.add_option("--what-if", "Fix this outcome, or this list of them")->type_name("TERM");
    explain.get_option("--json")->needs(page);

    CLI::App& train = add_command(app, "train", "Train, and save the model");
    auto* goal = train.add_option("goal", "The goal to make probable; without it, the file's own ?- train(...) runs");
    goal->needs(train.add_option("examples", "A goal whose solutions bind the examples"));
    train.add_option("-o,--output", "Save here (default: the --model file, or else KB.safetensors)")->type_name("FILE");
    train.add_option("--report", "Write an HTML page with the curves and the examples that conflict most")
        ->type_name("FILE")
        ->needs(goal);
    train.add_option("--method", "How to draw targets")->check(CLI::IsMember({"exact", "abduce", "vem"}))->needs(goal);
    train.add_option("--epochs", "Passes over the examples")->check(count)->needs(goal);
    train.add_option("--batch", "Examples in each step")->check(count)->needs(goal);
    train.add_option("--seed", "The same seed gives the same model")
        ->check(CLI::TypeValidator<std::int64_t>())
        ->needs(goal);
    train.add_option("--learning-rate", "The peak of the schedule")->check(CLI::PositiveNumber)->needs(goal);
    train.add_option("--threads", "Threads to use (default: all cores)")->check(CLI::Range(1, 1024))->needs(goal);
    train.add_option("--device", "cpu, cuda, or cuda:N for one of several GPUs")->needs(goal);
    auto* checkpoint = train.add_option("--checkpoint", "Keep the state of training here, and resume from it")
                           ->type_name("FILE")
                           ->needs(goal);
    train.add_option("--checkpoint-every", "The time between checkpoints (default: 60)")
        ->type_name("SECONDS")
        ->check(CLI::NonNegativeNumber)
        ->needs(checkpoint);

    describe_mln(app);
}

/// `name(Value)` for each option that was given.
void append_given(const CLI::App& app, std::vector<Term>& options) {
    for (const CLI::Option* option : app.parse_order()) {
        std::string name = option->get_single_name();
        std::ranges::replace(name, '-', '_');
        options.push_back(hunch::foreign::compound(name.c_str(), option->as<std::string>()));
    }
    for (const CLI::App* inner : app.get_subcommands()) {
        options.push_back(hunch::foreign::compound("command", inner->get_name()));
        append_given(*inner, options);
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
        app.parse(arguments_of(std::span(argv, argc).subspan(1)));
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
