"""What places add to `analyse`, with the report, on one file: python -m benchmarks.places_cost FILE"""

import sys
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import hearsay
from hearsay import analysis
from hearsay.report import maps

CLOCKS = {"By the clock": time.perf_counter, "In CPU time": time.process_time}

spent = []


def timed(function: Callable[..., Any]) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        start = [clock() for clock in CLOCKS.values()]
        result = function(*arguments)
        spent.append(np.subtract([clock() for clock in CLOCKS.values()], start))
        return result

    return run


if __name__ == "__main__":
    for module, name in ((analysis, "load_finder"), (analysis, "add_places"), (maps, "tally"), (maps, "draw")):
        setattr(module, name, timed(getattr(module, name)))
    with TemporaryDirectory() as scratch:
        timed(lambda: hearsay.analyse(sys.argv[1], output=scratch))()
    for name, whole, ours in zip(CLOCKS, spent.pop(), np.sum(spent, axis=0), strict=True):
        print(f"{name}, places took {ours:.2f} s and the rest {whole - ours:.2f} s: {ours / (whole - ours):.0%} more.")
