"""Timers, and the row that every benchmark reports."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

# A child's peak memory starts at its parent's, so the parent must be a small process.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Row(NamedTuple):
    """`ours` and `peer` are seconds for the same work, measured in the same run."""

    job: str
    ours: float
    peer: float
    target: str
    note: str = ""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def best_of(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest time, which is the one least disturbed by other processes."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process_cost(command: Sequence[str | os.PathLike[str]]) -> Cost:
    """The time and peak memory of a whole process."""
    printed = subprocess.run([sys.executable, "-S", "-c", LAUNCHER, *command], stdout=subprocess.PIPE, check=True)
    seconds, kilobytes = map(float, printed.stdout.split())
    return Cost(seconds, kilobytes / 1024)
