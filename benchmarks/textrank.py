"""`textrank` on one window, beside the word graph in networkx. Real posts are used where `data/` has them."""

from pathlib import Path

import polars as pl

from benchmarks.streams import stream
from benchmarks.tables import Row
from benchmarks.timing import best_of
from benchmarks.word_graph import top_ten
from hearsay.params import load
from hearsay.posts.table import conform
from hearsay.sources import read
from hearsay.timeline.summaries.rankers import summarise

REAL = {"CrisisLex": (1_000, 10_000), "PHEME": (1_000, 10_000, 100_000)}


def measure(quick: bool) -> list[Row]:
    sizes = (1_000, 10_000) if quick else (1_000, 10_000, 100_000)
    rows = [_row("generated", conform(pl.concat(stream(size)))) for size in sizes]
    for name, real_sizes in REAL.items():
        if not quick and (path := Path("data", f"{name.lower()}.jsonl")).is_file():
            posts = read(path).posts
            rows += [_row(name, posts.head(size)) for size in real_sizes]
    return rows


def _row(source: str, posts: pl.DataFrame) -> Row:
    params, texts = load(), posts["text"].to_list()
    theirs: list[int] = []

    def peer() -> None:
        theirs[:] = top_ten(texts)

    peer_seconds = best_of(peer, 3 if len(posts) <= 1_000 else 1)
    seconds = best_of(lambda: summarise(posts, "textrank", 10, params, []), 5)
    ours = [line["id"] for line in summarise(posts, "textrank", 10, params, [])]
    # The peer's pattern keeps unspaced text as one word, so on real posts its graph differs a little.
    best = posts["id"].gather(theirs).to_list()
    shared = len({*ours} & {*best})
    order = "" if ours == best else ", in another order"
    note = f"The same top ten{order}" if shared == 10 else f"{shared} of the top ten are the same"
    return Row(f"`textrank`, one window of {len(posts):,} {source} posts", seconds, peer_seconds, note)
