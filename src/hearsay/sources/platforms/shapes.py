"""What a platform's reader declares, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
import polars as pl

from hearsay.sources.formats.markup import unescape


class Fields(msgspec.Struct, gc=False):
    """The part of a platform's object that is needed. The parser skips the rest without building it."""


class Post(msgspec.Struct, gc=False):
    """`time` is as the platform spells it. `badge` is X's tick, which `cleaning` judges. `seen` is Bluesky's."""

    id: str | None
    time: str | None
    text: str | None = None
    parent_id: str | None = None
    thread: str | None = None
    quote_of: str | None = None
    repost_of: str | None = None
    context: bool = False
    author: str | None = None
    author_verified: bool | None = None
    author_followers: int | None = None
    lang: str | None = None
    url: str | None = None
    badge: bool | None = None
    badge_type: str | None = None
    seen: str | None = None
    seen_us: int | None = None
    added: dict[str, object] | None = None  # the event and labels that a user gave it
    line: int = 0


class Notice(NamedTuple):
    """Something that is not a post. `what` is a plural, to be counted."""

    what: str
    deletes: str | None = None


class Inside(NamedTuple):
    """An object within this one, to be recognised in its turn."""

    value: object


Found = Post | Notice | Inside
Finish = Callable[[pl.DataFrame], pl.DataFrame]  # what is faster done to a whole batch of posts

DELETIONS = "deletion events"
OTHER_EVENTS = "likes, follows and other events that are not posts"


class Shape(NamedTuple):
    """`recognises` sees a whole object. Only objects that it accepts may fit `fields`, which is tried first."""

    name: str
    recognises: Callable[[Mapping[str, Any]], bool]
    fields: Any
    read: Callable[[Any], Sequence[Found]]
    finish: Finish | None = None
    rare: bool = False  # whether the next line is unlikely to be another


def unescaped(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.with_columns(unescape(pl.col("text"))) if "text" in posts.columns else posts


def has(value: Mapping[str, Any], *keys: str) -> bool:
    return all(value.get(key) is not None for key in keys)


def holds(value: Mapping[str, Any], key: str, *inner: str) -> bool:
    """Whether `key` is an object with all of the `inner` keys."""
    return isinstance(value.get(key), dict) and has(value[key], *inner)


def exact_id(number: str | int | float | None) -> str | None:
    """An id that went through a float has lost digits."""
    if isinstance(number, float):
        return str(int(number)) if number.is_integer() and abs(number) < 2**53 else None
    return None if number is None else str(number)
