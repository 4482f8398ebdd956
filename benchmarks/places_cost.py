"""What places add to `analyse`, with the report, on one file: python -m benchmarks.places_cost FILE"""

import sys
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory
from typing import Any

import hearsay
from hearsay import analysis
from hearsay.report import maps

spent = []


def timed(function: Callable[..., Any]) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        start = time.perf_counter()
        result = function(*arguments)
        spent.append(time.perf_counter() - start)
        return result

    return run


if __name__ == "__main__":
    for module, name in ((analysis, "load_finder"), (analysis, "add_places"), (maps, "tally"), (maps, "draw")):
        setattr(module, name, timed(getattr(module, name)))
    with TemporaryDirectory() as scratch:
        timed(lambda: hearsay.analyse(sys.argv[1], output=scratch))()
    whole, ours = spent.pop(), sum(spent)
    print(f"Places took {ours:.2f} s, and the rest {whole - ours:.2f} s: {ours / (whole - ours):.0%} more.")
