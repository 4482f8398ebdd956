"""Reply trees laid out one level at a time, so that an LSTM meets each post once, just after its parent."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.posts.threads import parent_rows
from hearsay.stories.layout import thread_numbers

Rows = NDArray[np.int64]


class Forest(NamedTuple):
    """For each row of a threaded table. A branch runs from a source to a leaf, which is a post with no reply."""

    parent: Rows
    depth: Rows
    thread: Rows  # numbered from 0
    is_leaf: NDArray[np.bool_]


class Levels(NamedTuple):
    """Level d is `rows[starts[d]:starts[d + 1]]`, and its first `answered[d]` posts are those with replies."""

    rows: Rows
    starts: Rows
    answered: Rows
    above: Rows  # beside `rows`: the parent's place within its own level, or 0 for a source


def forest_of(threaded: pl.DataFrame) -> Forest:
    parent, depth = parent_rows(threaded), threaded["depth"].to_numpy()
    replies = np.bincount(parent[depth > 0], minlength=len(parent))
    return Forest(parent, depth, thread_numbers(threaded), replies == 0)


def by_level(forest: Forest, rows: Rows) -> Levels:
    """`rows` holds whole threads, in ascending order."""
    depth, is_leaf = forest.depth[rows], forest.is_leaf[rows]
    order = np.lexsort((is_leaf, depth))
    sizes = np.bincount(depth)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    place = np.argsort(order) - starts[depth]
    above = np.where(depth > 0, place[np.searchsorted(rows, forest.parent[rows])], 0)
    return Levels(rows[order], starts, np.bincount(depth[~is_leaf], minlength=len(sizes)), above[order])
