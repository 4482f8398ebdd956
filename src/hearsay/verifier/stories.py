"""Stories: threads that make the same claim, found by average linkage on the similarity of their first posts.

The mean similarity of two groups is about that of their mean vectors. So a large event is linked block by block, and
then group by group, with no table of all pairs.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.params.verifier import Grouping
from hearsay.verifier.layout import Floats, Indices, averager, source_rows
from hearsay.verifier.scores import Embeddings
from hearsay.verifier.similarity import BLOCK, SMALL_EVENT, Claims, read_claims, runs


def group(threaded: pl.DataFrame, embeddings: Embeddings, readable: NDArray[np.bool_], grouping: Grouping) -> pl.Series:
    """Each post's story, named by its earliest thread. The vectors of posts that are not `readable` are not used."""
    rows = source_rows(threaded)
    if len(rows) <= 1:
        return threaded["thread"]
    # Ids come last in the order, so that they cannot change what is grouped.
    firsts = threaded[rows].with_columns(row=rows, number=np.arange(len(rows))).sort("time", "text", "id")
    earliest = np.arange(len(rows))
    for event in firsts.filter(pl.len().over("event") > 1).partition_by("event"):
        own, numbers = event["row"].to_numpy(), event["number"].to_numpy()
        claims = read_claims(event, embeddings[own], readable[own], grouping)
        caution = grouping.caution * SMALL_EVENT / (SMALL_EVENT + len(event))
        stories = _link(claims, grouping.threshold + caution, grouping.hours)
        earliest[numbers] = numbers[np.unique(stories, return_index=True)[1][stories]]
    return threaded["id"].gather(np.repeat(rows[earliest], np.diff(rows, append=len(threaded))))


def _link(claims: Claims, threshold: float, hours: float) -> Indices:
    """Stories numbered from 0. Neighbours in time are linked first, and then the groups that are near in meaning."""
    size = len(claims.hours)
    stories = _link_blocks(claims, runs(size), threshold, hours)
    if size > BLOCK:
        for attempt in range(3):  # each cuts the groups in other places
            groups = claims.mixed(averager(stories))
            blocks = _bisect(groups.meaning, np.arange(len(groups.hours)), np.random.default_rng(attempt))
            stories = _link_blocks(groups, list(blocks), threshold, hours)[stories]
    return stories


def _link_blocks(claims: Claims, blocks: list[Indices], threshold: float, hours: float) -> Indices:
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import, and a lone thread needs neither

    stories = np.arange(len(claims.hours))
    for rows in (rows for rows in blocks if len(rows) > 1):
        columns = np.arange(len(rows))
        pairs = [alike[lines[:, None] < columns] for lines, alike in claims.similarities(rows, hours)]
        tree = linkage((1 - np.concatenate(pairs)).clip(0), "average")
        stories[rows] = rows[fcluster(tree, 1 - threshold, "distance") - 1]
    return np.unique(stories, return_inverse=True)[1]


def _bisect(meaning: Floats, rows: Indices, random: np.random.Generator) -> Iterator[Indices]:
    """Blocks of rows with like meanings: halves along a direction in which they vary much."""
    if len(rows) <= BLOCK:
        yield rows
        return
    vectors = meaning[rows] - meaning[rows].mean(0)
    direction = random.standard_normal(vectors.shape[1], np.float32) @ vectors.T @ vectors
    for half in np.array_split(rows[np.argsort(vectors @ direction, kind="stable")], 2):
        yield from _bisect(meaning, half, random)
