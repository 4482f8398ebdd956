"""`hearsay analyse` on a raw stream, as a whole process. Run it in a folder where `hearsay fetch` has been run."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks import streams
from benchmarks.conversations import threaded_posts
from benchmarks.tables import Row
from benchmarks.timing import HEARSAY, process_cost
from hearsay.posts.table import iso
from hearsay.posts.text import plain


def write_stream(count: int, quick: bool, path: Path) -> None:
    """The generated stream, half of it retweets, with real English texts, since an encoder's cost depends on them.

    No public raw stream is this long, so the texts are PHEME's. Where those run out, the halves of two are joined.
    """
    real = threaded_posts(quick).filter(pl.col("lang").fill_null("en") == "en").select(plain(pl.col("text")))
    real = real.unique(maintain_order=True).sample(fraction=1, shuffle=True, seed=0)
    words, half = pl.col("text").str.split(" "), pl.col("text").str.count_matches(" ") // 2
    rounds = (
        real.select(pl.concat_list(words.list.head(half), words.list.slice(half).shift(turn))).to_series()
        for turn in range(2 * count // len(real) + 1)
    )
    sentences = pl.concat(rounds).drop_nulls().list.join(" ")
    with path.open("wb") as file:
        for piece in streams.stream(count, sentences=sentences):
            piece.with_columns(iso(pl.col("time"))).write_ndjson(file)


def measure(quick: bool) -> list[Row]:
    count = 1000 if quick else 100_000
    with TemporaryDirectory() as scratch:
        write_stream(count, quick, path := Path(scratch, "posts.jsonl"))
        ours = process_cost([*HEARSAY, "analyse", path, "-o", Path(scratch, "report")])
        peer = process_cost([sys.executable, "-m", "benchmarks.plain_verifier", path])
    note = ", against ".join(f"{count / cost.seconds:,.0f} posts/s in {cost.megabytes:.0f} MB" for cost in (ours, peer))
    return [Row(f"`analyse`, {count:,} raw posts, whole process", ours.seconds, peer.seconds, note)]
