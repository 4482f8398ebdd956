"""A window's posts as a few lines, by the ranker that the user chose."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import polars as pl

from hearsay.params import Params
from hearsay.params.summaries import Summaries
from hearsay.result import SummaryLine
from hearsay.timeline.hashed_words import Indices
from hearsay.timeline.summaries import salient, textrank

# From the posts of successive windows, and each post's window counted from 0, to a summary for each window.
Ranker = Callable[[pl.DataFrame, Indices, int, Summaries, list[str]], list[list[SummaryLine]]]

RANKERS: dict[str, Ranker] = {"salient": salient.rank, "textrank": textrank.rank}

_POSTS_AT_ONCE = 2000


def summarise(window_posts: pl.DataFrame, ranker: str, top: int, params: Params, shown: list[str]) -> list[SummaryLine]:
    """At most `top` lines for posts in order of time and id. `shown` is the texts of the previous summary."""
    return next(summarise_in_turn([window_posts], ranker, top, params, shown)) if len(window_posts) else []


def summarise_in_turn(
    windows: Sequence[pl.DataFrame], ranker: str, top: int, params: Params, shown: list[str]
) -> Iterator[list[SummaryLine]]:
    """As `summarise`, for one event's windows, each after the one before."""
    for group in _grouped(windows):
        posts, numbers = pl.concat(group), np.arange(len(group)).repeat([len(window) for window in group])
        if posts["text"].count():
            summaries = RANKERS[ranker](posts, numbers, top, params.summaries, shown)
        else:
            summaries = [[] for _ in group]
        shown = [line["text"] for line in summaries[-1]]
        yield from summaries


def _grouped(windows: Sequence[pl.DataFrame]) -> Iterator[list[pl.DataFrame]]:
    """A small window alone would cost far more in calls to the libraries than in work."""
    group: list[pl.DataFrame] = []
    size = 0
    for window in windows:
        if group and size + len(window) > _POSTS_AT_ONCE:
            yield group
            group, size = [], 0
        group.append(window)
        size += len(window)
    if group:
        yield group
