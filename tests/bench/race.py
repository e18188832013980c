"""Compares the training speed of hunch with that of others."""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import median

from contenders import Trained, Training, train
from harness import Figure, interleave, median_ratio

# A peer that the fastest one beats by more than the machine's drift runs in the first round only.
DRIFT = 1.5


class Race:
    def __init__(
        self, training: Training, peers: Sequence[str], rounds: int, floor: bool = False
    ) -> None:
        self.training = training
        self.peers = peers
        measure = partial(train, training)
        always = ["floor", "hunch"] if floor else ["hunch"]
        self.runs: dict[str, list[Trained]] = interleave([*always, *peers], [1], measure)
        best = max((self.rates(peer)[0] for peer in peers), default=0)
        close = [peer for peer in peers if self.rates(peer)[0] * DRIFT >= best]
        for name, runs in interleave([*always, *close], range(2, rounds + 1), measure).items():
            self.runs[name] += runs

    def rates(self, name: str, epoch: int = 0) -> list[float]:
        return [run.rates[epoch] for run in self.runs[name]]

    def speedup(self, name: str, epoch: int = 0) -> float:
        return median_ratio(self.rates("hunch", epoch), self.rates(name, epoch))

    def against_fastest_peer(self, factor: float) -> Figure:
        fastest = min(self.peers, key=self.speedup)
        name = f"{self.training}: speed, hunch / fastest peer ({fastest})"
        return Figure(name, self.speedup(fastest), (">=", factor))

    def raw_figures(self) -> Iterator[Figure]:
        for name, runs in self.runs.items():
            note = ", extrapolated" if runs[0].extrapolated else ""
            for epoch in range(self.training.epochs):
                figure = f"{self.training}: examples/s in epoch {epoch + 1}, {name}{note}"
                yield Figure(figure, median(self.rates(name, epoch)))
