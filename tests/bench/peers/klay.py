"""KLay: exact training through one circuit that has a root for every sum.

KLay takes circuits, not programs, so it gets the smallest circuit we know for the rule: each
column's two digits are added first, then the columns. It is spared the search for that circuit.
"""

from collections import defaultdict
from functools import reduce
from itertools import product

from torch import Tensor

# isort: split
# After torch, or KLay's wheel loads the system's C++ library, which may be too old for torch.
import klay

from peers.task import place_values
from peers.training import Learner, main

type Distribution = dict[int, klay.NodePtr]


def addition_circuit(digits: int) -> klay.Circuit:
    circuit = klay.Circuit()

    def add(left: Distribution, right: Distribution) -> Distribution:
        ways = defaultdict(list)
        for a, b in product(left, right):
            ways[a + b].append(circuit.and_node([left[a], right[b]]))
        return {total: circuit.or_node(nodes) for total, nodes in ways.items()}

    terms = [
        {place * digit: circuit.literal_node(10 * image + digit + 1) for digit in range(10)}
        for image, place in enumerate(place_values(digits))
    ]
    sums = reduce(add, map(add, terms[:digits], terms[digits:]))
    for total in sorted(sums):
        circuit.set_root(sums[total])
    return circuit


class KLay(Learner):
    def prepare(self) -> None:
        self.sums = self.task.sums()
        circuit = addition_circuit(self.options.digits)
        # The module takes batches itself, and compiling it would cost more than an epoch.
        self.circuit = circuit.to_torch_module(semiring="real", compile=False)

    def learn(self, examples: Tensor) -> None:
        digits = self.network(self.task.images_of(examples)).softmax(1).view(len(examples), -1)
        self.maximise(self.circuit(digits).gather(1, self.sums[examples, None]))


if __name__ == "__main__":
    main(KLay)
