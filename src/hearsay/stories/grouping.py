"""Stories: threads that make the same claim, found by average linkage on the similarity of their first posts.

The mean similarity of two groups is about that of their mean vectors. So a large event is linked block by block, and
then group by group, with no table of all pairs.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from hearsay.encoders.encoder import Embeddings
from hearsay.params.verifier import Grouping
from hearsay.stories.background import Background, Backgrounds
from hearsay.stories.layout import Indices, averager, source_rows, thread_numbers
from hearsay.stories.similarity import LINES, SMALL_EVENT, Claims, by_meaning, read_claims, runs

_FAINT = 0.03  # a word of less weight than this is dropped from a mean of claims, which keeps it sparse


def with_stories(
    marked: pl.DataFrame, embeddings: Embeddings, grouping: Grouping, backgrounds: Backgrounds | None = None
) -> pl.DataFrame:
    """With each post's `story`, named by its earliest thread. A label of that name becomes `labelled_story`.

    `marked` is a threaded table that says which posts are `unjudgeable`. With `backgrounds`, it may be a part.
    """
    marked = marked.rename({"story": "labelled_story"}, strict=False)
    rows = source_rows(marked)
    if len(rows) <= 1:
        return marked.with_columns(story="thread")
    earliest = np.arange(len(rows))
    for firsts in first_posts(marked):
        numbers = firsts["number"].to_numpy()
        background = (backgrounds or {}).get(firsts["event"][0])
        claims = among_neighbours(firsts, embeddings, grouping, background)
        stories = _link(claims, grouping, background.threads if background else len(firsts))
        earliest[numbers] = numbers[np.unique(stories, return_index=True)[1][stories]]
    return marked.with_columns(story=marked["id"].gather(rows[earliest][thread_numbers(marked)]))


def first_posts(marked: pl.DataFrame) -> list[pl.DataFrame]:
    """Those of each event that has several, in time order, with their `row` and their thread's `number`."""
    rows = source_rows(marked)
    # Ids come last in the order, so that they cannot change what is grouped.
    firsts = marked[rows].with_columns(row=rows, number=np.arange(len(rows))).sort("time", "text", "id")
    return firsts.filter(pl.len().over("event") > 1).partition_by("event")


def among_neighbours(
    firsts: pl.DataFrame, embeddings: Embeddings, grouping: Grouping, background: Background | None = None
) -> Claims:
    """Each claim as the mean of those most like it, so that two wordings with no word in common can meet."""
    readable = firsts["unjudgeable"].is_null().to_numpy()
    claims = read_claims(firsts, embeddings[firsts["row"].to_numpy()], readable, grouping, background)
    # Squared, or in a thin event the nearest, which are not near, would draw two claims together.
    nearest = claims.nearest(runs(len(firsts)), grouping.neighbours, 0, np.ones_like(readable)) ** 2
    wordings, meanings = [], np.empty_like(claims.meaning)
    for start in range(0, len(readable), LINES):
        wording, meaning, *_ = claims.mixed(nearest[start : start + LINES])
        lengths = np.sqrt((wording * wording).sum(1) + (meaning * meaning).sum(1)).clip(1e-9)
        wording, meanings[start : start + LINES] = sparse.diags_array(1 / lengths) @ wording, meaning / lengths[:, None]
        wordings.append(wording * (wording > _FAINT))
    return claims._replace(wording=sparse.vstack(wordings, "csr"), meaning=meanings)


def tree(claims: Claims, rows: Indices) -> NDArray[np.float64]:
    from scipy.cluster.hierarchy import linkage  # slow to import, and a lone thread needs none

    apart = (
        (1 - alike[lines[:, None] < np.arange(lines[0], len(rows))]).clip(0)
        for lines, alike in claims.similarities(rows, half=True)
    )
    return linkage(np.concatenate(list(apart), dtype=np.float64), "average")


def cut(linked: NDArray[np.float64], grouping: Grouping, event_size: int) -> Indices:
    """The stories of a tree, numbered from 0."""
    from scipy.cluster.hierarchy import fcluster

    threshold = grouping.threshold * (1 + grouping.caution * SMALL_EVENT / (SMALL_EVENT + event_size))
    return fcluster(linked, 1 - min(threshold, 0.95), "distance") - 1


def _link(claims: Claims, grouping: Grouping, event_size: int) -> Indices:
    """Stories numbered from 0. Neighbours in time are linked first, and then the groups that are near in meaning."""
    size = len(claims.times)

    def linked(groups: Claims, blocks: list[Indices]) -> Indices:
        stories = np.arange(len(groups.times))
        for rows in (rows for rows in blocks if len(rows) > 1):
            stories[rows] = rows[cut(tree(groups, rows), grouping, event_size)]
        return np.unique(stories, return_inverse=True)[1]

    stories = linked(claims, blocks := runs(size))
    if len(blocks) > 1:
        for attempt in range(3):  # each cuts the groups in other places
            groups = claims.mixed(averager(stories))
            stories = linked(groups, by_meaning(groups.meaning, attempt))[stories]
            del groups  # or two sets of vectors would be held at once
    return stories
