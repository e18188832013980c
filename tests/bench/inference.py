"""Exact inference at sizes where the peers time out: queries on graphs, and long sums."""

import json
from collections.abc import Iterator
from functools import partial

import agreement
import queries
from contenders import HUNCH, Training, quote_atom, train
from harness import Figure, Part, Settings, main, progress
from processes import run
from race import Race


def carries(settings: Settings) -> Iterator[Figure]:
    for digits, first_epoch in (4, 0.9), (15, 0.8), (100, 0.5):
        training = Training(settings.data, digits, threads=1, epochs=2, rule="carries")
        race = Race(training, [], settings.rounds, floor=True)
        yield from race.raw_figures()
        for epoch, factor in enumerate([first_epoch, 0.9]):
            name = f"{training}: speed in epoch {epoch + 1}, hunch / floor"
            yield Figure(name, race.speedup("floor", epoch), (">=", factor))


def plain_rule(settings: Settings) -> Iterator[Figure]:
    training = Training(settings.data, digits=3, threads=1, rule="plain")
    # DeepProbLog would first have to find a million proofs in Python.
    race = Race(training, ["klay", "ablkit"], settings.rounds)
    yield from race.raw_figures()
    yield race.against_fastest_peer(2)


def memory(settings: Settings) -> Iterator[Figure]:
    training = Training(settings.data, digits=15, threads=1, epochs=10, rule="carries")
    first, *_, tenth = train(training, "hunch", 1).resident_megabytes
    yield Figure("N=15: resident MB after epoch 1", first)
    yield Figure("N=15: resident memory, epoch 10 / epoch 1", tenth / first, ("<=", 1.02))


def example_accuracy(example: str, goal: str) -> float:
    progress(f"{example}: {goal}")
    file = f"examples/{example}/{example}.pl"
    outcome = run([HUNCH, "query", "--json", file, goal], threads=1, timeout=3600)
    return 100 * json.loads(outcome.stdout)[0]["Share"]


def long_sums(settings: Settings) -> Iterator[Figure]:
    folder = quote_atom(str(settings.data / "mnist"))
    for digits, target in (1, 99), (4, 96), (15, 85), (100, 38):
        percent = example_accuracy("long_addition", f"run({folder}, {digits}, Share)")
        yield Figure(f"N={digits}: test sums right, %", percent, (">=", target))


def formulas(settings: Settings) -> Iterator[Figure]:
    goal = f"run({quote_atom(str(settings.data / 'hwf'))}, Share)"
    yield Figure("test formulas right, %", example_accuracy("formulas", goal), (">=", 98))


PARTS: dict[str, Part] = {
    **{family: partial(queries.growing, family=family) for family in queries.FAMILIES},
    "large": queries.large,
    "carries": carries,
    "plain-rule": plain_rule,
    "memory": memory,
    "agreement": agreement.common_subset,
    "long-sums": long_sums,
    "formulas": formulas,
}

if __name__ == "__main__":
    main("inference", PARTS)
