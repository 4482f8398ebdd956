"""Feeds and posts as evidence: what their authors said."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import polars as pl

from hearsay.evidence.denials import is_denial
from hearsay.evidence.entries import Entry
from hearsay.evidence.ratings import holds
from hearsay.evidence.reading.tables import Row
from hearsay.posts.reposts import RT, originals
from hearsay.posts.table import KEY, iso

if TYPE_CHECKING:
    from hearsay.sources.formats.feeds import Item

_FACT_CHECKING = re.compile(
    r"fact.?check|fakten.?check|faktisk|snopes|politifact|full ?fact|lead ?stories|debunk|hoax|rumou?r|factuel|factual"
    r"|verific|che(que|ca)|bulo|bufal|cek ?fakta|teyit|stopfake",
    re.IGNORECASE,
)
_RATED_TITLE = re.compile(r"\W*([^:|\]]{2,30})[:|\]]\s*(.+)")
_SUMMARY_CHARACTERS = 1000
_OF_POST = ("id", "text", "url", "event")
_RENAMED = {"publisher": pl.coalesce("author", "author_id"), "time": iso(pl.col("time"))}


def from_feed(content: bytes, where: str) -> Iterator[Row]:
    """A fact-checker's headline may only repeat the rumour, so it is never taken for the publisher's own word."""
    from hearsay.sources.formats.feeds import read_feed

    feed = read_feed(content, where)
    for place, item in enumerate(feed.items, 1):
        row = {"id": item.id, "publisher": feed.title or item.author, "url": item.url, "time": item.time}
        about = " ".join([feed.title, feed.description, item.title, item.url or "", *item.categories])
        if rated := _rated(item):
            row |= rated
        elif _FACT_CHECKING.search(about) and not is_denial(_said(item)):
            row |= {"claim": item.title}
        else:
            row |= {"text": _said(item)}
        yield place, row


def from_posts(posts: pl.DataFrame) -> Iterator[Row]:
    """A post that the export only holds as context, such as one that was quoted, is by someone else too."""
    return enumerate(_written(posts.filter(~pl.col("context"))).select(*_OF_POST, **_RENAMED).to_dicts(), 1)


def is_by(accounts: Sequence[str]) -> pl.Expr:
    """Anyone can take a display name, so only the platform's own handle or id counts."""
    names = [account.strip().removeprefix("@").lower() for account in accounts]
    handle = pl.when(~pl.col("author_is_name").fill_null(False)).then(pl.col("author").str.strip_prefix("@"))
    return handle.str.to_lowercase().is_in(names) | pl.col("author_id").str.to_lowercase().is_in(names)


def from_trusted(posts: pl.DataFrame, accounts: Sequence[str]) -> list[Entry]:
    """`posts` are as they were read. An original rebuilt from "RT @name:", which anyone can type, must not be there."""
    theirs = posts.filter(is_by(accounts))
    said = _written(theirs).select(*_OF_POST, **_RENAMED, answers=pl.coalesce("parent_id", "quote_of")).to_dicts()
    return [Entry(threads=(answered,) if (answered := row.pop("answers")) else (), **row) for row in said]


def _written(posts: pl.DataFrame) -> pl.DataFrame:
    """A repost is someone else's word."""
    own = posts.join(originals(posts), on=KEY, how="anti", nulls_equal=True, maintain_order="left")
    return own.filter(pl.col("text").str.contains(r"\p{L}"), ~pl.col("text").str.contains(RT))


def _said(item: "Item") -> str:
    summary = item.summary[:_SUMMARY_CHARACTERS]
    return summary if summary.startswith(item.title) else f"{item.title}\n{summary}".strip()


def _rated(item: "Item") -> dict[str, Any] | None:
    """A title such as "FALSE: The dam has burst" gives a claim and its rating. So does a category such as "False"."""
    found = _RATED_TITLE.fullmatch(item.title)
    ratings = [(found[1], found[2])] if found else []
    for rating, claim in [*ratings, *((category, item.title) for category in item.categories)]:
        if holds(rating) is not None and not is_denial(claim):
            return {"claim": claim, "rating": rating}
    return None
