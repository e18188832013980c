"""How hunch and its peers are called."""

import sys
from dataclasses import dataclass
from pathlib import Path

from harness import progress
from processes import ROOT, Outcome, run

HUNCH = str(ROOT / "build" / "bin" / "hunch")
TRAINING_TIMEOUT = 600

# DeepProbLog needs minutes for an epoch, so its driver extrapolates from this many examples, by
# digits per number. Its peak memory is then that of the few circuits it met: a lower bound.
DEEPPROBLOG_EXAMPLES = {1: 640, 2: 16}

PEER_VARIABLES = {
    "PYTHONPATH": str(Path(__file__).resolve().parent),
    # Otherwise glibc hands large activations back to the kernel after every step.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}


@dataclass(frozen=True)
class Training:
    """A run of MNIST addition."""

    data: Path
    digits: int
    threads: int
    epochs: int = 1
    batch: int = 32
    until_accuracy: float | None = None
    time_limit: float | None = None
    rule: str | None = None  # hunch only; the peers always get the plain rule

    def __str__(self) -> str:
        return f"N={self.digits}, {self.threads} thread{'s' if self.threads > 1 else ''}"


@dataclass(frozen=True)
class Trained:
    rates: list[float]  # examples a second, in each finished epoch
    seconds_to_accuracy: float | None
    extrapolated: bool
    peak_megabytes: float
    resident_megabytes: list[float]  # at the end of each epoch; hunch only


def quote_atom(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"


def run_peer(name: str, arguments: list[str], threads: int, timeout: float) -> Outcome:
    return run(
        [sys.executable, "-m", f"peers.{name}", *arguments], threads, timeout, PEER_VARIABLES
    )


def train(training: Training, name: str, seed: int) -> Trained:
    progress(f"{training}, seed {seed}: {name}")
    options = {key: value for key, value in vars(training).items() if value is not None}
    options |= {"data": str(training.data / "mnist"), "seed": seed}
    if name == "hunch":
        options["data"] = quote_atom(options["data"])
        items = ",".join(f"{key}({value})" for key, value in options.items())
        command = [HUNCH, "query", "tests/bench/addition.pl", f"bench([{items}])"]
        outcome = run(command, training.threads, TRAINING_TIMEOUT)
    else:
        options.pop("rule", None)
        if name == "deepproblog":
            options["examples"] = DEEPPROBLOG_EXAMPLES[training.digits]
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
        outcome = run_peer(name, flags, training.threads, TRAINING_TIMEOUT)

    report = outcome.report()
    return Trained(
        rates=[report["examples"] / seconds for seconds in report["epoch_seconds"]],
        seconds_to_accuracy=report["seconds_to_accuracy"],
        extrapolated=report.get("extrapolated", False),
        peak_megabytes=outcome.peak_megabytes,
        resident_megabytes=report.get("resident_megabytes", []),
    )
