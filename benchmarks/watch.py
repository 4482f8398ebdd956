"""`hearsay watch` beside `hearsay moments` on the same posts, and its memory as the stream grows."""

import tempfile
from pathlib import Path

from benchmarks import streams
from benchmarks.tables import Row
from benchmarks.timing import HEARSAY, piped, process_cost


def measure(quick: bool) -> list[Row]:
    count = 50_000 if quick else streams.POSTS_A_DAY
    with tempfile.TemporaryDirectory() as scratch:
        path = streams.stored(count)
        watch = [*HEARSAY, "watch"]
        batch = process_cost([*HEARSAY, "moments", "--json", "--window", "5m", path])
        live, start = process_cost(piped(path, count, watch)), process_cost(piped(path, count // 4, watch))
        saving = process_cost(piped(path, count, [*watch, "--state", Path(scratch, "state.json")]))
    memory = f"{live.megabytes:,.0f} MB, and {start.megabytes:,.0f} MB for the first quarter of the stream"
    job, peer = f"`watch`, {count:,} generated posts through a pipe", "Beside `moments`"
    return [
        Row(job, live.seconds, batch.seconds, "0.33x, flat memory", f"{peer}; {memory}"),
        Row("The same with `--state`", saving.seconds, batch.seconds, "0.33x", f"{peer}; {saving.megabytes:,.0f} MB"),
    ]
