"""Stories: threads that make the same claim, found by average linkage on the similarity of their first posts.

Similarity is a dot product of wording and meaning, faded by the time between the posts. So the mean similarity of two
groups is that of their mean vectors, and a large event is linked block by block, with no table of all pairs.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from hearsay.params.verifier import Grouping
from hearsay.text import words
from hearsay.verifier.layout import Indices, averager, source_rows
from hearsay.verifier.scores import Embeddings

BLOCK = 2500  # the most that are compared pair by pair
STEM = 5  # letters that are kept of a word
SMALL_EVENT = 20  # threads; below this an event's own mean and word counts are trusted less than half
NUMERALS = {
    word: str(number)
    for number, word in enumerate("two three four five six seven eight nine ten eleven twelve".split(), start=2)  # noqa: SIM905
}


class _Claims(NamedTuple):
    """Threads, or the means of groups of them."""

    wording: sparse.csr_array
    meaning: NDArray[np.float32]
    hours: NDArray[np.float32]

    def mixed(self, weights: sparse.csr_array) -> "_Claims":
        return _Claims(*(weights @ part for part in self))

    def at(self, rows: Indices) -> "_Claims":
        return _Claims(*(part[rows] for part in self))


def group(threaded: pl.DataFrame, embeddings: Embeddings, readable: NDArray[np.bool_], grouping: Grouping) -> pl.Series:
    """Each post's story, named by its earliest thread. The vectors of posts that are not `readable` are not used."""
    rows = source_rows(threaded)
    if len(rows) <= 1:
        return threaded["thread"]
    # Ids come last in the order, so that they cannot change what is grouped.
    firsts = threaded[rows].with_columns(row=rows, number=np.arange(len(rows))).sort("time", "text", "id")
    earliest = np.arange(len(rows))
    for event in firsts.partition_by("event"):
        own, numbers = event["row"].to_numpy(), event["number"].to_numpy()
        claims = _claims(event, embeddings[own], readable[own], grouping)
        caution = grouping.caution * SMALL_EVENT / (SMALL_EVENT + len(event))
        stories = _link(claims, grouping.threshold + caution, grouping.hours)
        earliest[numbers] = numbers[np.unique(stories, return_index=True)[1][stories]]
    return threaded["id"].gather(np.repeat(rows[earliest], np.diff(rows, append=len(threaded))))


def _claims(firsts: pl.DataFrame, vectors: Embeddings, readable: NDArray[np.bool_], grouping: Grouping) -> _Claims:
    # What all of an event's posts share says nothing about which claim they make.
    meaning = vectors - vectors[readable].sum(0) / np.float32(readable.sum() + SMALL_EVENT)
    meaning /= np.linalg.norm(meaning, axis=1, keepdims=True).clip(1e-9)
    share = np.where(readable, grouping.wording, 1).astype(np.float32)
    seconds = firsts["time"].dt.epoch("s").to_numpy()
    return _Claims(
        sparse.diags_array(np.sqrt(share)) @ _wording(firsts),
        meaning * np.sqrt(1 - share)[:, None],
        ((seconds - seconds[len(seconds) // 2]) / 3600).astype(np.float32),
    )


def _wording(firsts: pl.DataFrame) -> sparse.csr_array:
    """Unit TF-IDF vectors of stems."""
    pairs = (
        firsts.select(row=pl.int_range(pl.len()), stem=words(pl.col("text")))
        .explode("stem")
        .drop_nulls()
        .with_columns(pl.col("stem").replace(NUMERALS).str.head(STEM))
        .unique(maintain_order=True)
    )
    rows, stems = pairs["row"].to_numpy(), pairs["stem"].rank("dense").to_numpy()
    holders = np.bincount(stems, minlength=1)
    weights = 1 + np.log((1 + len(firsts)) / (1 + holders))
    # In a large event a word that only one post uses is noise, and would drown the words that it shares.
    weights[holders == 1] *= np.sqrt(SMALL_EVENT / (SMALL_EVENT + len(firsts)))
    values = weights[stems] / np.sqrt(np.bincount(rows, weights[stems] ** 2))[rows]
    return sparse.csr_array((values.astype(np.float32), (rows, stems)), (len(firsts), len(holders)))


def _link(claims: _Claims, threshold: float, hours: float) -> Indices:
    """Stories numbered from 0. Neighbours in time are linked first, and then the groups that are near in meaning."""
    size = len(claims.hours)
    stories = _link_blocks(claims, np.array_split(np.arange(size), -(-size // BLOCK)), threshold, hours)
    if size > BLOCK:
        for attempt in range(3):  # each cuts the groups in other places
            groups = claims.mixed(averager(stories))
            blocks = _bisect(groups.meaning, np.arange(len(groups.hours)), np.random.default_rng(attempt))
            stories = _link_blocks(groups, list(blocks), threshold, hours)[stories]
    return stories


def _link_blocks(claims: _Claims, blocks: list[Indices], threshold: float, hours: float) -> Indices:
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import, and a lone thread needs neither
    from scipy.spatial.distance import squareform

    stories = np.arange(len(claims.hours))
    for rows in (rows for rows in blocks if len(rows) > 1):
        wording, meaning, times = claims.at(rows)
        similarity = (wording @ wording.T).toarray() + meaning @ meaning.T
        similarity *= (1 + np.exp(-np.abs(times[:, None] - times) / np.float32(hours))) / 2
        tree = linkage(squareform(1 - similarity, checks=False).clip(0), "average")
        stories[rows] = rows[fcluster(tree, 1 - threshold, "distance") - 1]
    return np.unique(stories, return_inverse=True)[1]


def _bisect(meaning: NDArray[np.float32], rows: Indices, random: np.random.Generator) -> Iterator[Indices]:
    """Blocks of rows with like meanings: halves along a direction in which they vary much."""
    if len(rows) <= BLOCK:
        yield rows
        return
    vectors = meaning[rows] - meaning[rows].mean(0)
    direction = random.standard_normal(vectors.shape[1], np.float32) @ vectors.T @ vectors
    for half in np.array_split(rows[np.argsort(vectors @ direction, kind="stable")], 2):
        yield from _bisect(meaning, half, random)
