"""What each story's posts add up to, and that in words which could be repeated to a superior."""

import time
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl

from hearsay.durations import HOUR
from hearsay.scoring.stances import DENY, QUERY, SURE
from hearsay.stories.layout import Floats, Layout
from hearsay.stories.neighbours import EventGraph

_FEWEST_DOUBLING = 4  # new posts


class Tally(NamedTuple):
    """For each story. All but `reach` count the copies of a post once."""

    reach: np.ndarray
    voices: np.ndarray
    denials: np.ndarray
    questions: np.ndarray
    doubting_posts: np.ndarray  # first posts, each by the model's confidence; a question counts half
    doubting_replies: np.ndarray
    is_doubling: np.ndarray  # in its event's last hour


def tally_stories(
    grouped: pl.DataFrame, layout: Layout, counts: Floats, stances: Floats, graphs: list[EventGraph]
) -> Tally:
    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(layout.story[layout.thread], values)

    stance, is_first = stances.argmax(1), grouped["depth"].to_numpy() == 0
    doubt = counts * stances.max(1) * ((stance == DENY) + (stance == QUERY) / 2)
    sure = counts * (stances.max(1) >= SURE)
    second = pl.col("time").dt.epoch("s")
    latest = {event.firsts["event"][0]: event.background.latest for event in graphs if event.background}
    now = pl.max_horizontal(
        second.filter(second <= time.time()).max().over("event"),
        pl.Series(list(map(latest.get, grouped["event"])), dtype=pl.Int64),
    )
    is_new = grouped.select((now - second).is_between(0, HOUR - 1).fill_null(False)).to_series().to_numpy()
    new, old = total(is_new), total(~is_new)
    return Tally(
        reach=total(1 + grouped["reposts"].to_numpy()),
        voices=total(counts),
        denials=total(sure * (stance == DENY)).round(),
        questions=total(sure * (stance == QUERY)).round(),
        doubting_posts=total(doubt * is_first),
        doubting_replies=total(doubt * ~is_first),
        is_doubling=(new >= old.clip(_FEWEST_DOUBLING)) & (old > 0),
    )


def reasons(tally: Tally, suspect: np.ndarray, untrue: np.ndarray, notable: float) -> pl.Series:
    """For each story, why it ranks as it does."""
    said: list[list[str]] = [[] for _ in suspect]
    for story in np.flatnonzero(tally.denials):
        said[story].append(_posts(tally.denials[story], "call", "this false"))
    for story in np.flatnonzero(tally.questions):
        said[story].append(_posts(tally.questions[story], "question", "it"))
    is_suspect = suspect > untrue.clip(notable)
    for holds, words in (
        (tally.is_doubling, "It doubled in the last hour."),
        (is_suspect, "It reads like hearsay, an accusation or a viral appeal."),
        (~is_suspect & (untrue > notable), "It reads like news that is not yet confirmed."),
    ):
        for story in np.flatnonzero(holds):
            said[story].append(words)
    return _as_lists(said)


def _as_lists(lists: list[list[str]]) -> pl.Series:
    """Given lists, Polars would make a series of each, at 6 kB apiece."""
    return pl.Series([msgspec.json.encode(items).decode() for items in lists]).str.json_decode(pl.List(pl.String))


def _posts(count: float, verb: str, rest: str) -> str:
    return f"1 post {verb}s {rest}." if count == 1 else f"{count:,.0f} posts {verb} {rest}."
