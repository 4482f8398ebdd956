"""How long the command takes to start, beside `import polars`."""

import sys

from benchmarks import streams
from benchmarks.tables import Row
from benchmarks.timing import HEARSAY, process_cost

NOTE = "The peer is `import polars`"


def measure(quick: bool) -> list[Row]:
    repeats = 3 if quick else 10
    peer = process_cost([sys.executable, "-c", "import polars"], repeats).seconds
    moments = process_cost([*HEARSAY, "moments", "--json", streams.stored(1_000)], repeats).seconds
    return [
        Row("`hearsay --help`", process_cost([*HEARSAY, "--help"], repeats).seconds, peer, NOTE),
        Row("`moments`, 1,000 generated posts", moments, peer, NOTE),
    ]
