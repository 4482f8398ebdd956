"""What each story's posts add up to, and that in words which could be repeated to a superior."""

import time
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl

from hearsay.durations import HOUR
from hearsay.posts.table import STANCES
from hearsay.stories.background import Backgrounds
from hearsay.stories.layout import Floats, Layout

_DENY, _QUERY = STANCES.index("deny"), STANCES.index("query")
_FEWEST_DOUBLING = 4  # new posts
_WIDE = 10  # a reach that is worth mentioning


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
    grouped: pl.DataFrame, layout: Layout, counts: Floats, stances: Floats, backgrounds: Backgrounds | None
) -> Tally:
    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(layout.story[layout.thread], values)

    stance, is_first = stances.argmax(1), grouped["depth"].to_numpy() == 0
    doubt = counts * stances.max(1) * ((stance == _DENY) + (stance == _QUERY) / 2)
    second = pl.col("time").dt.epoch("s")
    latest = {event: background.latest for event, background in (backgrounds or {}).items()}
    now = pl.max_horizontal(
        second.filter(second <= time.time()).max().over("event"),
        pl.Series(list(map(latest.get, grouped["event"])), dtype=pl.Int64),
    )
    is_new = grouped.select((now - second).is_between(0, HOUR - 1).fill_null(False)).to_series().to_numpy()
    new, old = total(is_new), total(~is_new)
    return Tally(
        reach=total(1 + grouped["reposts"].to_numpy()),
        voices=total(counts),
        denials=total(counts * (stance == _DENY)).round(),
        questions=total(counts * (stance == _QUERY)).round(),
        doubting_posts=total(doubt * is_first),
        doubting_replies=total(doubt * ~is_first),
        is_doubling=(new >= old.clip(_FEWEST_DOUBLING)) & (old > 0),
    )


def reasons(tally: Tally, suspect: np.ndarray, untrue: np.ndarray) -> pl.Series:
    """For each story, why it ranks as it does."""
    said = []
    columns = (
        tally.denials,
        tally.questions,
        tally.is_doubling,
        tally.reach,
        suspect > untrue.clip(0.5),
        untrue >= 0.5,
    )
    for denials, questions, is_doubling, reach, is_suspect, is_untrue in zip(
        *(c.tolist() for c in columns), strict=True
    ):
        own = [_posts(denials, "call", "this false")] if denials else []
        if questions:
            own.append(_posts(questions, "question", "it"))
        if is_doubling:
            own.append("It doubled in the last hour.")
        if is_suspect:
            own.append("It reads like hearsay, an accusation or a viral appeal.")
        elif is_untrue:
            own.append("It reads like news that is not yet confirmed.")
        if reach >= _WIDE:
            own.append(f"It has spread to {reach:,.0f} posts and reposts.")
        said.append(own)
    return as_lists(said)


def as_lists(lists: list[list[str]]) -> pl.Series:
    """Given lists, Polars would make a series of each, at 6 kB apiece."""
    return pl.Series([msgspec.json.encode(items).decode() for items in lists]).str.json_decode(pl.List(pl.String))


def _posts(count: float, verb: str, rest: str) -> str:
    return f"1 post {verb}s {rest}." if count == 1 else f"{count:,.0f} posts {verb} {rest}."
