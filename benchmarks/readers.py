"""Each reader, from a file to the checked and sorted posts table, against a library that only parses that file."""

import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import msgspec
import polars as pl

from benchmarks import payloads, streams
from benchmarks.payloads import Payload
from benchmarks.tables import Row
from benchmarks.timing import best_of
from hearsay.posts.table import iso
from hearsay.sources import read

PAGE = 100


def _tweet(number: int) -> Payload:
    return payloads.tweet_v1(number, **{"retweeted_status": payloads.tweet_v1(number // 20 * 20)} if number % 2 else {})


def _page(page: int) -> Payload:
    numbers = range(page * PAGE, (page + 1) * PAGE)
    users = [payloads.user_v2(number) for number in numbers]
    return {"data": [payloads.tweet_v2(number) for number in numbers], "includes": {"users": users}}


PLATFORMS: dict[str, Callable[[int], Payload]] = {
    "Twitter v1.1": _tweet,
    "X v2 pages": _page,
    "X v2 flattened": lambda number: payloads.tweet_v2(number, author=payloads.user_v2(number)),
    "Jetstream": lambda number: payloads.jetstream(number, payloads.bluesky_record(number)),
    "Bluesky views": lambda number: payloads.bluesky_view(number, payloads.bluesky_record(number)),
    "Mastodon": payloads.mastodon,
    "Reddit": lambda number: payloads.reddit_comment(f"h{number:06x}", number),
}


def measure(quick: bool) -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        return [
            *_platforms(Path(scratch, "export.jsonl"), 5_000 if quick else 100_000),
            *_tables(Path(scratch), 20_000 if quick else streams.POSTS_A_DAY),
        ]


def _platforms(path: Path, posts: int) -> Iterator[Row]:
    for name, payload in PLATFORMS.items():
        with path.open("wb") as file:
            for number in range(posts // PAGE if payload is _page else posts):
                file.write(msgspec.json.encode(payload(number)) + b"\n")
        ours, peer = best_of(partial(read, path)), best_of(partial(_parse_lines, path))
        yield Row(f"{name}, {posts:,} fictional posts", ours, peer, "The peer is msgspec")


def _parse_lines(path: Path) -> None:
    with path.open("rb") as file:
        deque(map(msgspec.json.Decoder().decode, file), maxlen=0)


def _tables(folder: Path, posts: int) -> Iterator[Row]:
    table = streams.load(posts)
    spelt = table.with_columns(iso(pl.col("time")))
    formats = {
        "JSON lines": (spelt.write_ndjson, partial(pl.read_ndjson, schema=spelt.schema), posts),
        "CSV": (spelt.write_csv, partial(pl.read_csv, schema=spelt.schema), posts),
        "Parquet": (table.write_parquet, pl.read_parquet, posts),
        "xlsx": (spelt.head(posts // 100).write_excel, pl.read_excel, posts // 100),
    }
    for name, (write, parse, rows) in formats.items():
        path = folder / f"posts.{name.split()[0].lower()}"
        write(path)
        ours, peer = best_of(partial(read, path)), best_of(partial(parse, path))
        yield Row(f"A table as {name}, {rows:,} posts", ours, peer, "The peer is Polars")
        path.unlink()
