"""MNIST addition on two MPI ranks, against one single-threaded process."""

import re
import shutil
from collections.abc import Iterator
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory

from harness import Figure, Settings, interleave, main, median_ratio
from processes import ROOT, ContenderError, run

EXAMPLES = 30_000
EPOCHS = 2
PROGRAM = """
:- include('{root}/tests/bench/addition').
?- load_mnist('{data}/mnist', train, img, lab),
   train(Goal, example(plain, 1, img-lab, {examples}, Goal, _),
         [epochs({epochs}), batch({batch}), threads(1), progress(false), monitor(note)]).
"""
# The first epoch's time would include collecting the examples, which every rank does.
MONITOR = "note(P) :- get_time(T), get_dict(loss, P, L), format('epoch ~6f ~10f~n', [T, L]).\n"


def train(settings: Settings, batch: int, ranks: str, _round: int) -> tuple[float, float, float]:
    """The seconds of the last epoch and of the whole command, and the last loss."""
    with TemporaryDirectory() as folder:
        with open(f"{folder}/kb.pl", "w") as program:
            sizes = {"examples": EXAMPLES, "epochs": EPOCHS, "batch": batch}
            program.write(MONITOR + PROGRAM.format(root=ROOT, data=settings.data, **sizes))
        launcher = [] if ranks == "1" else [f"{ROOT}/tests/support/mpirun.sh", ranks]
        outcome = run([*launcher, "hunch", "train", f"{folder}/kb.pl"], 1, 120)
    (before, _), (after, loss) = re.findall(r"epoch (\S+) (\S+)", outcome.stdout)[-2:]
    return float(after) - float(before), outcome.seconds, float(loss)


def speed(settings: Settings, batch: int, target: float | None) -> Iterator[Figure]:
    if shutil.which("mpirun") is None:
        raise ContenderError("there is no mpirun")
    runs = interleave(["1", "2"], range(settings.rounds), partial(train, settings, batch))
    (one, one_whole, one_loss), (two, two_whole, two_loss) = (
        zip(*runs[ranks], strict=True) for ranks in "12"
    )
    name = f"batch {batch}"
    yield Figure(f"{name}: examples/s, one process", EXAMPLES / median(one))
    yield Figure(f"{name}: examples/s, two ranks", EXAMPLES / median(two))
    bound = (">=", target) if target else None
    yield Figure(f"{name}: speed of an epoch, two ranks / one", median_ratio(one, two), bound)
    yield Figure(f"{name}: speed of the whole command", median_ratio(one_whole, two_whole))
    yield Figure(f"{name}: last loss, two ranks / one", median_ratio(two_loss, one_loss))


if __name__ == "__main__":
    main(
        "scale",
        {
            "batch256": partial(speed, batch=256, target=1.7),
            "batch32": partial(speed, batch=32, target=None),
        },
    )
