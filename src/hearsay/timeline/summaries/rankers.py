"""A window's posts as a few lines, by the ranker that the user chose."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from hearsay.params import Params
from hearsay.params.summaries import Summaries
from hearsay.result import SummaryLine
from hearsay.timeline.hashed_words import Indices
from hearsay.timeline.summaries import salient, textrank
from hearsay.timeline.summaries.bags import ranges

# The texts of the summary before, by window. A window that is not in it follows the one before it in the same call.
Shown = Mapping[int, list[str]]
# From the posts of several windows, and each post's window counted from 0, to a summary for each window.
Ranker = Callable[[pl.DataFrame, Indices, int, Summaries, Shown], list[list[SummaryLine]]]

RANKERS: dict[str, Ranker] = {"salient": salient.rank, "textrank": textrank.rank}

_COLUMNS = ("id", "text", "parent_id", "thread", "quote_of", "repost_of")
_POSTS_AT_ONCE = 4000


def summarise(posts: pl.DataFrame, ranker: str, top: int, params: Params, shown: list[str]) -> list[SummaryLine]:
    """At most `top` lines for one window's posts, in order of time and id. `shown` is the previous summary's texts."""
    if not posts["text"].count():
        return []
    return RANKERS[ranker](posts, np.zeros(len(posts), np.intp), top, params.summaries, {0: shown})[0]


def summarise_windows(
    posts: pl.DataFrame, spans: Sequence[tuple[int, int]], params: Params, shown: Shown
) -> Iterator[list[SummaryLine]]:
    """A summary of each span of the posts, which is a first row and a count."""
    rank, posts = RANKERS[params.moments.ranker], posts.select(_COLUMNS)
    last: list[str] = []
    for group in _grouped([count for _, count in spans]):
        firsts, counts = np.array(spans[group.start : group.stop]).T
        windows = np.arange(len(group)).repeat(counts)
        rows = ranges(firsts, counts)
        some = posts.slice(rows[0], len(rows)) if rows[-1] - rows[0] < len(rows) else posts[rows]
        before = {0: last} | {place - group.start: shown[place] for place in group if place in shown}
        if some["text"].count():
            summaries = rank(some, windows, params.moments.top, params.summaries, before)
        else:
            summaries = [[] for _ in group]
        last = [line["text"] for line in summaries[-1]]
        yield from summaries


def _grouped(counts: list[int]) -> Iterator[range]:
    """A small window alone would cost far more in calls to the libraries than in work."""
    start = size = 0
    for place, count in enumerate(counts):
        if size and size + count > _POSTS_AT_ONCE:
            yield range(start, place)
            start, size = place, 0
        size += count
    if size:
        yield range(start, len(counts))
