"""The ExpressGNN data sets, rewritten as Alchemy's files, and the score of an answer."""

import gzip
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

PARTS = {
    "uw_cse": ["ai", "graphics", "language", "systems", "theory"],
    "cora": ["S1", "S2", "S3", "S4", "S5"],
    "kinship": ["S1", "S2", "S3", "S4", "S5"],
}


def lines(path: Path) -> list[str]:
    packed = path.with_suffix(".gz")
    text = gzip.decompress(packed.read_bytes()).decode() if packed.exists() else path.read_text()
    return [line.strip() for line in text.splitlines() if line.strip()]


@dataclass(frozen=True)
class Part:
    """`mln` has the published unit weights and `formulas` has none. `training` has the truth."""

    mln: Path
    formulas: Path
    evidence: Path
    training: Path
    truth: dict[str, bool]

    @property
    def queried(self) -> str:
        return ",".join(sorted({atom.split("(")[0] for atom in self.truth}))


def write_part(source: Path, folder: Path) -> Part:
    folder.mkdir(parents=True, exist_ok=True)
    predicates, rules, facts, queries = (
        lines(source / name) for name in ("predicates", "rules", "facts", "queries")
    )
    truth = {query.lstrip("!").replace(" ", ""): query[0] != "!" for query in queries}
    part = Part(folder / "a.mln", folder / "f.mln", folder / "e.db", folder / "t.db", truth)
    part.mln.write_text("\n".join([*predicates, *rules, ""]))
    # As in ExpressGNN and LogicMP, a rule has one weight, and `+` means nothing.
    formulas = [re.sub(r"^\S+\s+|\+", "", rule) for rule in rules]
    part.formulas.write_text("\n".join([*predicates, *formulas, ""]))
    part.evidence.write_text("\n".join([*facts, ""]))
    part.training.write_text("\n".join([*facts, *queries, ""]))
    return part


def write_parts(data: Path, name: str, folder: Path) -> list[Part]:
    source = data / "mln" / "expressgnn" / name
    return [write_part(source / part, folder / name / part) for part in PARTS[name]]


def read_answers(text: str) -> dict[str, float]:
    return {atom: float(number) for atom, number in map(str.split, text.splitlines())}


def average_precision(answers: Mapping[str, float], truth: Mapping[str, bool]) -> float:
    """Tied atoms count as one step, as in scikit-learn. An atom without an answer scores 0."""
    steps: dict[float, list[bool]] = {}
    for atom, is_true in truth.items():
        steps.setdefault(answers.get(atom, 0.0), []).append(is_true)
    total, seen, hits = 0.0, 0, 0
    for _, labels in sorted(steps.items(), reverse=True):
        seen, hits = seen + len(labels), hits + sum(labels)
        total += sum(labels) * hits / seen
    return total / hits
