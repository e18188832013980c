"""Every public predicate and command at three sizes, and what the interfaces add to the work."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import smokers
import workloads
from contenders import HUNCH, quote_atom, run_peer
from harness import Figure, Part, Settings, interleave, main, median_ratio, progress
from processes import ROOT, ContenderError, Outcome, run
from workloads import WORK, program, write

CASES = "tests/bench/interfaces.pl"
SMALL = 10
TIMEOUT = 300


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    megabytes: float


def hunch(*arguments: object) -> Outcome:
    return run([HUNCH, *map(str, arguments)], threads=1, timeout=TIMEOUT)


def after_loading(file: Path, goal: str) -> Outcome:
    return hunch("query", CASES, f"consult({quote_atom(str(file))}), {goal}")


def rounds(settings: Settings, least: int = 1) -> range:
    return range(1, max(least, settings.rounds) + 1)


def require_rows(public: Sequence[str], covered: Sequence[str]) -> None:
    if missing := sorted(set(public) - set(covered)):
        raise ContenderError(f"no row times {', '.join(missing)}")


def growth(
    settings: Settings, name: str, unit: str, large: int, cost: Callable[[int], Cost]
) -> Iterator[Figure]:
    """The cost at a small size and at ten times a large one, and its growth from the large one."""
    progress(f"{name}, {unit}")
    label = f"{name}, {10 * large:,} {unit}"
    yield Figure(f"{name}, {SMALL} {unit}: ms", 1000 * cost(SMALL).cpu_seconds)
    try:
        costs = interleave(["1", "10"], rounds(settings), lambda times, _: cost(int(times) * large))
    except TimeoutError:
        yield Figure(f"{label}: time / at a tenth", None, ("<=", 12))
        return
    for field, shown, scale, ratio in (
        ("cpu_seconds", "ms", 1000, "time"),
        ("megabytes", "peak MB", 1, "memory"),
    ):
        below, above = ([getattr(each, field) for each in costs[times]] for times in ("1", "10"))
        yield Figure(f"{label}: {shown}", scale * median(above))
        yield Figure(f"{label}: {ratio} / at a tenth", median_ratio(above, below), ("<=", 12))


def predicate_cost(number: int, workload: str, size: int) -> Cost:
    file = quote_atom(str(program(workload, size)))
    outcome = hunch("query", CASES, f"time_case({number}, {size}, {file})")
    return Cost(outcome.report()["seconds"], outcome.peak_megabytes)


def predicates(settings: Settings) -> Iterator[Figure]:
    listed = hunch("query", CASES, "list_cases").report()
    cases = listed["cases"]
    require_rows(listed["public"], [name for case in cases for name in case["predicates"]])
    for number, case in enumerate(cases, 1):
        cost = partial(predicate_cost, number, case["program"])
        yield from growth(settings, " ".join(case["predicates"]), case["unit"], case["large"], cost)


# The words of the command, where {} is the program; the unit; the program; and its large size.
COMMANDS = [
    ("{}", "facts", "plain", 10_000),
    ("run {}", "facts", "road", 1000),
    ("run {}", "rules", "machine", 400),
    ("run {}", "queries under evidence", "clinic", 300),
    ("run {} --json", "queries of a network", "sums", 1500),
    ("query {} stock(Item,Shelf,Count)", "answers", "plain", 5000),
    ("query {} stock(Item,Shelf,Count) --json", "answers as JSON", "plain", 5000),
    ("explain {} reach(0) -o {out}.html", "facts", "road", 150),
    ("train {} addition(X,Y,S) pair(X,Y,S) --epochs 1 -o {out}", "examples", "sums", 1500),
    (
        "train {} addition(X,Y,S) pair(X,Y,S) --epochs 1 -o {out} --report {out}.html",
        "examples, with a report",
        "sums",
        1000,
    ),
    ("mln infer -i {mln} -e {} -q Smokes,Cancer --mean-field", "people", "alchemy", 2000),
    ("mln learn -i {mln} -t {} -ne Smokes,Cancer", "people", "alchemy", 2000),
]


def command_cost(words: str, workload: str, size: int) -> Cost:
    files = {"mln": write("town.mln", [smokers.mln(smokers.WEIGHTS)]), "out": WORK / "output"}
    outcome = hunch(*(word.format(program(workload, size), **files) for word in words.split()))
    return Cost(outcome.cpu_seconds, outcome.peak_megabytes)


def subcommands(*path: str) -> Iterator[str]:
    listing = hunch(*path, "--help").stdout.partition("SUBCOMMANDS:")[2]
    names = re.findall(r"^  (\w+)", listing, re.MULTILINE)
    if not path or not names:
        yield " ".join(["hunch", *path])
    for name in names:
        yield from subcommands(*path, name)


def commands(settings: Settings) -> Iterator[Figure]:
    names = [re.split(" [-{]", f"hunch {words}")[0] for words, *_ in COMMANDS]
    require_rows(list(subcommands()), names)
    for name, (words, unit, workload, large) in zip(names, COMMANDS, strict=True):
        yield from growth(settings, name, unit, large, partial(command_cost, words, workload))


def plain_prolog(settings: Settings) -> Iterator[Figure]:
    """The same swipl, with and without the library. Loading it is timed by start_up."""
    goals = {
        "consulting 1,000,000 facts": f"consult({quote_atom(str(program('plain', 10**6)))})",
        "consulting 50,000 rules": f"consult({quote_atom(str(program('plain_rules', 50_000)))})",
        "plain Prolog": "consult('tests/bench/plain.pl'), exercise",
    }
    starts = {"stock": "true", "hunch": "use_module(library(hunch))"}

    def seconds(goal: str, name: str, _: int) -> float:
        timed = f"call_time(({goal}), Time), get_dict(cpu, Time, Seconds), print(Seconds)"
        command = ["swipl", "-f", "none", "-g", starts[name], "-g", timed, "-t", "halt"]
        return float(run(command, threads=1, timeout=TIMEOUT).stdout)

    for label, goal in goals.items():
        progress(label)
        times = interleave(list(starts), rounds(settings), partial(seconds, goal))
        yield Figure(f"{label}: seconds, stock swipl", median(times["stock"]))
        ratio = median_ratio(times["hunch"], times["stock"])
        yield Figure(f"{label}: time, with the library / stock", ratio, ("<=", 1.1))


def start_up(settings: Settings) -> Iterator[Figure]:
    file = "tests/bench/burglary.pl"
    calls = {
        "hunch": [HUNCH, "run", file],
        "problog": [str(Path(sys.executable).with_name("problog")), file],
    }
    times = interleave(
        list(calls), rounds(settings, 9), lambda name, _: run(calls[name], 1, TIMEOUT).seconds
    )
    for name, seconds in times.items():
        yield Figure(f"ten lines, whole process: ms, {name}", 1000 * median(seconds))
    ratio = median_ratio(times["hunch"], times["problog"])
    yield Figure("ten lines, whole process: time, hunch / problog", ratio, ("<=", 0.5))


def batch_seconds(network: str, pairs: int, way: str, _: int) -> float:
    """Nobody's start-up counts. That of a command is the time that it takes for one answer."""
    file = write(f"{network}-{pairs}.pl", workloads.sums(pairs, network))
    each = "pair(_X, _Y, _Sum), prob(addition(_X, _Y, _Sum), P)"
    match way:
        case "bare":
            pictures = str(workloads.noise(2 * pairs, 28, 28))
            return run_peer("forward", [network, pictures], 1, TIMEOUT).report()["seconds"]
        case "prob/2":
            goal = f"digit(img(0), _), time_goal(forall(({each}), true))"
            return after_loading(file, goal).report()["seconds"]
        case "hunch query":
            whole = hunch("query", file, each)
        case _:
            whole = hunch("run", file)
    return whole.cpu_seconds - hunch("query", file, each, "--limit", 1).cpu_seconds


def batches(settings: Settings) -> Iterator[Figure]:
    ways = ["prob/2", "hunch query", "hunch run"]
    for network, pairs in ("lenet", 20_000), ("strided", 10_000):
        label = f"{pairs:,} sums, {network}"
        progress(label)
        measure = partial(batch_seconds, network, pairs)
        times = interleave(["bare", *ways], rounds(settings, 2), measure)
        yield Figure(f"{label}: seconds, bare forward pass", median(times["bare"]))
        for way in ways:
            speed = median_ratio(times["bare"], times[way])
            yield Figure(f"{label}: speed, {way} / bare", speed, (">=", 0.9))


QUERIES = {
    "prob/2 on rows": "prob(leans(point(_I)), _)",
    "prob/2 on numbers": "prob(glitch(_I), _)",
    "plain calls on lists": "side([_I, 1, 2, 3], _)",
}


def memory(_: Settings) -> Iterator[Figure]:
    for label, query in QUERIES.items():
        progress(label)
        goal = f"memory_after([100_000, 1_000_000], _I, {query})"
        before, after = after_loading(program("points", 10**6), goal).report()["megabytes"]
        yield Figure(f"{label}: peak MB after 1,000,000", after)
        yield Figure(f"{label}: memory after 1,000,000 / 100,000", after / before, ("<=", 1.05))


def built(target: str) -> str:
    run(["ninja", "-C", "build", target], threads=1, timeout=600)
    return str(ROOT / "build" / "bin" / target)


def host(_: Settings) -> Iterator[Figure]:
    progress("the C++ interface against the bare network")
    for line in run([built("bench_host")], threads=1, timeout=300).stdout.splitlines():
        record = json.loads(line)
        relation, _space, bound = record.get("target", "").partition(" ")
        yield Figure(record["figure"], record["value"], (relation, float(bound)) if bound else None)


def host_cost(binary: str, number: int, size: int) -> Cost:
    outcome = run([binary, str(number), str(size)], threads=1, timeout=TIMEOUT)
    return Cost(outcome.report()["seconds"], outcome.peak_megabytes)


def host_calls(settings: Settings) -> Iterator[Figure]:
    binary = built("bench_host_calls")
    WORK.mkdir(parents=True, exist_ok=True)
    cases = [json.loads(line) for line in run([binary], 1, TIMEOUT).stdout.splitlines()]
    header = (ROOT / "prolog/host/include/hunch/runtime.hpp").read_text()
    public = header.partition("public:")[2].partition("private:")[0]
    calls = re.findall(r"^    (?!using)(?=[\w\[])[^(\n]*?(\w+)\(", public, re.MULTILINE)
    require_rows(calls, [case["call"] for case in cases])
    for number, case in enumerate(cases):
        cost = partial(host_cost, binary, number)
        yield from growth(settings, f"C++ {case['call']}", case["unit"], case["large"], cost)


PARTS: dict[str, Part] = {
    "predicates": predicates,
    "commands": commands,
    "plain": plain_prolog,
    "start-up": start_up,
    "batches": batches,
    "memory": memory,
    "host": host,
    "host-calls": host_calls,
}

if __name__ == "__main__":
    main("interfaces", PARTS, rounds=1)
