"""Exact inference at sizes where the peers time out: queries on graphs, and long sums."""

from collections.abc import Iterator
from functools import partial

import queries
from contenders import Training
from harness import Figure, Part, Settings, main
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


PARTS: dict[str, Part] = {
    **{family: partial(queries.growing, family=family) for family in queries.FAMILIES},
    "large": queries.large,
    "carries": carries,
    "plain-rule": plain_rule,
}

if __name__ == "__main__":
    main("inference", PARTS)
