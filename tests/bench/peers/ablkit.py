"""ABLkit: abductive learning over a ground knowledge base."""

import os
from operator import mul

import numpy as np
import torch
from ablkit.bridge import SimpleBridge
from ablkit.learning import ABLModel
from ablkit.reasoning import GroundKB, Reasoner
from ablkit.utils import ABLLogger
from torch import Tensor
from torch.nn.functional import cross_entropy

from peers.task import place_values
from peers.training import Learner, main


class Sums(GroundKB):
    def __init__(self, digits: int) -> None:
        self.places = place_values(digits)
        super().__init__(list(range(10)), GKB_len_list=[2 * digits])

    def logic_forward(self, digits: list[int]) -> int:
        return sum(map(mul, self.places, digits))


class Classifier:
    """A base model over image numbers; ABLkit's BasicNN would load the images one at a time."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.images = learner.task.images.flatten(0, 1)
        self.batch = learner.options.batch * 2 * learner.options.digits

    def logits(self, rows: Tensor) -> Tensor:
        return self.learner.network(self.images.index_select(0, rows))

    @torch.inference_mode()
    def predict_proba(self, X: list[int]) -> np.ndarray:
        return torch.cat(list(map(self.logits, torch.tensor(X).split(256)))).softmax(1).numpy()

    def predict(self, X: list[int]) -> np.ndarray:
        return self.predict_proba(X).argmax(1)

    def fit(self, X: list[int], y: list[int]) -> None:
        for rows, labels in torch.tensor([X, y]).split(self.batch, dim=1):
            self.learner.descend(cross_entropy(self.logits(rows), labels))


class Bridge(SimpleBridge):
    def _maybe_eval(self, *_: object) -> None:
        """Skips the evaluation after the last loop, which no option switches off."""


class ABLkit(Learner):
    batches_per_call = 4

    def prepare(self) -> None:
        ABLLogger.get_instance("abl", log_file=os.devnull, log_level="ERROR")
        self.sums = self.task.sums()
        self.rows = torch.arange(self.task.labels.numel()).view_as(self.task.labels)
        # Weighing more revisions than the fewest is slower per example, but learns in fewer.
        more = 0 if self.options.until_accuracy is None else 2
        reasoner = Reasoner(Sums(self.options.digits), "confidence", require_more_revision=more)
        self.bridge = Bridge(ABLModel(Classifier(self)), reasoner, metric_list=[])

    def learn(self, examples: Tensor) -> None:
        self.bridge.train(
            (self.rows[examples].tolist(), None, self.sums[examples].tolist()), loops=1
        )


if __name__ == "__main__":
    main(ABLkit)
