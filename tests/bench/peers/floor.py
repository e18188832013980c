"""The floor: plain supervised training on the digits' own labels, with no logic at all."""

from torch import Tensor
from torch.nn.functional import cross_entropy

from peers.training import Learner, main

# Larger batches are faster in pieces whose activations stay in the cache.
PIECE = 256


class Floor(Learner):
    def learn(self, examples: Tensor) -> None:
        images = self.task.images_of(examples)
        labels = self.task.labels[examples].flatten()
        self.optimiser.zero_grad()
        for some_images, some_labels in zip(images.split(PIECE), labels.split(PIECE), strict=True):
            loss = cross_entropy(self.network(some_images), some_labels, reduction="sum")
            (loss / len(labels)).backward()
        self.optimiser.step()


if __name__ == "__main__":
    main(Floor)
