"""A threaded table's threads and stories as row numbers."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

Indices = NDArray[np.intp]
Floats = NDArray[np.float32]


class Layout(NamedTuple):
    """Threads are numbered in the table's order, and stories in that of their first rows."""

    sources: Indices  # of each thread, its first row
    thread: Indices  # of each row
    story: Indices  # of each thread


def lay_out(threaded: pl.DataFrame) -> Layout:
    """For a table that has `story`."""
    rows = source_rows(threaded)
    names = zip(threaded["event"].gather(rows).to_list(), threaded["story"].gather(rows).to_list(), strict=True)
    return Layout(rows, thread_numbers(threaded), numbered(names))


def source_rows(threaded: pl.DataFrame) -> Indices:
    return np.flatnonzero(threaded["depth"].to_numpy() == 0)


def thread_numbers(threaded: pl.DataFrame) -> Indices:
    return np.cumsum(threaded["depth"].to_numpy() == 0) - 1


def numbered(keys: Iterable[Hashable]) -> Indices:
    """The same number for equal keys, counting from 0 in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def averager(groups: Indices) -> sparse.csr_array:
    """The matrix that takes rows to the mean of each group."""
    weights = (1 / np.bincount(groups)[groups]).astype(np.float32)
    return sparse.csr_array((weights, (groups, np.arange(len(groups)))))


def highest(groups: Indices, values: np.ndarray, count: int) -> np.ndarray:
    """The highest value in each of `count` groups, or 0."""
    found = np.zeros(count, values.dtype)
    np.maximum.at(found, groups, values)
    return found


def cosines(vectors: Floats, rows: Indices, others: Floats, other_rows: Indices) -> Floats:
    """The dot product of each pair of rows, a few thousand at a time so that no large copy is made."""
    pieces = (slice(start, start + 4096) for start in range(0, len(rows) or 1, 4096))
    return np.concatenate([np.vecdot(vectors[rows[piece]], others[other_rows[piece]]) for piece in pieces])
