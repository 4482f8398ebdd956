"""The threads that the page can open, packed for its script: JSON columns, gzipped, in base64."""

import base64
import gzip
from collections.abc import Mapping
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl

from hearsay.posts.threads import parent_rows
from hearsay.report.wording import web_link
from hearsay.result import Thread

LONGEST_TEXT = 2_000
LONGEST_NAME = 100
MOST_POSTS_OF_A_THREAD = 1_000  # the nearest to its source, so every one has its parent
MOST_TEXT_BYTES = 12_000_000  # before compression: what a phone unpacks and searches without a pause

Key = tuple[str | None, str]


class Pack(NamedTuple):
    threads: int
    data: str


EMPTY = Pack(0, "")


def pack(
    threaded: pl.DataFrame, threads: list[Thread], events: Mapping[str | None, int], ranks: Mapping[Key, int], room: int
) -> Pack:
    """As many threads as fit in `room` bytes: first those of the stories on the page, which `ranks` holds."""
    posts = _in_order_of_need(threaded, threads, ranks)
    rows = int((posts["text"].str.len_bytes().cast(pl.Int64).cum_sum() <= MOST_TEXT_BYTES).sum())
    while True:
        kept = posts.head(rows)
        content = msgspec.json.encode({"threads": _threads(kept, threads, events, ranks), **_posts(kept, threads)})
        data = base64.b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()
        if len(data) <= room or not rows:
            return Pack(kept["number"].n_unique(), data)
        rows = int(rows * 0.97 * max(room, 0) / len(data))


def _in_order_of_need(threaded: pl.DataFrame, threads: list[Thread], ranks: Mapping[Key, int]) -> pl.DataFrame:
    """Stories take turns, so that each has its main threads before a large one has all of its own."""
    listed = pl.DataFrame(
        [(t["event"], t["id"], t["story"], t["priority"], (t["event"], t["story"]) in ranks) for t in threads],
        schema={"event": pl.String, "thread": pl.String, "story": pl.String, "priority": float, "on_page": bool},
        orient="row",
    ).with_row_index("number")
    order = (
        listed.sort("priority", descending=True, maintain_order=True)
        .with_columns(turn=pl.int_range(pl.len()).over("event", "story"))
        .sort(~pl.col("on_page"), "turn", maintain_order=True)
        .select("event", "thread", "number")
    )
    posts = (
        threaded.select("event", "thread", "id", "parent_id", "depth", "time", "text", "author", "url", "reposts")
        .with_columns(size=pl.len().over("event", "thread"))
        .filter(pl.int_range(pl.len()).over("event", "thread") < MOST_POSTS_OF_A_THREAD)
        .with_columns(text=_cut("text", LONGEST_TEXT), author=_cut("author", LONGEST_NAME))
    )
    return order.join(posts, on=["event", "thread"], nulls_equal=True, maintain_order="left_right")


def _cut(column: str, limit: int) -> pl.Expr:
    text = pl.col(column).fill_null("")
    return pl.when(text.str.len_chars() > limit).then(text.str.head(limit) + "…").otherwise(text)


def _threads(
    posts: pl.DataFrame, threads: list[Thread], events: Mapping[str | None, int], ranks: Mapping[Key, int]
) -> list[dict[str, object]]:
    """Each thread's first `row`, how many of its posts are `kept` out of its `size`, and the `rank` of its story."""
    spans = (
        posts.with_row_index("row")
        .group_by("number", maintain_order=True)
        .agg(pl.col("row", "size").first(), kept=pl.len())
    )
    described = []
    for number, row, size, kept in spans.iter_rows():
        thread = threads[number]
        story = {"event": events[thread["event"]], "rank": ranks.get((thread["event"], thread["story"]))}
        judged = {"priority": round(thread["priority"], 3), "verdict": thread["verdict"], "reason": thread["reason"]}
        described.append({"row": row, "size": size, "kept": kept, **story, **judged})
    return described


def _posts(posts: pl.DataFrame, threads: list[Thread]) -> dict[str, list]:
    """`up` is how many rows above a post its parent is, and `gap` the seconds since the row before."""
    parents = parent_rows(posts)
    # A link usually spells out its author, which need not be stored twice.
    links = [
        (web_link(url) or "").replace("\0", "").replace(f"/{author}/", "\0")
        for url, author in posts.select("url", "author").iter_rows()
    ]
    return {
        "text": posts["text"].to_list(),
        "author": posts["author"].to_list(),
        "link": links,
        "reposts": posts["reposts"].to_list(),
        "stance": [threads[number]["stance"].get(post) for number, post in posts.select("number", "id").iter_rows()],
        "up": np.where(parents < 0, 0, np.arange(len(posts)) - parents).tolist(),
        "gap": np.diff(posts["time"].dt.epoch("s").to_numpy(), prepend=0).tolist(),
    }
