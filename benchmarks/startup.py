"""How long `hearsay --help` takes beside `import polars`."""

import sys

from benchmarks.timing import Row, best_of, process_cost


def measure(quick: bool) -> list[Row]:
    repeats = 5 if quick else 20
    ours = best_of(lambda: process_cost([sys.executable, "-m", "hearsay", "--help"]), repeats)
    peer = best_of(lambda: process_cost([sys.executable, "-c", "import polars"]), repeats)
    return [Row("`hearsay --help`", ours, peer, "0.67x", "the peer is `import polars`")]
