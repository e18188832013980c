"""Friends and smokers: made-up worlds, and a Gibbs sampler that shares no code with hunch."""

import math
import random
from dataclasses import dataclass

DECLARATIONS = "Friends(person, person)\nSmokes(person)\nCancer(person)\n"
FORMULAS = ["Smokes(x) => Cancer(x)", "Friends(x, y) ^ Smokes(x) => Smokes(y)"]
UNITS = ["Smokes(x)", "Cancer(x)"]
WEIGHTS = [1.5, 0.4, 0.3, -1.0]  # of FORMULAS and UNITS


def mln(weights: list[float], more: tuple[str, ...] = ()) -> str:
    pairs = zip(weights, [*FORMULAS, *UNITS, *more], strict=True)
    return DECLARATIONS + "".join(f"{weight} {formula}\n" for weight, formula in pairs)


def sigmoid(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@dataclass
class Town:
    friends: list[list[int]]  # whom each person names
    named_by: list[list[int]]
    smokes: list[bool]
    cancer: list[bool]
    draw: random.Random

    @classmethod
    def sample(cls, people: int) -> "Town":
        """Each person names four friends. The rest is drawn from the network of WEIGHTS."""
        draw = random.Random(people)
        friends = [
            [(person + step) % people for step in draw.sample(range(1, people), 4)]
            for person in range(people)
        ]
        named_by: list[list[int]] = [[] for _ in friends]
        for person, others in enumerate(friends):
            for other in others:
                named_by[other].append(person)
        town = cls(friends, named_by, [False] * people, [False] * people, draw)
        for _ in range(10):
            town.sweep(range(people))
        return town

    def sweep(self, people: range) -> list[tuple[float, float]]:
        """Redraws each person's two atoms together. Returns their conditional probabilities."""
        causes, spreads, smoking, cancer = WEIGHTS
        cancer_given = sigmoid(cancer), sigmoid(cancer + causes)
        own = smoking + math.log((math.exp(-causes) + math.exp(cancer)) / (1 + math.exp(cancer)))
        smokes, shares = self.smokes, []
        for person in people:
            pulls = sum([smokes[other] for other in self.named_by[person]])
            pulls -= sum([not smokes[other] for other in self.friends[person]])
            share = sigmoid(own + spreads * pulls)
            smokes[person] = self.draw.random() < share
            self.cancer[person] = self.draw.random() < cancer_given[smokes[person]]
            shares.append((share, share * cancer_given[1] + (1 - share) * cancer_given[0]))
        return shares

    def marginals(self, observed: int, sweeps: int) -> dict[str, float]:
        """Of everyone but the first `observed` people."""
        people = range(observed, len(self.friends))
        sums = [(0.0, 0.0)] * len(people)
        for _ in range(sweeps):
            sums = [(a + c, b + d) for (a, b), (c, d) in zip(sums, self.sweep(people), strict=True)]
        return {
            f"{name}(P{person})": total / sweeps
            for person, totals in zip(people, sums, strict=True)
            for name, total in zip(("Smokes", "Cancer"), totals, strict=True)
        }

    def database(self, observed: int) -> str:
        """All friendships, and the health of the first `observed` people."""
        lines = [f"Friends(P{a}, P{b})" for a, others in enumerate(self.friends) for b in others]
        for name, truths in ("Smokes", self.smokes), ("Cancer", self.cancer):
            lines += [f"{'' if truths[each] else '!'}{name}(P{each})" for each in range(observed)]
        return "\n".join(lines) + "\n"
