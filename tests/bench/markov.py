"""Markov logic: accuracy on the ExpressGNN sets, and speed against einsum and pracmln."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import expressgnn
import smokers
from contenders import HUNCH
from harness import OUTPUT, Figure, Part, Settings, interleave, main, median_ratio, progress
from processes import ROOT, Outcome, run

WORK = OUTPUT / "markov"
# No published Kinship rule mentions these predicates, which are all that is known of some people.
SIBLING_RULES = "1 brother(x, y) => male(x)\n1 sister(x, y) => !male(x)\n"


def mln(*arguments: object) -> Outcome:
    return run([HUNCH, "mln", *map(str, arguments)], threads=1, timeout=120)


type Options = Mapping[str, object]


def in_one_process(action: str, calls: Sequence[Options], warm_up: Sequence[Options]) -> Outcome:
    def term(lists: Sequence[Options]) -> str:
        inner = (
            ",".join(f"{name}({json.dumps(str(value))})" for name, value in options.items())
            for options in lists
        )
        return "[" + ",".join(f"[{each}]" for each in inner).replace('"', "'") + "]"

    goal = f"timed({action}, {term(warm_up)}, {term(calls)})"
    return run([HUNCH, "query", str(ROOT / "tests/bench/markov.pl"), goal], threads=1, timeout=120)


def peer(name: str, *arguments: object) -> Outcome:
    path = f"{ROOT / 'tests/bench'}:{WORK / 'pracmln'}"
    command = [sys.executable, "-m", f"peers.{name}", *map(str, arguments)]
    return run(command, threads=1, timeout=120, variables={"PYTHONPATH": path})


def learn_from_others(parts: Sequence[expressgnn.Part]) -> None:
    """Replaces each part's unit weights by those that the other parts teach."""
    for part in parts:
        others = ",".join(str(other.training) for other in parts if other is not part)
        mln("learn", "-i", part.formulas, "-t", others, "-ne", part.queried, "-o", part.mln)


def answers(part: expressgnn.Part, *flags: str) -> dict[str, float]:
    outcome = mln("infer", "-i", part.mln, "-e", part.evidence, "-q", part.queried, *flags)
    return expressgnn.read_answers(outcome.stdout)


def precision(parts: Sequence[expressgnn.Part], *flags: str) -> float:
    return mean(expressgnn.average_precision(answers(part, *flags), part.truth) for part in parts)


def append(path: Path, text: str) -> None:
    path.write_text(path.read_text() + text)


def accuracy(settings: Settings) -> Iterator[Figure]:
    progress("UW-CSE")
    areas = expressgnn.write_parts(settings.data, "uw_cse", WORK)
    learn_from_others(areas)
    yield Figure("UW-CSE: average precision", precision(areas), (">=", 0.36))

    progress("Cora")
    splits = expressgnn.write_parts(settings.data, "cora", WORK)
    learn_from_others(splits)
    yield Figure("Cora: average precision", precision(splits), (">=", 0.82))
    for split in splits:
        unlisted = answers(split).keys() - split.truth.keys()
        append(split.evidence, "".join(f"!{atom}\n" for atom in sorted(unlisted)))
    yield Figure("Cora, unlisted pairs false as in training", precision(splits))

    progress("Kinship")
    families = expressgnn.write_parts(settings.data, "kinship", WORK)
    yield Figure("Kinship, unit weights: average precision", precision(families), (">=", 0.99))
    yield Figure("Kinship, with child closed", precision(families, "-cw", "child"))
    for family in families:
        append(family.mln, SIBLING_RULES)
    yield Figure("Kinship, with two rules on siblings added", precision(families))


def race_mean_field(settings: Settings, name: str) -> Iterator[Figure]:
    parts = expressgnn.write_parts(settings.data, name, WORK)
    calls = [
        {"input": part.mln, "evidence": part.evidence, "query": part.queried}
        | {"result": part.mln.with_name("hunch.txt"), "mean_field": "true"}
        for part in parts
    ]

    def measure(contender: str, _: int) -> Outcome:
        if contender == "hunch":
            return in_one_process("infer", calls, [])
        return peer("einsum_mean_field", parts[0].queried, *(part.mln.parent for part in parts))

    results = interleave(["hunch", "einsum"], range(settings.rounds + 1), measure)
    whole = {who: [each.seconds for each in runs] for who, runs in results.items()}
    inner = {who: [each.report()["seconds"] for each in runs] for who, runs in results.items()}
    memory = {who: [each.peak_megabytes for each in runs] for who, runs in results.items()}
    for who in results:
        yield Figure(f"{name} mean-field: {who}, seconds", median(whole[who]))
        yield Figure(f"{name} mean-field: {who}, peak MB", median(memory[who]))
    ratios = [median_ratio(each["einsum"], each["hunch"]) for each in (whole, inner, memory)]
    yield Figure(f"{name} mean-field: speed, hunch / einsum", ratios[0], (">=", 3))
    yield Figure(f"{name} mean-field: the same without either's start-up", ratios[1])
    yield Figure(f"{name} mean-field: memory, hunch / einsum", 1 / ratios[2], ("<", 1))


def mean_field(settings: Settings) -> Iterator[Figure]:
    for name in "uw_cse", "cora":
        yield from race_mean_field(settings, name)


def write(name: str, text: str) -> Path:
    WORK.mkdir(parents=True, exist_ok=True)
    (WORK / name).write_text(text)
    return WORK / name


def install_pracmln() -> None:
    """Its setup.py uses parts of distutils that it does not import."""
    with TemporaryDirectory() as folder:
        imports = "setuptools, distutils.command.install, distutils.command.build_py"
        Path(folder, "sitecustomize.py").write_text(f"import {imports}\n")
        pip = [sys.executable, "-m", "pip", "install", "--no-build-isolation", "--no-deps"]
        target = ["--target", str(WORK / "pracmln"), "pracmln==1.2.4"]
        run(pip + target, threads=1, timeout=120, variables={"PYTHONPATH": folder})


def race_learning(settings: Settings, people: int) -> Iterator[Figure]:
    """Generative learning from the files, with both programs already started."""
    rules = write("generative.mln", smokers.mln([0] * 5, ("Friends(x, y)",)))
    data = write("town.db", smokers.Town.sample(people).database(people))
    calls = [{"input": rules, "training": data}] * 50  # one is too short to time
    runs = [in_one_process("learn", calls, calls[:1]) for _ in range(settings.rounds + 1)]
    ours = median(each.report()["seconds"] for each in runs) / len(calls)
    theirs = peer("pracmln_learning", rules, data).report()
    weights = [float(line.split()[0]) for line in runs[0].stdout.splitlines()[-7:-2]]
    gap = max(abs(a - b) for a, b in zip(weights, theirs["weights"], strict=True))
    name = f"learning, {people} people"
    yield Figure(f"{name}: hunch, seconds", ours)
    yield Figure(f"{name}: pracmln, seconds", theirs["seconds"])
    yield Figure(f"{name}: largest difference of a weight", gap)
    yield Figure(f"{name}: speed, hunch / pracmln", theirs["seconds"] / ours, (">=", 1000))


def learning(settings: Settings) -> Iterator[Figure]:
    if not (WORK / "pracmln").exists():
        install_pracmln()
    for people in 50, 100, 150:
        progress(f"learning, {people} people")
        yield from race_learning(settings, people)


def scaling(settings: Settings) -> Iterator[Figure]:
    start = write("start.mln", smokers.mln([0] * 4))
    commands: dict[str, list[object]] = {}
    for people in 10_000, 100_000:
        town, learned = smokers.Town.sample(people), WORK / f"{people}.mln"
        data = write(f"{people}.db", town.database(people))
        evidence = write(f"{people}-half.db", town.database(people // 2))
        both = "Smokes,Cancer"
        commands[f"learning, {people:,}"] = ["learn", "-i", start, "-t", data, "-ne", both]
        commands[f"learning, {people:,}"] += ["-o", learned]
        commands[f"inference, {people:,}"] = ["infer", "-i", learned, "-e", evidence, "-q", both]
        commands[f"inference, {people:,}"] += ["--mean-field", "-r", WORK / "answers.txt"]
    rounds = range(1, settings.rounds + 2)
    results = interleave(list(commands), rounds, lambda name, _: mln(*commands[name]))
    for task in "learning", "inference":
        small, large = results[f"{task}, 10,000"], results[f"{task}, 100,000"]
        for measure in "seconds", "peak_megabytes":
            below, above = ([getattr(each, measure) for each in runs] for runs in (small, large))
            name = f"{task}, 100,000 people: {measure.replace('_', ' ')}"
            yield Figure(name, median(above))
            yield Figure(f"{name} / at 10,000", median_ratio(above, below), ("<=", 12))


def sampling(_: Settings) -> Iterator[Figure]:
    town, observed = smokers.Town.sample(200), 20
    rules = write("true.mln", smokers.mln(smokers.WEIGHTS))
    data = write("town.db", town.database(observed))
    progress("MC-SAT")
    query = ["-q", "Smokes,Cancer", "-ms", "-maxSteps", 100_000]
    outcome = mln("infer", "-i", rules, "-e", data, *query)
    found = expressgnn.read_answers(outcome.stdout)
    expected = town.marginals(observed, sweeps=100_000)
    error = max(abs(found[atom] - share) for atom, share in expected.items())
    yield Figure("MC-SAT, 200 people, 100,000 samples: seconds", outcome.seconds)
    yield Figure("MC-SAT, 200 people: largest error against Gibbs", error, ("<=", 0.01))


PARTS: dict[str, Part] = {
    "accuracy": accuracy,
    "mean-field": mean_field,
    "learning": learning,
    "scaling": scaling,
    "sampling": sampling,
}

if __name__ == "__main__":
    main("markov", PARTS)
