"""Learning from a dictionary: the speed of its searches, and what the examples learn."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import searches
from contenders import HUNCH, quote_atom
from harness import Figure, Part, Settings, main, progress
from plots import Axis, plot
from processes import run

METHODS = {"nearest": "no confidence", "hard": "confidence", "soft": "soft targets"}


def ask(example: str, goal: str) -> list[dict[str, Any]]:
    progress(f"{example}: {goal}")
    command = [HUNCH, "query", "--json", f"examples/gabl/{example}.pl", goal]
    return json.loads(run(command, 1, 3600).stdout)


def loading(predicate: str, path: Path) -> str:
    return f"{predicate}({quote_atom(str(path))})"


def threshold(trials: Sequence[tuple[float, float]]) -> float:
    """The first accuracy that best parts the trials whose error was halved from the others."""

    def mistakes(cut: float) -> int:
        return sum((before >= cut) != (2 * after >= 1 + before) for before, after in trials)

    return min([*sorted(before for before, _ in trials), 1], key=mistakes)


def synthetic(settings: Settings) -> Iterator[Figure]:
    load = loading("load_symbols", settings.data / "hwf")
    for task, least_noise in ("hamming", 0.55), ("equation", 0.3):
        noise = f"_Noise is {least_noise} + {1 - least_noise} * _Seed / 40"
        trial = f"trial({task}, _Noise, _Seed, Before, _After), get_dict(Method, _After, After)"
        answers = ask("synthetic", f"{load}, between(1, 40, _Seed), {noise}, {trial}")
        series = {
            label: [(row["Before"], row["After"]) for row in answers if row["Method"] == method]
            for method, label in METHODS.items()
        }
        ticks = [0, 0.2, 0.4, 0.6, 0.8, 1]
        axes = Axis("accuracy before", ticks), Axis("accuracy after", ticks)
        plot(task, f"{task.title()} task", *axes, series, lines=False)
        found = {label: threshold(trials) for label, trials in series.items()}
        papers = round(min(found["no confidence"], found["confidence"]), 4)
        for label, value in found.items():
            target = ("<", papers) if label == "soft targets" else None
            yield Figure(f"{task}: threshold, {label}", round(value, 4), target)
            harmed = max(
                (before for before, after in series[label] if after < before), default=None
            )
            yield Figure(f"{task}: best start that was harmed, {label}", harmed)
            yield Figure(f"{task}: mean accuracy after, {label}", mean(y for _, y in series[label]))


def codes(_: Settings) -> Iterator[Figure]:
    cases = "member(L, [11,13,15]), member(N, [4,10,20,40,60,80,100]), between(1, 10, _Seed)"
    worst: dict[str, dict[float, float]] = {}
    for row in ask("synthetic", f"{cases}, code_threshold(L, N, _Seed, T)"):
        sizes = worst.setdefault(f"length {row['L']}", {})
        sizes[row["N"]] = max(sizes.get(row["N"], 0), row["T"])
    axes = Axis("entries", range(0, 101, 20)), Axis("threshold", [0.5, 0.6, 0.7, 0.8, 0.9, 1])
    series = {label: list(sizes.items()) for label, sizes in worst.items()}
    plot("codes", "Random binary codes", *axes, series, lines=True)
    for label, sizes in worst.items():
        yield Figure(f"100 random words of {label}: estimated threshold", sizes[100])


def letters(settings: Settings) -> Iterator[Figure]:
    load = loading("load_letters", settings.data / "ocr" / "letter.data.gz")
    english = loading("add_english", searches.ENGLISH)
    for label, setup in ("55 words", load), ("English", f"{load}, {english}"):
        scores = "get_dict(Of, _Before, Before), get_dict(Of, _After, After)"
        for row in ask("letters", f"{setup}, experiment(20, _Before, _After), {scores}"):
            for time in "Before", "After":
                yield Figure(f"letters, {label}: accuracy, {row['Of']}, {time.lower()}", row[time])


def handwriting(settings: Settings, goal: str) -> dict[str, float]:
    load = loading("load_dhsd", settings.data / "ocr" / "dhsd")
    return {row["K"]: row["V"] for row in ask("dhsd", f"{load}, {goal}, get_dict(K, _R, V)")}


def share(settings: Settings) -> Iterator[Figure]:
    """The first epoch after the warm-up is the slowest, as the model is then least sure."""
    result = handwriting(settings, "warm_up(0.1), improve(gabl, 0.1, 1, _S), _R = _{share: _S}")
    yield Figure("DHSD: abduction's share of the first epoch", result["share"], ("<=", 0.1))


def dhsd(settings: Settings) -> Iterator[Figure]:
    full = handwriting(settings, "experiment(labelled_only, 1, test, _R)")
    yield Figure("DHSD, all labelled: accuracy", full["plain"])
    yield Figure("DHSD, all labelled: accuracy with the dictionary", full["dictionary"])
    for labelled, least in (0.05, 0.85), (0.1, 0.9):
        label, plain = f"DHSD, {labelled:.0%} labelled", {}
        for method in "labelled_only", "self_training(0.05)", "gabl":
            result = handwriting(settings, f"experiment({method}, {labelled}, test, _R)")
            plain[method] = result["plain"]
            yield Figure(f"{label}, {method}: accuracy", result["plain"])
            yield Figure(f"{label}, {method}: with the dictionary", result["dictionary"])
        gap = full["plain"] - plain["labelled_only"]
        closed = (plain["gabl"] - plain["labelled_only"]) / gap
        yield Figure(f"{label}: share of the gap closed", closed, (">=", least))
    again = "improve(gabl, 0.1, 20, _), improve(gabl, 0.1, 20, _S), measure(test, _M)"
    longer = handwriting(settings, f"warm_up(0.1), {again}, put_dict(share, _M, _S, _R)")
    label = "DHSD, 10% labelled, gabl for twice as long"
    yield Figure(f"{label}: accuracy", longer["plain"])
    yield Figure(f"{label}: with the dictionary", longer["dictionary"], (">=", 0.97))
    yield Figure(f"{label}: abduction's share of the second half", longer["share"], ("<=", 0.1))


PARTS: dict[str, Part] = {
    "nearest": searches.nearest,
    "confident": searches.confident,
    "scaling": searches.scaling,
    "share": share,
    "synthetic": synthetic,
    "codes": codes,
    "letters": letters,
    "dhsd": dhsd,
}

if __name__ == "__main__":
    main("gabl", PARTS)
