"""Run from this folder, writes its PyTorch modules and what PyTorch computes with them."""

import io
from zipfile import ZipFile

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.export import Dim


def chain() -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(1, 2, 3),
        nn.BatchNorm2d(2),
        nn.ReLU(),
        nn.Flatten(),
        nn.Dropout(0.5),
        nn.Linear(8, 3),
    )


class Tangle(nn.Module):
    """Has many kinds of argument and of result in its graph."""

    def __init__(self) -> None:
        super().__init__()
        self.chain = chain()
        self.attention = nn.MultiheadAttention(4, 2, batch_first=True)
        self.scale = torch.tensor([1.0, 2.0, 0.5])

    def forward(self, x: Tensor) -> Tensor:
        rows = x.view(x.size(0), 4, 4)
        left, right = self.attention(rows, rows, rows)[0].chunk(2, 2)
        mixed = torch.cat([right, left], 2).masked_fill(rows > 9, float("-inf"))
        ones = torch.ones(x.size(0) * 2, 3)[::2]
        return self.chain(x) * self.scale + mixed.max(1)[0][:, torch.arange(3)] * 2 + ones


class Counter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.linear = nn.Linear(16, 3)
        self.register_buffer("steps", torch.zeros(1))

    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            self.steps = self.steps + 1
        return self.linear(x.flatten(1))


def save(script: torch.jit.ScriptModule, name: str) -> None:
    """Leaves out the debugging records, which hold the paths of the sources."""
    whole = io.BytesIO()
    torch.jit.save(script, whole)
    with ZipFile(whole) as source, ZipFile(name, "w") as target:
        for record in source.infolist():
            if not record.filename.endswith(".debug_pkl"):
                target.writestr(record, source.read(record))


def export(module: nn.Module, name: str, example: Tensor, dynamic: bool = True) -> None:
    shapes = ({0: Dim.AUTO},) if dynamic else None
    program = torch.export.export(module, (example,), dynamic_shapes=shapes)
    for node in program.graph.nodes:
        for key in ("stack_trace", "nn_module_stack", "torch_fn", "from_node", "source_fn_stack"):
            node.meta.pop(key, None)
    torch.export.save(program, name)


def main() -> None:
    torch.manual_seed(1)
    inputs = torch.randn(7, 1, 4, 4)
    plain, tangle = chain(), Tangle().eval()
    plain(inputs * 3 + 1)  # moves the running statistics
    export(plain, "training.pt2", inputs)
    save(torch.jit.trace(plain, inputs, check_trace=False), "training.pt")
    plain.eval()
    fact = nn.Sequential(nn.Flatten(), nn.Linear(16, 1), nn.Sigmoid())

    save(torch.jit.script(plain), "chain.pt")
    save(torch.jit.script(nn.Sequential(plain, nn.Softmax(1))), "softmax.pt")
    save(torch.jit.script(Counter()), "counter.pt")
    save(torch.jit.trace(fact, inputs), "sigmoid.pt")
    export(plain, "three_rows.pt2", inputs[:3].clone(), dynamic=False)
    export(tangle, "tangle.pt2", inputs)
    save_file(plain.state_dict(), "chain.safetensors")
    torch.save(nn.Linear(1, 1).state_dict(), "pickled.pt")

    np.save("inputs.npy", inputs.numpy())
    with torch.no_grad():
        np.save("chain.npy", plain(inputs).softmax(1).numpy())
        np.save("tangle.npy", tangle(inputs).softmax(1).numpy())
        np.save("sigmoid.npy", fact(inputs).numpy())


if __name__ == "__main__":
    main()
