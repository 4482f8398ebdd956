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

    @property
    def depth(self) -> Rows:
        """Beside `rows`."""
        return np.repeat(np.arange(len(self.answered)), np.diff(self.starts))

    @property
    def is_leaf(self) -> NDArray[np.bool_]:
        """Beside `rows`."""
        return np.arange(len(self.rows)) >= (self.starts[:-1] + self.answered)[self.depth]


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


def apart(branches: Rows) -> Levels:
    """Branches that share no post. Each is a line of rows from its source down, filled up with -1."""
    is_post = branches >= 0
    by_depth = branches[np.argsort(-is_post.sum(1), kind="stable")].T
    sizes = is_post.sum(0)[is_post.any(0)]
    depth, place = np.nonzero(by_depth >= 0)
    return Levels(by_depth[depth, place], np.cumsum([0, *sizes]), np.append(sizes[1:], 0), np.where(depth, place, 0))


def part(levels: Levels, kept: NDArray[np.bool_]) -> Levels:
    """Some of the trees, each whole. `kept` is beside `levels.rows`, and the part's rows are places in those."""
    rows = np.flatnonzero(kept)
    depth = levels.depth[rows]
    sizes = np.bincount(depth)
    starts = np.cumsum([0, *sizes])
    above = np.searchsorted(rows, levels.starts[depth - 1] + levels.above[rows]) - starts[depth - 1]
    answered = np.bincount(depth[~levels.is_leaf[rows]], minlength=len(sizes))
    return Levels(rows, starts, answered, np.where(depth, above, 0))
