"""`hearsay watch` beside `hearsay moments` on the same posts, and its memory as the stream grows."""

import sys
import tempfile
from pathlib import Path

from benchmarks import streams
from benchmarks.timing import Row, process_cost

HEARSAY = [sys.executable, "-m", "hearsay"]


def measure(quick: bool) -> list[Row]:
    count = 50_000 if quick else 2_000_000
    with tempfile.TemporaryDirectory() as scratch:
        path = streams.write(count, Path(scratch, "posts.jsonl"))

        def piped(posts: int, *options: str | Path) -> list[str | Path]:
            return ["sh", "-c", f'head -n {posts} "$0" | "$@"', path, *HEARSAY, "watch", *options]

        batch = process_cost([*HEARSAY, "moments", "--json", "--window", "5m", path])
        live, start = process_cost(piped(count)), process_cost(piped(count // 4))
        saving = process_cost(piped(count, "--state", Path(scratch, "state.json")))
    memory = f"{live.megabytes:,.0f} MB, and {start.megabytes:,.0f} MB for the first quarter of the stream"
    job, peer = f"`hearsay watch`, {count:,} generated posts", "the peer is `hearsay moments`"
    return [
        Row(job, live.seconds, batch.seconds, "0.33x, flat memory", f"{peer}; {memory}"),
        Row(f"{job}, with `--state`", saving.seconds, batch.seconds, "0.33x", f"{peer}; {saving.megabytes:,.0f} MB"),
    ]
