"""The command line that every training driver shares."""

import argparse
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    data: Path
    digits: int
    threads: int
    batch: int
    seed: int
    epochs: int
    examples: int | None
    until_accuracy: float | None
    time_limit: float
    held_out: bool


def parse_options() -> Options:
    parser = argparse.ArgumentParser()
    add = parser.add_argument
    add("--data", type=Path, required=True, help="the folder of MNIST's four IDX files")
    add("--digits", type=int, default=1, help="digits per number")
    add("--threads", type=int, default=1)
    add("--batch", type=int, default=32, help="examples per optimiser step")
    add("--seed", type=int, default=1)
    add("--epochs", type=int, help="default: 1, or 10 with --until-accuracy")
    add("--examples", type=int, help="train on at most this many examples")
    add("--until-accuracy", type=float, help="stop at this sum accuracy on the test pairs")
    add("--time-limit", type=float, default=float("inf"), help="stop after so many seconds")
    add("--held-out", action="store_true", help="test on 10,000 training images, for tuning")
    arguments = parser.parse_args()
    if arguments.epochs is None:
        arguments.epochs = 1 if arguments.until_accuracy is None else 10
    return Options(**vars(arguments))
