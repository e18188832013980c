"""Mean-field over dense tensors with torch.einsum, after LogicMP (Xu et al., 2023).

Each argument is a folder with a.mln and e.db, which hold clauses and facts. The conventions are
Alchemy's, and the tolerance is hunch's. Writes each folder's answers to einsum.txt.
"""

import json
import re
import string
import sys
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

import torch

ATOM = re.compile(r"(!?)(\w+)\(([^)]*)\)")
TOLERANCE = 1e-4
ITERATIONS = 100


@dataclass(frozen=True)
class Literal:
    negated: bool
    name: str
    arguments: tuple[str, ...]


def literals(line: str) -> list[Literal]:
    found = (
        Literal(sign == "!", name, tuple(each.strip(" +") for each in arguments.split(",")))
        for sign, name, arguments in ATOM.findall(line)
    )
    return list(dict.fromkeys(found))


class Network:
    def __init__(self, folder: Path, queried: list[str]) -> None:
        self.types: dict[str, tuple[str, ...]] = {}
        self.clauses: list[tuple[float, list[Literal]]] = []
        for line in (folder / "a.mln").read_text().splitlines():
            if line[0].isalpha():
                self.types[literals(line)[0].name] = literals(line)[0].arguments
            else:
                self.clauses.append((float(line.split()[0]), literals(line)))
        facts = [literals(line)[0] for line in (folder / "e.db").read_text().splitlines()]
        self.constants: dict[str, dict[str, int]] = {
            kind: {} for kinds in self.types.values() for kind in kinds
        }
        for literal in [*facts, *(each for _, clause in self.clauses for each in clause)]:
            for argument, kind in zip(literal.arguments, self.types[literal.name], strict=True):
                if not argument[0].islower():
                    self.constants[kind].setdefault(argument, len(self.constants[kind]))

        closed = {fact.name for fact in facts} - set(queried)
        self.open = [name for name in self.types if name not in closed]
        self.truth = {
            name: torch.zeros([len(self.constants[kind]) for kind in kinds])
            for name, kinds in self.types.items()
        }
        for name in closed:
            rows = [self.cell(fact) for fact in facts if fact.name == name and not fact.negated]
            self.truth[name][tuple(torch.tensor(rows).T)] = 1

    def cell(self, literal: Literal) -> tuple[int | slice, ...]:
        return tuple(
            slice(None) if argument[0].islower() else self.constants[kind][argument]
            for argument, kind in zip(literal.arguments, self.types[literal.name], strict=True)
        )

    def send(self, weight: float, clause: list[Literal], target: Literal, to: torch.Tensor) -> None:
        """Adds the expected weight of the groundings that only the target can satisfy."""
        names = sorted({each for literal in clause for each in literal.arguments})
        letters = {
            name: letter
            for name, letter in zip(names, string.ascii_letters, strict=False)
            if name[0].islower()
        }

        def axes(literal: Literal) -> str:
            return "".join(letters.get(argument, "") for argument in literal.arguments)

        field, own = to[self.cell(target)], axes(target)
        if len(set(own)) < len(own):
            field, own = field.diagonal(), own[0]
        others = [literal for literal in clause if literal is not target]
        known = "".join(map(axes, others))
        message = torch.ones(())
        if others:
            values = [self.truth[literal.name][self.cell(literal)] for literal in others]
            false = [x if each.negated else 1 - x for x, each in zip(values, others, strict=True)]
            kept = "".join(letter for letter in own if letter in known)
            message = torch.einsum(f"{','.join(map(axes, others))}->{kept}", *false)
            sizes = zip(own, field.shape, strict=True)
            message = message.reshape([size if letter in known else 1 for letter, size in sizes])
        field.add_(message, alpha=-weight if target.negated else weight)

    def solve(self) -> None:
        """Messages from the evidence alone are computed once. Updates are damped by a half."""
        bias = {name: torch.zeros_like(self.truth[name]) for name in self.open}
        coupled = []
        for weight, clause in self.clauses:
            targets = [literal for literal in clause if literal.name in self.open]
            if len(targets) == 1:
                self.send(weight, clause, targets[0], bias[targets[0].name])
            else:
                coupled += [(weight, clause, target) for target in targets]
        self.truth |= {name: field.sigmoid() for name, field in bias.items()}
        for _ in range(ITERATIONS):
            fields = {target.name: bias[target.name].clone() for _, _, target in coupled}
            for weight, clause, target in coupled:
                self.send(weight, clause, target, fields[target.name])
            change = 0.0
            for name, field in fields.items():
                step = field.sigmoid() - self.truth[name]
                self.truth[name] += step / 2
                change = max(change, float(step.abs().max()) if step.numel() else 0.0)
            if change < TOLERANCE:
                return

    def answers(self, name: str) -> list[str]:
        rows, columns = (self.constants[kind] for kind in self.types[name])
        return [
            f"{name}({row},{column}) {value:.10g}\n"
            for row, values in zip(rows, self.truth[name].tolist(), strict=True)
            for column, value in zip(columns, values, strict=True)
        ]


def main() -> None:
    queried, start = sys.argv[1].split(","), perf_counter()
    for folder in map(Path, sys.argv[2:]):
        network = Network(folder, queried)
        network.solve()
        answers = [line for name in queried for line in network.answers(name)]
        (folder / "einsum.txt").write_text("".join(answers))
    print(json.dumps({"seconds": perf_counter() - start}))


if __name__ == "__main__":
    with torch.inference_mode():
        main()
