"""Saves an untrained PyTorch model as reader.pt, which rules.pl trains."""

from pathlib import Path

import torch
from torch import nn


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(1, 8, 5, stride=2),
            nn.BatchNorm2d(8),
            nn.ReLU(),
            nn.Conv2d(8, 16, 3),
            nn.MaxPool2d(2),
            nn.ReLU(),
        )
        self.dropout = nn.Dropout(0.1)
        self.scores = nn.Linear(16 * 5 * 5, 10)

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        return self.scores(self.dropout(self.features(pictures).flatten(1)))


if __name__ == "__main__":
    torch.manual_seed(1)
    torch.jit.script(Reader()).save(Path(__file__).with_name("reader.pt"))
