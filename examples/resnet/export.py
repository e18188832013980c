"""Saves a pretrained ResNet-18, less its classifier, as resnet18.pt2. Needs `pip install timm`.

The weights are timm/resnet18.a1_in1k by Ross Wightman, under the Apache 2.0 licence.
"""

import sys
from pathlib import Path

import timm
import torch

if __name__ == "__main__":
    backbone = timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=0).eval()
    example = torch.zeros(2, 3, 64, 64)
    program = torch.export.export(
        backbone, (example,), dynamic_shapes=({0: torch.export.Dim.AUTO},)
    )
    torch.export.save(program, Path(sys.argv[1]) / "resnet18.pt2")
