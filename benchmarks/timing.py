"""Timers of calls and of whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

HEARSAY = (sys.executable, "-m", "hearsay")

# A child's peak memory starts at its parent's, so the parent must be a small process.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

Command = Sequence[str | os.PathLike[str]]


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


def process_cost(command: Command, repeats: int = 1) -> Cost:
    """The time and peak memory of a whole process, in its fastest run. Its messages are shown only if it fails."""
    costs = []
    for _ in range(repeats):
        ended = subprocess.run([sys.executable, "-S", "-c", LAUNCHER, *command], capture_output=True, text=True)
        if ended.returncode:
            raise RuntimeError(ended.stderr)
        seconds, kilobytes = map(float, ended.stdout.split())
        costs.append(Cost(seconds, kilobytes / 1024))
    return min(costs)


def piped(path: os.PathLike[str], lines: int, command: Command) -> Command:
    """`command`, reading the first lines of a file from its standard input."""
    return ["sh", "-c", f'head -n {lines} "$0" | "$@"', path, *command]
