"""`convert`, `watch --verify` and a second `run`, as whole processes."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import unseen
from benchmarks.tables import Row
from benchmarks.timing import HEARSAY, piped, process_cost

POLARS_CONVERTS = """
import sys, polars as pl
posts = pl.read_ndjson(sys.argv[1], infer_schema_length=1000)
posts = posts.with_columns(pl.col("time").str.to_datetime(time_zone="UTC"))
posts.unique("id").sort("time", "id").write_parquet(sys.argv[2])
"""


def measure(quick: bool) -> list[Row]:
    with TemporaryDirectory() as scratch:
        return [*_convert(Path(scratch), quick), *_watch(Path(scratch), quick), _second_run(Path(scratch))]


def _convert(folder: Path, quick: bool) -> Iterator[Row]:
    for count in (unseen.SMALL,) if quick else (unseen.SMALL, unseen.LARGE):
        path, output = unseen.write(unseen.generated(count), folder), folder / "posts.parquet"
        ours = process_cost([*HEARSAY, "convert", path, "-o", output], 3).seconds
        peer = process_cost([sys.executable, "-c", POLARS_CONVERTS, path, output], 3).seconds
        note = "The peer is Polars, which drops repeated ids, sorts and checks nothing"
        yield Row(f"`convert`, {count:,} generated posts to Parquet", ours, peer, note)


def _watch(folder: Path, quick: bool) -> Iterator[Row]:
    for count in (unseen.SMALL,) if quick else (unseen.SMALL, unseen.LARGE_TO_EMBED):
        path, options = unseen.write(unseen.real(count, quick), folder), ["--window", "1h", "-C", str(folder)]
        ours = process_cost(piped(path, count, [*HEARSAY, "watch", "--verify", *options])).seconds
        peer = process_cost([*HEARSAY, "analyse", path, *options]).seconds
        yield Row(f"`watch --verify`, {count:,} {unseen.real_name(quick)} posts", ours, peer, "Beside `analyse`")


def _second_run(folder: Path) -> Row:
    first, second = (process_cost([*HEARSAY, "run", "--sample", "-C", folder]).seconds for _ in range(2))
    return Row("A second `run --sample`, with nothing changed", second, first, "Beside the first")
