"""What every benchmark shares: its command line, interleaved rounds, and its figures."""

import argparse
import json
import operator
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from processes import ROOT, ContenderError

OUTPUT = ROOT / "build" / "bench"
RELATIONS = {">=": operator.ge, "<=": operator.le, "<": operator.lt}


@dataclass(frozen=True)
class Settings:
    data: Path
    rounds: int


@dataclass(frozen=True)
class Figure:
    name: str
    value: float | None  # None: the contender did not get there
    target: tuple[str, float] | None = None  # a key of RELATIONS, and the bound

    def record(self) -> dict[str, object]:
        record: dict[str, object] = {"figure": self.name, "value": self.value}
        if self.target:
            relation, bound = self.target
            record["target"] = f"{relation} {bound:g}"
            record["met"] = self.value is not None and RELATIONS[relation](self.value, bound)
        return record


type Part = Callable[[Settings], Iterable[Figure]]


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def interleave[T](
    contenders: Sequence[str], rounds: Iterable[int], measure: Callable[[str, int], T]
) -> dict[str, list[T]]:
    """Measures each contender once a round. The order alternates, so that drift favours none."""
    results: dict[str, list[T]] = {name: [] for name in contenders}
    for number in rounds:
        for name in contenders if number % 2 else reversed(contenders):
            results[name].append(measure(name, number))
    return results


def median_ratio(above: Iterable[float], below: Iterable[float]) -> float:
    """The median of the ratios within the rounds that both ran, from the first on."""
    return median(a / b for a, b in zip(above, below, strict=False))


def print_table(figures: Sequence[Figure]) -> None:
    width = max(len(figure.name) for figure in figures)
    print(f"{'figure':{width}}  {'value':>9}  target")
    for figure in figures:
        value, record = figure.value, figure.record()
        shown = "none" if value is None else format(value, ",.0f" if value >= 100 else ".3g")
        verdict = "met" if record.get("met") else "MISSED"
        target = f"{record['target']:9} {verdict}" if figure.target else ""
        print(f"{figure.name:{width}}  {shown:>9}  {target}".rstrip())


def main(name: str, parts: Mapping[str, Part], rounds: int = 2) -> None:
    parser = argparse.ArgumentParser(description=f"The {name} benchmark.")
    add = parser.add_argument
    add("--data", type=Path, default=ROOT.parent / "shared" / "data", help="holds mnist/")
    add("--rounds", type=int, default=rounds, help="repeats of each timing (default: %(default)s)")
    add("--only", choices=list(parts), action="append", help="run this part; may be repeated")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    settings = Settings(arguments.data.resolve(), arguments.rounds)

    try:
        figures = [figure for part in arguments.only or parts for figure in parts[part](settings)]
    except (ContenderError, OSError) as error:
        sys.exit(f"{name}: {error}")
    print_table(figures)
    OUTPUT.mkdir(parents=True, exist_ok=True)
    records = [figure.record() for figure in figures]
    (OUTPUT / f"{name}.json").write_text(json.dumps(records, indent=2) + "\n")
