"""GBPGR: the three tasks, the ablations, and what rules cost. docs/gbpgr.md has the method."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from harness import Figure, Settings, interleave, main, median_ratio, progress
from processes import ROOT, run

EXAMPLES = ROOT / "examples" / "gbpgr"
DRIVER = Path(__file__).with_suffix(".pl")
ABLATIONS = {
    "whole": [],
    "without the symbolic module": ["beta(0)", "gamma(0)"],
    "half the task loss": ["alpha(0.5)"],
    "without the observed cross-entropy": ["gamma(0)"],
}
SEEDS = (1, 2, 3)

type Figures = dict[str, float]


def ask(example: str, goal: str) -> Figures:
    """Runs a goal that binds Figures, on one thread. Rules is a file for generated rules."""
    with tempfile.TemporaryDirectory() as folder:
        rules = json.dumps(f"{folder}/rules.pl")
        whole = (
            f"consult({json.dumps(str(DRIVER))}), Rules = {rules}, {goal}, report(Figures), halt"
        )
        command = ["hunch", "query", str(EXAMPLES / f"{example}.pl"), whole]
        return run(command, threads=1, timeout=3600).report()


def folder(settings: Settings, name: str) -> str:
    return json.dumps(str(settings.data / name))


def listed(options: list[str]) -> str:
    return f"[{', '.join(options)}]"


def sums(settings: Settings, count: int, options: list[str]) -> Figures:
    progress(f"{count} sums {listed(options)}")
    load = f"load_digits({folder(settings, 'mnist')})"
    return ask("digits", f"{load}, experiment({count}, {listed(options)}, Figures)")


def zero_shot(settings: Settings, options: list[str]) -> Figures:
    progress(f"animals {listed(options)}")
    load = f"load_animals({folder(settings, 'awa2')}, idx, Rules), split(standard)"
    return ask("animals", f"{load}, experiment({listed(options)}, Figures)")


def visual(settings: Settings, goal: str, rules: str = "Rules") -> Figures:
    progress(f"relationships: {goal}")
    return ask(
        "relationships", f"load_relationships({folder(settings, 'vrd')}, test, {rules}), {goal}"
    )


def digits(settings: Settings) -> Iterator[Figure]:
    for count, target in ((30_000, 98), (300, 80)):
        found = sums(settings, count, ["seed(1)"])
        direct = sums(settings, count, ["seed(1)", "beta(0)"])
        yield Figure(f"sums from {count:,} examples, %", 100 * found["sums"], (">=", target))
        yield Figure(
            "  two-digit sums by a new rule, %",
            100 * found["two_digit_sums"],
            (">=", 96) if count > 300 else None,
        )
        yield Figure("  a network that predicts the sum directly, %", 100 * direct["sums"])


def animals(settings: Settings) -> Iterator[Figure]:
    runs = [zero_shot(settings, [f"seed({seed})"]) for seed in SEEDS]
    yield Figure(
        "unseen animal classes, %", 100 * mean(each["inductive"] for each in runs), (">=", 42)
    )
    yield Figure(
        "  with their pictures unlabelled, %",
        100 * mean(each["transductive"] for each in runs),
        (">=", 48),
    )


def relationships(settings: Settings) -> Iterator[Figure]:
    targets = {
        "all task_network_top_1": 57,
        "zero_shot task_network_top_1": 25,
        "net": 25,
        "predicate": 90,
    }
    measures = "predicates(A), repairs(B), faithfulness(500, C), detections(noisy, D)"
    found = visual(settings, f"learn([seed(1)]), {measures}, append([A, B, C, D], Figures)")
    for name, share in found.items():
        yield Figure(
            f"VRD {name}, %", 100 * share, (">=", targets[name]) if name in targets else None
        )


def cost(settings: Settings) -> Iterator[Figure]:
    seconds = interleave(
        ["Rules", "none"],
        range(settings.rounds),
        lambda rules, _: visual(settings, "epoch_seconds(learn, Figures)", rules)["seconds"],
    )
    yield Figure(
        "a VRD epoch with all rules / without",
        median_ratio(seconds["Rules"], seconds["none"]),
        ("<=", 1.5),
    )


def ablations(settings: Settings) -> Iterator[Figure]:
    for variant, options in ABLATIONS.items():
        runs: dict[str, list[float]] = {}
        for seed in SEEDS:
            seeded = [f"seed({seed})", *options]
            found = {"300 sums": sums(settings, 300, seeded)["sums"], **zero_shot(settings, seeded)}
            found |= visual(
                settings, f"learn({listed([*seeded, 'epochs(3)'])}), task_top_1(Figures)"
            )
            for name, share in found.items():
                runs.setdefault(name, []).append(100 * share)
        for name, shares in runs.items():
            yield Figure(f"{variant}: {name}, %", mean(shares))
            yield Figure(f"{variant}: {name}, range", max(shares) - min(shares))


if __name__ == "__main__":
    main(
        "gbpgr", {part.__name__: part for part in (digits, animals, relationships, cost, ablations)}
    )
