"""Exact queries on growing programs, against ProbLog's SDD back end."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from statistics import median

import graphs
from contenders import HUNCH, run_peer
from harness import OUTPUT, Figure, Settings, median_ratio, progress
from processes import run

TIMEOUT = 60
# ProbLog is timed again only below this, to keep the benchmark short.
REPEAT_BELOW = 10

# Each family's program of a given size, and its smallest size.
FAMILIES: dict[str, tuple[Callable[[int], str], int]] = {
    "directed": (partial(graphs.grid, undirected=False), 4),
    "undirected": (partial(graphs.grid, undirected=True), 3),
    "smokers": (graphs.smokers, 5),
}


@dataclass(frozen=True)
class Answers:
    seconds: float
    values: dict[str, float]


@cache
def solve(name: str, family: str, size: int, round_number: int) -> Answers | None:
    """None after a time-out. hunch's time is its whole process; ProbLog's omits start-up."""
    progress(f"{family} {size}, round {round_number + 1}: {name}")
    file = OUTPUT / f"{family}-{size}.pl"
    OUTPUT.mkdir(parents=True, exist_ok=True)
    file.write_text(FAMILIES[family][0](size))
    try:
        if name == "problog":
            return Answers(**run_peer(name, [str(file)], 1, TIMEOUT).report())
        outcome = run([HUNCH, "run", str(file)], 1, TIMEOUT)
    except TimeoutError:
        return None
    return Answers(outcome.seconds, read_values(outcome.stdout))


def read_values(output: str) -> dict[str, float]:
    lines = (line.rpartition(":") for line in output.splitlines())
    return {atom.strip(): float(value) for atom, _, value in lines}


def difference(ours: Answers, theirs: Answers) -> float | None:
    """The largest relative difference between the values, or None if the atoms differ."""
    if ours.values.keys() != theirs.values.keys():
        return None
    return max(abs(ours.values[atom] / value - 1) for atom, value in theirs.values.items())


def compare(family: str, size: int, rounds: int) -> Iterator[Figure]:
    label = f"{family} {size}"
    theirs, ours = solve("problog", family, size, 0), solve("hunch", family, size, 0)
    if not (theirs and ours and 1 < theirs.seconds < REPEAT_BELOW):
        rounds = 1
    their_times, our_times = [], []
    for number in range(rounds):
        answers = solve("problog", family, size, number)
        their_times.append(answers.seconds if answers else TIMEOUT)
        answers = solve("hunch", family, size, number)
        our_times.append(answers.seconds if answers else math.inf)

    note = "" if theirs else ", at least"
    yield Figure(f"{label}: seconds, problog{note}", median(their_times))
    yield Figure(f"{label}: seconds, hunch", median(our_times) if ours else None)
    speedup = median_ratio(their_times, our_times) if ours else None
    target = (">=", 20) if median(their_times) > 1 else None
    yield Figure(f"{label}: speed, hunch / problog{note}", speedup, target)
    if theirs:
        error = difference(ours, theirs) if ours else None
        yield Figure(f"{label}: relative difference of values", error, ("<=", 1e-6))


def until_timeout(family: str) -> Iterator[int]:
    """The family's sizes, up to and including the first that ProbLog does not finish."""
    for size in count(FAMILIES[family][1]):
        yield size
        if solve("problog", family, size, 0) is None:
            return


def growing(settings: Settings, family: str) -> Iterator[Figure]:
    for size in until_timeout(family):
        yield from compare(family, size, settings.rounds)


def large(_: Settings) -> Iterator[Figure]:
    reference = solve("problog", "smokers", 9, 0)
    budget = reference.seconds if reference else TIMEOUT
    for family, size in ("undirected", 6), ("smokers", 12):
        ours = solve("hunch", family, size, 0)
        name = f"{family} {size}: seconds, hunch, against problog on smokers 9"
        yield Figure(name, ours.seconds if ours else None, ("<", round(budget, 2)))
