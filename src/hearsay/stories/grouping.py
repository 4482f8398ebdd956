"""Stories: threads that make the same claim, found by average linkage along the graph of similar first posts."""

import numpy as np
import polars as pl
from scipy import sparse

from hearsay.encoders.encoder import Embeddings
from hearsay.params.verifier import Grouping
from hearsay.posts.cues import bare_opening, has_cue
from hearsay.stories.background import SMALL_EVENT, Backgrounds
from hearsay.stories.layout import Floats, Indices, averager, highest, source_rows, thread_numbers
from hearsay.stories.neighbours import EventGraph, event_graphs, nearest
from hearsay.stories.similarity import ClaimVectors

_ROUNDS, _HIGHEST = 12, 0.9
_FAINT = 0.03  # a term of less weight than this is dropped from a mean of claims, which keeps it sparse
_DOUBT = ("refuting", "retracting", "rumour")


def with_stories(
    marked: pl.DataFrame, embeddings: Embeddings, grouping: Grouping, backgrounds: Backgrounds | None = None
) -> pl.DataFrame:
    """With each post's `story`, named by its earliest thread. A label of that name becomes `labelled_story`.

    `marked` is a threaded table that says which posts are `unjudgeable`. With `backgrounds`, it may be a part.
    """
    return stories_and_graphs(marked, embeddings, grouping, backgrounds)[0]


def stories_and_graphs(
    marked: pl.DataFrame, embeddings: Embeddings, grouping: Grouping, backgrounds: Backgrounds | None = None
) -> tuple[pl.DataFrame, list[EventGraph]]:
    """As `with_stories`, and the graphs that they were made from, which scoring reads too."""
    rows, graphs = source_rows(marked), []
    earliest = np.arange(len(rows))
    for event, vectors in event_graphs(marked, embeddings, grouping, backgrounds):
        graphs.append(event)
        numbers, stories = event.firsts["number"].to_numpy(), _link(event, vectors, grouping)[event.claim]
        earliest[numbers] = numbers[np.unique(stories, return_index=True)[1][stories]]
    story = marked["id"].gather(rows[earliest][thread_numbers(marked)])
    return marked.rename({"story": "labelled_story"}, strict=False).with_columns(story=story), graphs


def _link(event: EventGraph, vectors: ClaimVectors, grouping: Grouping) -> Indices:
    """Each claim's story, numbered from 0. The mean similarity of two groups is that of their mean vectors."""
    raised = (1 + grouping.caution * SMALL_EVENT / (SMALL_EVENT + event.size)) * max(
        event.size / 1000, 1
    ) ** grouping.crowding
    lowest = min(grouping.threshold * raised, _HIGHEST)
    claims = _among_neighbours(vectors, event.graph)
    first, second = event.graph.nonzero()
    stories = _agglomerate(claims, np.arange(len(claims.times)), first, second, lowest)

    # A much repeated claim fills its posts' lists of neighbours, so its parts may have had no link.
    if len(several := np.flatnonzero(np.bincount(stories) > 1)) > 1:
        first, second = nearest(claims.mixed(averager(stories)[several]), grouping).nonzero()
        stories = _agglomerate(claims, stories, several[first], several[second], lowest)

    # A denial is worded unlike its claim, and comes later. So it needs less likeness, but only to a claim.
    is_doubt = event.firsts[event.originals].select(has_cue(bare_opening(pl.col("text")), *_DOUBT)).to_series()
    doubts = np.bincount(stories, is_doubt.to_numpy()) >= np.bincount(stories) / 2
    first, second = (stories[claim] for claim in (event.graph + event.graph.T).nonzero())
    first, second = (each[doubts[first] & ~doubts[second]] for each in (first, second))
    if not len(first):
        return stories
    similarity = _between(claims._replace(fade=0), stories, first, second)
    return _join(len(doubts), first, second, similarity, grouping.doubting * lowest)[stories]


def _agglomerate(claims: ClaimVectors, stories: Indices, first: Indices, second: Indices, lowest: float) -> Indices:
    """Join stories along these links. In each round each joins its most similar, above a threshold that falls."""
    for threshold in [*np.geomspace(_HIGHEST, lowest, _ROUNDS), lowest, lowest]:
        first, second = _distinct_pairs(first, second)
        if not len(first):
            break
        similarity = _between(claims, stories, first, second)
        kept = similarity >= lowest
        first, second, similarity = first[kept], second[kept], similarity[kept]
        if (similarity >= threshold).any():
            ends = np.r_[first, second], np.r_[second, first]
            joined = _join(stories.max() + 1, *ends, np.tile(similarity, 2), threshold)
            stories, first, second = joined[stories], joined[first], joined[second]
    return stories


def _between(claims: ClaimVectors, stories: Indices, first: Indices, second: Indices) -> Floats:
    """The similarity of each pair of stories. Most stories are in no pair, and their means are not made."""
    linked, places = np.unique(np.r_[first, second], return_inverse=True)
    return claims.mixed(averager(stories)[linked]).between(*np.split(places, 2))


def _join(size: int, first: Indices, second: Indices, similarity: Floats, threshold: float) -> Indices:
    """New numbers for the groups, once each `first` has joined its most similar `second` that reaches the threshold."""
    from scipy.sparse.csgraph import connected_components  # slow to import, and a lone thread needs none

    joins = (similarity >= threshold) & (similarity == highest(first, similarity, size)[first])
    links = sparse.coo_array((similarity[joins], (first[joins], second[joins])), (size, size))
    return connected_components(links, directed=False)[1]


def _among_neighbours(claims: ClaimVectors, graph: sparse.csr_array) -> ClaimVectors:
    """Each claim as the mean of those most like it, so that two wordings with no word in common can meet."""
    wording, meaning, *_ = claims.mixed(graph**2)
    lengths = np.sqrt((wording * wording).sum(1) + np.vecdot(meaning, meaning)).clip(1e-9)
    wording = sparse.diags_array(1 / lengths) @ wording
    meaning /= lengths[:, None]
    return claims._replace(wording=wording * (wording > _FAINT), meaning=meaning)


def _distinct_pairs(first: Indices, second: Indices) -> tuple[Indices, Indices]:
    low, high = np.minimum(first, second).astype(np.int64), np.maximum(first, second)
    pairs = pl.Series((low << 32 | high)[low != high]).unique().sort().to_numpy()  # several times NumPy's speed
    return pairs >> 32, pairs & 0xFFFFFFFF
