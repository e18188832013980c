"""MNIST addition of one- and two-digit numbers: speed, memory and time to accuracy."""

import math
import os
from collections.abc import Iterator
from functools import partial
from statistics import median

from contenders import Training, train
from harness import Figure, Settings, interleave, main
from race import Race

PEERS = ["klay", "ablkit", "deepproblog"]
# DeepProbLog follows the same gradients as KLay, and needs minutes for an epoch.
ACCURACY_PEERS = ["klay", "ablkit"]
THREAD_COUNTS = sorted({1, len(os.sched_getaffinity(0))})
SEEDS = [1, 2, 3]
ACCURACY_SECONDS = 30


def speed(settings: Settings, digits: int, peer_factor: float) -> Iterator[Figure]:
    for threads in THREAD_COUNTS:
        training = Training(settings.data, digits, threads, rule="plain")
        race = Race(training, PEERS, settings.rounds, floor=True)
        yield from race.raw_figures()
        yield Figure(f"{training}: images/s, hunch / floor", race.speedup("floor"), (">=", 1))
        yield race.against_fastest_peer(peer_factor)
        if digits == 1:
            name = f"{training}: speed, hunch / deepproblog"
            yield Figure(name, race.speedup("deepproblog"), (">=", 40))
        else:
            yield from memory(race)


def memory(race: Race) -> Iterator[Figure]:
    peaks = {name: median(run.peak_megabytes for run in runs) for name, runs in race.runs.items()}
    for name, peak in peaks.items():
        note = ", at least" if race.runs[name][0].extrapolated else ""
        yield Figure(f"{race.training}: peak MB, {name}{note}", peak)
    leanest = min(PEERS, key=peaks.__getitem__)
    name = f"{race.training}: peak memory, hunch / leanest peer ({leanest})"
    yield Figure(name, peaks["hunch"] / peaks[leanest], ("<=", 0.5))


def time_to_accuracy(settings: Settings) -> Iterator[Figure]:
    for threads in THREAD_COUNTS:
        training = Training(
            settings.data,
            1,
            threads,
            epochs=10,
            until_accuracy=0.98,
            time_limit=ACCURACY_SECONDS,
            rule="plain",
        )
        runs = interleave(["hunch", *ACCURACY_PEERS], SEEDS, partial(train, training))
        times = {
            name: median(r.seconds_to_accuracy or math.inf for r in runs[name]) for name in runs
        }
        for name, seconds in times.items():
            yield Figure(f"{training}: seconds to 98% of sums, {name}", finite(seconds))
        fastest = min(ACCURACY_PEERS, key=times.__getitem__)
        # If no peer got there, the time limit stands in for them, which can only overstate this.
        ratio = times["hunch"] / min(times[fastest], ACCURACY_SECONDS)
        name = f"{training}: time to 98%, hunch / fastest peer ({fastest})"
        yield Figure(name, finite(ratio), ("<=", 0.5))


def finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


if __name__ == "__main__":
    main(
        "addition",
        {
            "one-digit": partial(speed, digits=1, peer_factor=1.5),
            "two-digits": partial(speed, digits=2, peer_factor=2),
            "accuracy": time_to_accuracy,
        },
    )
