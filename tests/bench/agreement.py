"""hunch against ProbLog on random programs in their common language."""

from collections.abc import Iterator

from contenders import HUNCH, quote_atom, run_peer
from harness import OUTPUT, Figure, Settings, progress
from processes import ContenderError, run
from queries import TIMEOUT, read_values

PROGRAMS = 200


def ours(file: str) -> dict[str, float] | None:
    """None if the evidence is impossible."""
    try:
        return read_values(run([HUNCH, "run", file], 1, TIMEOUT).stdout)
    except ContenderError as error:
        if "No world agrees" not in str(error):
            raise
        return None


def theirs(file: str) -> dict[str, float] | None:
    try:
        return run_peer("problog", [file], 1, TIMEOUT).report()["values"]
    except ContenderError as error:
        if "InconsistentEvidence" not in str(error):
            raise
        return None


def agree(left: dict[str, float] | None, right: dict[str, float] | None) -> bool:
    """ProbLog also lists some answers of probability 0."""
    if left is None or right is None:
        return left is right
    return all(abs(left.get(atom, 0) - right.get(atom, 0)) < 1e-8 for atom in left | right)


def common_subset(_: Settings) -> Iterator[Figure]:
    OUTPUT.mkdir(parents=True, exist_ok=True)
    goal = f"write_programs({quote_atom(str(OUTPUT))}, {PROGRAMS})"
    run([HUNCH, "query", "tests/bench/common_subset.pl", goal], 1, TIMEOUT)
    compared = differing = 0
    for seed in range(1, PROGRAMS + 1):
        file = str(OUTPUT / f"random-{seed}.pl")
        try:
            expected = theirs(file)
        except (ContenderError, TimeoutError) as error:
            progress(f"ProbLog gives no answer for {file}: {str(error).splitlines()[-1]}")
            continue
        compared += 1
        if not agree(ours(file), expected):
            differing += 1
            progress(f"hunch and ProbLog differ on {file}")
    yield Figure(f"random programs that ProbLog answers, of {PROGRAMS}", compared)
    yield Figure("random programs on which hunch differs from it", differing, ("<=", 0))
