"""A window's posts as a few lines, by the ranker that the user chose."""

from collections.abc import Callable

import polars as pl

from hearsay.detection import salient, textrank
from hearsay.errors import InputError
from hearsay.params import Params
from hearsay.params.summaries import Summaries
from hearsay.result import SummaryLine

Ranker = Callable[[pl.DataFrame, int, Summaries, list[str]], list[SummaryLine]]

RANKERS: dict[str, Ranker] = {"salient": salient.rank, "textrank": textrank.rank}


def summarise(window_posts: pl.DataFrame, ranker: str, top: int, params: Params, shown: list[str]) -> list[SummaryLine]:
    """At most `top` lines for posts in order of time and id. `shown` is the texts of the previous summary."""
    if ranker not in RANKERS:
        raise InputError(f"There is no ranker {ranker!r}. Choose from: {', '.join(RANKERS)}.")
    return RANKERS[ranker](window_posts, top, params.summaries, shown) if window_posts["text"].count() else []
