"""DeepProbLog: exact training with one cached circuit for each sum.

With --examples, it reports the times of full epochs, extrapolated from those examples.
"""

import sys
from collections.abc import Iterable
from time import perf_counter

# DeepProbLog imports pyswip if it is there, which fails without SWI-Prolog. ExactEngine needs
# neither, but ABLkit installs pyswip.
sys.modules["pyswip"] = None  # type: ignore[assignment]

import torch
from deepproblog.engines import ExactEngine
from deepproblog.model import Model
from deepproblog.network import Network
from deepproblog.query import Query
from problog.logic import Constant, Term
from torch import Tensor

from peers.programs import addition_program
from peers.training import Learner, Report, main


class DeepProbLog(Learner):
    def prepare(self) -> None:
        self.sums = self.task.sums()
        self.slots = [Term(f"image{i}") for i in range(2 * self.options.digits)]
        # DeepProbLog calls its networks once per example. Handing it the outputs of one call
        # for the whole batch, through an identity network, is faster and has the same gradient.
        network = Network(torch.nn.Identity(), "net")
        self.model = Model(addition_program(self.options.digits), [network], load=False)
        self.model.set_engine(ExactEngine(self.model), cache=True)

        # A circuit is only finished by its first evaluation.
        start = perf_counter()
        self.offer(torch.full((len(self.slots), 10), 0.1))
        self.compiled = self.sums[: self.options.examples].unique().tolist()
        for total in self.compiled:
            self.model.solve([self.query(0, total)])
        self.compile_seconds = perf_counter() - start

    def offer(self, rows: Iterable[Tensor]) -> None:
        self.model.add_tensor_source("batch", {(Constant(i),): row for i, row in enumerate(rows)})

    def query(self, position: int, total: int) -> Query:
        inputs = {
            slot: Term("tensor", Term("batch", Constant(row)))
            for row, slot in enumerate(self.slots, position * len(self.slots))
        }
        return Query(Term("addition", *self.slots, Constant(total)), inputs)

    def learn(self, examples: Tensor) -> None:
        outputs = self.network(self.task.images_of(examples)).softmax(1)
        leaves = [row.requires_grad_() for row in outputs.detach()]
        for leaf in leaves:
            leaf.grad = torch.zeros_like(leaf)
        self.offer(leaves)
        # One graph of scalar operations for the whole batch would be slower to differentiate.
        for position, total in enumerate(self.sums[examples].tolist()):
            (result,) = self.model.solve([self.query(position, total)])
            self.model.solver.semiring.cross_entropy(result, 1.0, weight=1 / len(examples))
        self.descend((outputs * torch.stack([leaf.grad for leaf in leaves])).sum())

    def amend(self, report: Report) -> None:
        if report.examples == len(self.sums) or not report.epoch_seconds:
            return
        first, *later = report.epoch_seconds
        scale = len(self.sums) / report.examples
        compiling = self.compile_seconds * len(self.sums.unique()) / len(self.compiled)
        report.epoch_seconds = [compiling + (first - self.compile_seconds) * scale]
        report.epoch_seconds += [seconds * scale for seconds in later]
        report.examples = len(self.sums)
        report.extrapolated = True


if __name__ == "__main__":
    main(DeepProbLog)
