"""MNIST addition: example i is 2N consecutive images, labelled with the sum of two numbers."""

import gzip
import math
import struct
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from peers.options import Options

HELD_OUT_IMAGES = 10_000


def read_idx(path: Path) -> Tensor:
    with gzip.open(path) as file:
        rank = file.read(4)[3]
        shape = struct.unpack(f">{rank}I", file.read(4 * rank))
        # Read in pieces, or a second copy of the images would count towards peak memory.
        data = bytearray(math.prod(shape))
        for start in range(0, len(data), 1 << 20):
            data[start : start + (1 << 20)] = file.read(1 << 20)
    return torch.frombuffer(data, dtype=torch.uint8).view(shape)


def place_values(digits: int) -> list[int]:
    """What each of an example's images is multiplied by in the sum."""
    return [10**place for place in reversed(range(digits))] * 2


@dataclass(frozen=True)
class Task:
    images: Tensor  # examples x 2N x 28 x 28, uint8
    labels: Tensor  # examples x 2N
    test_images: Tensor
    test_labels: Tensor

    def sums(self) -> Tensor:
        return self.labels @ torch.tensor(place_values(self.labels.shape[1] // 2))

    def images_of(self, examples: Tensor) -> Tensor:
        return self.images.index_select(0, examples).flatten(0, 1)


def load_task(options: Options) -> Task:
    def read(split: str) -> tuple[Tensor, Tensor]:
        return (
            read_idx(options.data / f"{split}-images-idx3-ubyte.gz"),
            read_idx(options.data / f"{split}-labels-idx1-ubyte.gz").long(),
        )

    images, labels = read("train")
    if options.held_out:
        test = images[-HELD_OUT_IMAGES:], labels[-HELD_OUT_IMAGES:]
        images, labels = images[:-HELD_OUT_IMAGES], labels[:-HELD_OUT_IMAGES]
    else:
        test = read("t10k")
    width = 2 * options.digits
    used = len(labels) // width * width
    return Task(images[:used].view(-1, width, 28, 28), labels[:used].view(-1, width), *test)
