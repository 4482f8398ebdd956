"""Each window's posts as its distinct wordings, each with the one post that best stands for it."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.posts.reposts import RT
from hearsay.posts.text import MARKUP
from hearsay.timeline.hashed_words import Indices

_id, _text = pl.col("id"), pl.col("text")
_parent = pl.coalesce("parent_id", pl.when(pl.col("thread") != _id).then("thread"))
_is_repost = pl.col("repost_of").is_not_null() | _text.str.starts_with("RT @").fill_null(False)
_is_cut = (_text.str.ends_with("…") | _text.str.ends_with(" ...")).fill_null(False)


class Wordings(NamedTuple):
    """The arrays have an item for each wording."""

    rows: Indices  # of the post that stands for it: the earliest of those with the fewest `flaws`
    copies: Indices
    reactions: Indices  # replies and quotes within the window
    is_reply: NDArray[np.bool_]
    flaws: NDArray[np.int8]  # 1 for a repost, and 2 more for a text that was cut short

    def between(self, start: int, stop: int) -> "Wordings":
        return Wordings._make(array[start:stop] for array in self)


def wordings(posts: pl.DataFrame, windows: Indices) -> Wordings:
    """The wordings of one window after another. `windows` has each post's.

    Posts share a wording if they differ only in links, mentions and "RT", or if one reposts the other.
    A post without text counts only as a repost of one that has some.
    """
    unmarked = pl.col("unmarked")
    key: pl.Expr = pl.when(unmarked != "").then(unmarked).when(pl.col("has_text")).then(_text.str.replace(RT, ""))
    if posts["repost_of"].null_count() < len(posts):
        key = key.drop_nulls().first().over("window", pl.coalesce("repost_of", _id))
    table = (
        posts.with_columns(
            window=windows,
            unmarked=_text.str.replace_all(MARKUP, "").str.strip_chars(),
            has_text=_text.str.contains(r"\S"),
        )
        .select(
            _id,
            "window",
            key=key,
            has_text=pl.col("has_text").fill_null(False),
            answers=pl.coalesce(_parent, "quote_of"),
            is_reply=_parent.is_not_null(),
            flaws=_is_repost.cast(pl.Int8) + 2 * _is_cut.cast(pl.Int8),
        )
        .with_row_index("first")
        .with_columns(pl.col("first").first().over("window", "key"))
    )
    first, has_text, is_reply, flaws = (table[name].to_numpy() for name in ("first", "has_text", "is_reply", "flaws"))
    readable = np.flatnonzero(has_text)
    by_merit = readable[np.argsort(flaws[readable], kind="stable")]
    groups, best = np.unique(first[by_merit], return_index=True)
    rows = by_merit[best]
    return Wordings(
        rows=rows,
        copies=np.bincount(first)[groups],
        reactions=np.bincount(first, _reactions(table)).astype(np.intp)[groups],
        is_reply=is_reply[rows],
        flaws=flaws[rows],
    )


def _reactions(table: pl.DataFrame) -> NDArray[np.uint32]:
    if not table["answers"].count():
        return np.zeros(len(table), np.uint32)
    counts = table.group_by("window", id="answers").len()
    return table.join(counts, on=["window", "id"], how="left", maintain_order="left")["len"].fill_null(0).to_numpy()
