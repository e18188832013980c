"""The bare forward pass of a network over an IDX file of pictures, at its best batch size."""

import argparse
import json
from pathlib import Path
from time import process_time

import torch
from torch import Tensor, nn

from peers.network import LeNet

BATCHES = 64, 256, 1024
HEADER_BYTES = 16


class Strided(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(1, 32, 3, stride=2, padding=1),
            nn.ReLU(inplace=True),
            nn.Conv2d(32, 64, 3, stride=2, padding=1),
            nn.ReLU(inplace=True),
            nn.Flatten(),
            nn.Linear(64 * 7 * 7, 128),
            nn.ReLU(inplace=True),
            nn.Linear(128, 10),
        ).to(memory_format=torch.channels_last)

    def forward(self, images: Tensor) -> Tensor:
        return self.layers(images.unsqueeze(1).float().div_(255))


@torch.inference_mode()
def seconds(network: nn.Module, images: Tensor, batch: int) -> float:
    network(images[:batch])
    start = process_time()
    for some in images.split(batch):
        network(some)
    return process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=["lenet", "strided"])
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    network = LeNet() if arguments.network == "lenet" else Strided()
    data = bytearray(arguments.file.read_bytes())
    images = torch.frombuffer(data, dtype=torch.uint8, offset=HEADER_BYTES).view(-1, 28, 28)
    best = min(BATCHES, key=lambda batch: seconds(network, images[:4096], batch))
    print(json.dumps({"seconds": seconds(network, images, best)}))


if __name__ == "__main__":
    main()
