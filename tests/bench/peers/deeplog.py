"""DeepLog: the program is grounded once with the sum unbound, and compiled with MV-SDD.

It is not in the benchmarks or in environment.yml: it evaluates through KLay, and requires an old
release that would slow the `klay` driver down. Run it in an environment of its own, with
pydeeplog==5.0.0, mv-sdd==0.1.0b2 and klaycircuits==0.0.5, and set DEEPLOG_VALIDATE=0.
"""

from functools import partial

import torch
from deeplog import Compiler, NetworkPredicate, SymTensor, parse_symbol, reshape, with_structure
from deeplog.grounding.prolog import SimpleGrounder, str_to_rules
from deeplog.systems.deepproblog import Solver, compile_to_module
from torch import Tensor

from peers.programs import addition_program
from peers.training import Learner, main


class DeepLog(Learner):
    def prepare(self) -> None:
        self.sums = self.task.sums()
        slots = [f"image{i}" for i in range(2 * self.options.digits)]
        program = tuple(str_to_rules(addition_program(self.options.digits)))
        goal = parse_symbol(f"addition({','.join(slots)},Sum)")
        proofs = Solver(SimpleGrounder()).get_result(program, goal)
        # The network runs outside the module, once for the whole batch.
        reader = partial(NetworkPredicate, module=torch.nn.Identity())
        compiler = Compiler(atom_builders={("net", 2, "probability"): reader})
        inputs = tuple(SymTensor([parse_symbol(slot)]) for slot in slots)
        answers = sorted(proofs.formulas, key=lambda answer: int(answer[-1][0]))
        outputs = SymTensor([with_structure(answer, "probability") for answer in answers])
        self.module = reshape(compile_to_module(proofs, compiler), inputs, outputs)

    def learn(self, examples: Tensor) -> None:
        digits = self.network(self.task.images_of(examples)).softmax(1).view(len(examples), -1, 10)
        self.maximise(self.module(*digits.split(1, dim=1)).gather(1, self.sums[examples, None]))


if __name__ == "__main__":
    main(DeepLog)
