"""The timed loop that every training driver shares."""

import gc
import json
from dataclasses import asdict, dataclass, field
from time import perf_counter

import torch
from torch import Tensor

from peers.network import LeNet, make_optimiser
from peers.options import Options, parse_options
from peers.task import Task, load_task

CHECKS_PER_EPOCH = 4


@dataclass
class Report:
    examples: int
    epoch_seconds: list[float] = field(default_factory=list)
    seconds_to_accuracy: float | None = None
    accuracy: float | None = None
    extrapolated: bool = False


class Learner:
    """A peer's side of training. The time of `prepare` counts towards the first epoch."""

    batches_per_call = 1

    def __init__(self, task: Task, options: Options) -> None:
        self.task = task
        self.options = options
        self.network = LeNet()
        self.optimiser = make_optimiser(self.network)

    def prepare(self) -> None:
        """Builds the examples, grounds and compiles."""

    def learn(self, examples: Tensor) -> None:
        """Trains on the examples with these numbers."""
        raise NotImplementedError

    def amend(self, report: Report) -> None:
        """Has the last word on the report."""

    def descend(self, loss: Tensor) -> None:
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()

    def maximise(self, probabilities: Tensor) -> None:
        self.descend(-probabilities.clamp_min(1e-30).log().mean())


@torch.inference_mode()
def sum_accuracy(learner: Learner) -> float:
    """The share of test pairs whose one-digit sum is right, whatever was trained on."""
    task = learner.task
    digits = torch.cat([learner.network(part).argmax(1) for part in task.test_images.split(250)])
    errors = (digits - task.test_labels).view(-1, 2).sum(1)
    return int((errors == 0).sum()) / len(errors)


def train(learner: Learner) -> Report:
    options = learner.options
    available = len(learner.task.labels)
    report = Report(examples=min(available, options.examples or available))
    shuffler = torch.Generator().manual_seed(options.seed)

    start = perf_counter()
    learner.prepare()
    gc.freeze()  # Spares the peer full collections over its libraries and knowledge base.
    for _ in range(options.epochs):
        before = sum(report.epoch_seconds)
        order = torch.randperm(report.examples, generator=shuffler)
        calls = order.split(options.batch * learner.batches_per_call)
        checks = {len(calls) * (i + 1) // CHECKS_PER_EPOCH for i in range(CHECKS_PER_EPOCH)}
        for done, examples in enumerate(calls, 1):
            learner.learn(examples)
            now = perf_counter()
            seconds = now - start
            if seconds > options.time_limit:
                return report
            if options.until_accuracy is not None and done in checks:
                report.accuracy = sum_accuracy(learner)
                if report.accuracy >= options.until_accuracy:
                    report.seconds_to_accuracy = seconds
                    return report
                start += perf_counter() - now
        report.epoch_seconds.append(perf_counter() - start - before)
    return report


def main(learner_class: type[Learner]) -> None:
    options = parse_options()
    torch.set_flush_denormal(True)  # Adam's moments of dead units decay into denormals.
    torch.set_num_threads(options.threads)
    torch.manual_seed(options.seed)
    learner = learner_class(load_task(options), options)
    report = train(learner)
    learner.amend(report)
    print(json.dumps(asdict(report)))
