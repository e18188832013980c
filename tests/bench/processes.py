"""Runs one contender in a child process and measures it."""

import json
import os
import shlex
import subprocess
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from time import perf_counter
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


class ContenderError(Exception):
    pass


@dataclass(frozen=True)
class Outcome:
    stdout: str
    seconds: float
    peak_megabytes: float
    cpu_seconds: float

    def report(self) -> dict[str, Any]:
        lines = [line for line in self.stdout.splitlines() if line.startswith("{")]
        if not lines:
            raise ContenderError(f"no JSON line in this output:\n{self.stdout}")
        return json.loads(lines[-1])


def run(
    command: Sequence[str], threads: int, timeout: float, variables: Mapping[str, str] = {}
) -> Outcome:
    """Raises TimeoutError, or ContenderError if the command fails."""
    environment = {**os.environ, **variables}
    environment |= dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS"], str(threads))
    for name in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE":
        environment.pop(name, None)

    with TemporaryFile("w+") as stdout, TemporaryFile("w+") as stderr:
        start = perf_counter()
        child = subprocess.Popen(
            command,
            cwd=ROOT,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
        )
        timer = threading.Timer(timeout, child.kill)
        timer.daemon = True
        timer.start()
        # A child's ru_maxrss starts from its parent's size, so the harness must stay small:
        # it never imports torch or a peer.
        _, status, usage = os.wait4(child.pid, 0)
        seconds = perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        timer.cancel()
        stdout.seek(0)
        stderr.seek(0)
        if child.returncode == 0:
            cpu_seconds = usage.ru_utime + usage.ru_stime
            return Outcome(stdout.read(), seconds, usage.ru_maxrss / 1024, cpu_seconds)
        if seconds >= timeout:
            raise TimeoutError(f"{shlex.join(command)} took over {timeout:g} s")
        raise ContenderError(
            f"{shlex.join(command)} ended with status {child.returncode}:\n{stderr.read()}"
        )
