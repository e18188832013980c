"""Searches of a ground knowledge base, against libraries that scan or index it."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median
from string import ascii_lowercase

from contenders import HUNCH, quote_atom, run_peer
from harness import OUTPUT, Figure, Settings, interleave, median_ratio, progress
from processes import ContenderError, run

ENGLISH = Path("/usr/share/dict/american-english")
QUERIES = 2000
TIMEOUT = 120


@dataclass(frozen=True)
class Task:
    goal: str  # of gabl.pl
    words: Path
    queries: Path
    edits: int = 0

    def run(self, name: str, count: int = QUERIES, options: str = "") -> dict:
        progress(f"{self.queries.stem}: {name}")
        if name != "hunch":
            arguments = [name, self.words, self.queries, self.edits, count]
            return run_peer("searches", list(map(str, arguments)), 1, TIMEOUT).report()
        files = ",".join(quote_atom(str(path)) for path in (self.words, self.queries))
        goal = f"{self.goal}({files},[{options}])"
        outcome = run([HUNCH, "query", "tests/bench/gabl.pl", goal], 1, TIMEOUT)
        return outcome.report() | {"megabytes": outcome.peak_megabytes}


def written(name: str, text: str) -> Path:
    OUTPUT.mkdir(parents=True, exist_ok=True)
    (OUTPUT / name).write_text(text)
    return OUTPUT / name


def misspelling(word: str, edits: int, random: Random) -> str:
    for _ in range(edits):
        dropped, added = random.choice([(0, 1), (1, 0), (1, 1)]) if len(word) > 1 else (0, 1)
        at = random.randrange(len(word) + 1 - dropped)
        word = word[:at] + random.choice(ascii_lowercase) * added + word[at + dropped :]
    return word


def misspelled(words: Path, edits: int) -> Task:
    random = Random(edits)
    chosen = random.sample(words.read_text().splitlines(), QUERIES)
    queries = json.dumps([misspelling(word, edits, random) for word in chosen])
    return Task("nearest", words, written(f"{words.stem}-{edits}-edits.json", queries), edits)


def random_words(count: int) -> Path:
    random = Random(count)
    words = (random.choices(ascii_lowercase, k=random.randint(5, 12)) for _ in range(count))
    return written(f"words-{count}.txt", "".join("".join(word) + "\n" for word in words))


def part_numbers(count: int) -> Task:
    """Entries of 8 digits, and the calibrated scores of a recogniser that reads 81% of digits."""
    random, lead = Random(count), 2.5
    entries = [f"{number:08}" for number in random.sample(range(10**8), count)]

    def row(truth: str) -> list[float]:
        scores = [math.exp(lead * random.gauss(lead * (n == int(truth)), 1)) for n in range(10)]
        return [score / sum(scores) for score in scores]

    queries = json.dumps([list(map(row, entry)) for entry in random.sample(entries, QUERIES)])
    words = written(f"numbers-{count}.txt", "\n".join(entries) + "\n")
    return Task("confident", words, written(f"scores-{count}.json", queries))


def wrong(ours: Sequence[float], scanned: Sequence[float]) -> int:
    """The scan adds logarithms in single precision, so it may take a near tie either way."""
    return sum(not math.isclose(a, b, rel_tol=1e-4) for a, b in zip(ours, scanned, strict=False))


def race(label: str, task: Task, peers: dict[str, float], rounds: int) -> Iterator[Figure]:
    """`peers` has the target for each. The first is a scan, and checks the answers."""
    runs = interleave(
        ["hunch", *peers],
        range(rounds),
        lambda name, _: task.run(name, 40 if name == "ablkit" else QUERIES),
    )
    rates = {name: [report["rate"] for report in reports] for name, reports in runs.items()}
    for name in runs:
        yield Figure(f"{label}: queries/s, {name}", median(rates[name]))
    for name, factor in peers.items():
        ratio = median_ratio(rates["hunch"], rates[name])
        yield Figure(f"{label}: speed, hunch / {name}", ratio, (">=", factor))
    errors = wrong(runs["hunch"][0]["answers"], runs[next(iter(peers))][0]["answers"])
    yield Figure(f"{label}: answers that differ from a scan", errors, ("<=", 0))


def nearest(settings: Settings) -> Iterator[Figure]:
    if not ENGLISH.exists():
        raise ContenderError(f"{ENGLISH} is missing: it is in Debian's package wamerican")
    for edits, factor in (1, 20), (2, 10), (3, 3):
        peers: dict[str, float] = {"rapidfuzz": factor, "symspellpy": 2}
        yield from race(
            f"nearest, {edits} edits", misspelled(ENGLISH, edits), peers, settings.rounds
        )


def confident(settings: Settings) -> Iterator[Figure]:
    peers: dict[str, float] = {"numpy": 5, "ablkit": 100}
    yield from race("most confident", part_numbers(100_000), peers, settings.rounds)


def growth(label: str, small: Task, large: Task, rounds: int) -> Iterator[Figure]:
    tasks = {"small": small, "large": large}
    runs = interleave(
        list(tasks), range(rounds), lambda size, _: tasks[size].run("hunch", 0, "read_only(true)")
    )
    ratio = median_ratio(*([report["rate"] for report in runs[size]] for size in tasks))
    yield Figure(f"{label}: time, 1,000,000 / 100,000 entries", ratio, ("<=", 3))
    size = runs["large"][0]["index_bytes"] / large.words.stat().st_size
    yield Figure(f"{label}: size, index / file", size, ("<=", 10))
    errors = wrong(
        runs["large"][0]["answers"],
        large.run("rapidfuzz" if large.edits else "numpy", 100)["answers"],
    )
    yield Figure(f"{label}: answers that differ from a scan", errors, ("<=", 0))


def scaling(settings: Settings) -> Iterator[Figure]:
    files = random_words(100_000), random_words(1_000_000)
    for edits in 1, 2:
        small, large = (misspelled(words, edits) for words in files)
        yield from growth(f"nearest, {edits} edits", small, large, settings.rounds)
    for label, options in ("as facts", ""), ("read-only", "read_only(true)"):
        megabytes = large.run("hunch", 0, options)["megabytes"]
        yield Figure(f"1,000,000 words {label}: peak megabytes of the process", megabytes)
    small, large = part_numbers(100_000), part_numbers(1_000_000)
    yield from growth("most confident", small, large, settings.rounds)
