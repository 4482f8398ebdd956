"""Threads and branches from the posts table.

The *threaded table* has one row for each post that is not a repost, sorted by event, thread, depth, time and id. So a
thread's rows are contiguous, its source comes first, and a parent comes before its replies. `thread` and `parent_id`
name posts that are present (a source has no parent), and `depth` and `reposts` are added.
"""

from collections.abc import Iterator

import networkx as nx
import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.posts.reposts import fold_reposts, originals
from hearsay.posts.table import KEY

NO_PARENT = -1


def build_threads(posts: pl.DataFrame, reposts: pl.DataFrame | None = None) -> pl.DataFrame:
    """`reposts` is what `originals` gives, if the caller has that already."""
    return _threaded(fold_reposts(posts, originals(posts) if reposts is None else reposts))


def build_and_place(posts: pl.DataFrame, wanted: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The threaded table; and the event, id and thread of the `wanted` posts. A repost's thread is its original's."""
    reposts = originals(posts)
    threaded = _threaded(fold_reposts(posts, reposts))
    return threaded, (
        wanted.select(KEY)
        .join(reposts.select(*KEY, "original"), on=KEY, how="left", nulls_equal=True)
        .with_columns(original=pl.coalesce("original", "id"))
        .join(threaded.select("event", "thread", original="id"), on=["event", "original"], nulls_equal=True)
        .select(*KEY, "thread")
    )


def _threaded(folded: pl.DataFrame) -> pl.DataFrame:
    posts = folded.sort("event", "time", "id")
    forest = _forest(_links(posts))
    parent, source, depth = [NO_PARENT] * len(posts), list(range(len(posts))), [0] * len(posts)
    for above, row in nx.bfs_edges(forest, NO_PARENT):
        if above != NO_PARENT:
            parent[row], source[row], depth[row] = above, source[above], depth[above] + 1
    ids = posts["id"]
    return posts.with_columns(
        thread=ids.gather(pl.Series(source, dtype=pl.Int64)),
        parent_id=ids.gather(pl.Series([None if row == NO_PARENT else row for row in parent], dtype=pl.Int64)),
        depth=pl.Series(depth, dtype=pl.Int64),
    ).sort("event", "thread", "depth", maintain_order=True)


def parent_rows(threaded: pl.DataFrame) -> NDArray[np.int64]:
    """Each row's parent as a row number, or -1 for a source. Any selection of whole threads will do."""
    events, rows = threaded["event"].to_list(), _rows(threaded)
    parents = zip(events, threaded["parent_id"].to_list(), strict=True)
    return np.array([rows.get(parent, NO_PARENT) for parent in parents], dtype=np.int64)


def branches(threaded: pl.DataFrame) -> Iterator[list[int]]:
    """The rows on each path from a source to a post with no reply: what the tree LSTM is tested against."""
    forest = nx.DiGraph((int(above), row) for row, above in enumerate(parent_rows(threaded)))
    for leaf in sorted(row for row, replies in forest.out_degree if not replies):
        upwards = list(nx.dfs_preorder_nodes(forest.reverse(copy=False), leaf))
        yield upwards[-2::-1]  # the last is NO_PARENT


def source_posts(threaded: pl.DataFrame) -> pl.DataFrame:
    """Each thread's first post, which holds its labels."""
    return threaded.filter(pl.col("depth") == 0)


def _rows(posts: pl.DataFrame) -> dict[tuple[str | None, str], int]:
    keys = zip(posts["event"].to_list(), posts["id"].to_list(), strict=True)
    return {key: row for row, key in enumerate(keys)}


def _links(posts: pl.DataFrame) -> dict[int, int]:
    """The row that each row reacts to: its parent, or else its thread's first post, or else the post that it quotes."""
    rows, declared = _rows(posts), posts["thread"].to_list()
    stand_ins: dict[tuple[str | None, str], int] = {}
    links = {}
    columns = (posts[name].to_list() for name in ("event", "parent_id", "quote_of"))
    for row, (event, parent_id, quote_of, thread) in enumerate(zip(*columns, declared, strict=True)):
        above = rows.get((event, parent_id), row)
        if thread is not None:
            first = rows.get((event, thread))
            if first == row:
                above = row
            elif above == row or (above != first and declared[above] not in (None, thread)):
                # The earliest loose reply stands in for a first post that was not collected.
                above = stand_ins.setdefault((event, thread), row) if first is None else first
        if above == row:
            above = rows.get((event, quote_of), row)
        if above != row:
            links[row] = above
    return links


def _forest(links: dict[int, int]) -> nx.DiGraph:
    """The reply trees, hung from one node. A cycle of parents is cut above its earliest post."""
    forest = nx.DiGraph()
    forest.add_node(NO_PARENT)
    forest.add_edges_from((above, row) for row, above in links.items())
    if any(above > row for row, above in links.items()):  # rows are in time order, so any cycle has such a link
        cuts = [min(cycle) for cycle in nx.strongly_connected_components(forest) if len(cycle) > 1]
        forest.remove_edges_from((links.pop(row), row) for row in cuts)
    forest.add_edges_from((NO_PARENT, row) for row in set(links.values()) - links.keys())
    return forest
