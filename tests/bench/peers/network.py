"""The network and optimiser of every driver, tuned once for all of them."""

import torch
from torch import Tensor, nn

# The quickest way to 98% of one-digit sums that we found on held-out training images, both for
# exact and for abductive training. The fall ends after three epochs.
PEAK_RATE = 6e-3
RISE_STEPS = 100
TOTAL_STEPS = 2800


class LeNet(nn.Module):
    """Maps uint8 images to logits."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(1, 6, 5),
            nn.MaxPool2d(2),
            nn.ReLU(inplace=True),
            nn.Conv2d(6, 16, 5),
            nn.MaxPool2d(2),
            nn.ReLU(inplace=True),
            nn.Flatten(),
            nn.Linear(256, 120),
            nn.ReLU(inplace=True),
            nn.Linear(120, 84),
            nn.ReLU(inplace=True),
            nn.Linear(84, 10),
        )
        for layer in self.layers:
            if isinstance(layer, nn.Conv2d):
                layer.weight.data = layer.weight.data.to(memory_format=torch.channels_last)

    def forward(self, images: Tensor) -> Tensor:
        return self.layers(images.unsqueeze(1).float().div_(255))


def learning_rate(step: int) -> float:
    """A linear rise to the peak, then a linear fall to a twentieth of it, which is kept."""
    rise = (step + 1) / RISE_STEPS
    fall = (TOTAL_STEPS - step) / (TOTAL_STEPS - RISE_STEPS)
    return PEAK_RATE * min(rise, max(fall, 0.05))


def make_optimiser(network: nn.Module) -> torch.optim.Optimizer:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    steps = 0

    # A hook, because some peers call step() themselves.
    def set_rate(*_: object) -> None:
        nonlocal steps
        optimiser.param_groups[0]["lr"] = learning_rate(steps)
        steps += 1

    optimiser.register_step_pre_hook(set_rate)
    return optimiser
