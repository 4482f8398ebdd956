"""`hearsay verify` as a whole process. Run it in a folder where `hearsay fetch` has been run."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.conversations import threaded_posts
from benchmarks.tables import Row
from benchmarks.timing import HEARSAY, process_cost
from hearsay.posts.table import conform
from hearsay.sources import write_posts


def measure(quick: bool) -> list[Row]:
    count = 500 if quick else 10_000
    posts = threaded_posts(quick).sort(pl.col("thread").hash(0), maintain_order=True).head(count)
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "posts.jsonl")
        write_posts(conform(posts).sort("time"), path)
        ours = process_cost([*HEARSAY, "verify", path, "--json"])
        peer = process_cost([sys.executable, "-m", "benchmarks.plain_verifier", path])
    note = ", against ".join(f"{count / cost.seconds:,.0f} posts/s in {cost.megabytes:.0f} MB" for cost in (ours, peer))
    return [Row(f"`verify`, {count:,} posts, whole process", ours.seconds, peer.seconds, "3x", note)]
