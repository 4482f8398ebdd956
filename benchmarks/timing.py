"""Timers, and the row that every benchmark reports."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple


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
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)
