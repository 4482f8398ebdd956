"""A window's posts as its distinct wordings, each with the one post that best stands for it."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.detection.bags import Indices
from hearsay.reposts import RT
from hearsay.text import MARKUP

_id, _text = pl.col("id"), pl.col("text")
_parent = pl.coalesce("parent_id", pl.when(pl.col("thread") != _id).then("thread"))


@dataclass(frozen=True)
class Wordings:
    """The arrays have an item for each wording."""

    rows: Indices  # of the post that stands for it: the earliest that is no repost, or else the earliest
    copies: Indices
    reactions: Indices  # replies and quotes within the window
    is_reply: NDArray[np.bool_]
    is_repost: NDArray[np.bool_]


def wordings(posts: pl.DataFrame) -> Wordings:
    """Posts share a wording if they differ only in links, mentions and "RT", or if one reposts the other.

    A post without text counts only as a repost of one that has some.
    """
    unmarked = pl.col("unmarked")
    key = pl.when(unmarked != "").then(unmarked).when(pl.col("has_text")).then(_text.str.replace(RT, ""))
    if posts["repost_of"].null_count() < len(posts):
        key = key.drop_nulls().first().over(pl.coalesce("repost_of", _id))
    table = (
        posts.lazy()
        .with_columns(unmarked=_text.str.replace_all(MARKUP, "").str.strip_chars(), has_text=_text.str.contains(r"\S"))
        .select(
            _id,
            key=key,
            has_text=pl.col("has_text").fill_null(False),
            answers=pl.coalesce(_parent, "quote_of"),
            is_reply=_parent.is_not_null(),
            is_repost=pl.col("repost_of").is_not_null() | _text.str.starts_with("RT @").fill_null(False),
        )
        .with_row_index("first")
        .with_columns(pl.col("first").first().over("key"))
        .collect()
    )
    first, has_text, is_reply, is_repost = (
        table[name].to_numpy() for name in ("first", "has_text", "is_reply", "is_repost")
    )
    readable = np.flatnonzero(has_text)
    by_merit = readable[np.argsort(is_repost[readable], kind="stable")]
    groups, best = np.unique(first[by_merit], return_index=True)
    rows = by_merit[best]
    return Wordings(
        rows=rows,
        copies=np.bincount(first)[groups],
        reactions=np.bincount(first, _reactions(table)).astype(np.intp)[groups],
        is_reply=is_reply[rows],
        is_repost=is_repost[rows],
    )


def _reactions(table: pl.DataFrame) -> NDArray[np.uint32]:
    counts = table["answers"].drop_nulls().value_counts()
    return table["id"].replace_strict(counts["answers"], counts["count"], default=0).to_numpy()
