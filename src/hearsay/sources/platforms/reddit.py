"""Reddit: submissions and comments, bare as in Pushshift's dumps or wrapped as in Reddit's own listings.

Ids are kept without their `t1_` or `t3_`, as the `id` field has them.
"""

from collections.abc import Mapping
from typing import Any

from hearsay.sources.platforms.shapes import Fields, Found, Inside, Notice, Post, Shape, has, holds, unescaped

REMOVED = ("[deleted]", "[removed]")
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_LONGEST_ID = 8  # in base 36; a longer run of digits is the same number in base 10


class Thing(Fields):
    id: str
    created_utc: int | float | str
    body: str | None = None
    link_id: str | None = None
    parent_id: str | int | None = None
    title: str | None = None
    selftext: str | None = None
    crosspost_parent: str | None = None
    author: str | None = None
    permalink: str | None = None
    replies: dict[str, Any] | list[Any] | str | None = None

    def __post_init__(self) -> None:
        if self.selftext is None and self.link_id is None:
            raise ValueError("a submission has a selftext, and a comment a link_id")


def comment_id(parent: str | int) -> str:
    """The id in `t1_haflpmt`, or in the number that Pushshift gives for it."""
    if isinstance(parent, str) and not (_LONGEST_ID < len(parent) < 20 and parent.isdecimal()):
        return parent[3:] if parent.startswith(("t1_", "t3_")) else parent
    number, digits = int(parent), ""
    while number > 0:
        number, digit = divmod(number, 36)
        digits = _DIGITS[digit] + digits
    return digits


def _read_thing(thing: Thing) -> tuple[Found, ...]:
    post = Post(comment_id(thing.id), str(thing.created_utc), author=_unless_removed(thing.author))
    if thing.link_id is None:
        post.text = "\n\n".join(filter(None, (thing.title, _unless_removed(thing.selftext))))
        post.thread = post.id
        post.quote_of = thing.crosspost_parent and comment_id(thing.crosspost_parent)
    else:
        post.text, post.thread = _unless_removed(thing.body), comment_id(thing.link_id)
        post.parent_id = comment_id(thing.parent_id) if thing.parent_id else post.thread
    if thing.permalink and thing.permalink.startswith("/"):
        post.url = f"https://www.reddit.com{thing.permalink}"
    else:
        post.url = f"https://www.reddit.com/comments/{post.thread}" + (f"/_/{post.id}" if thing.link_id else "")
    return (post, Inside(thing.replies)) if isinstance(thing.replies, dict) else (post,)


def _unless_removed(text: str | None) -> str | None:
    return None if text in REMOVED else text


def _read_wrapper(wrapper: Mapping[str, Any]) -> list[Found]:
    if wrapper["kind"] == "more":
        return [Notice("stubs for comments that were not fetched")]
    return [Inside(wrapper["data"].get("children", []) if wrapper["kind"] == "Listing" else wrapper["data"])]


def _is_thing(value: Mapping[str, Any]) -> bool:
    return has(value, "id", "created_utc") and (has(value, "selftext") or has(value, "link_id"))


def _is_wrapper(value: Mapping[str, Any]) -> bool:
    return value.get("kind") in ("Listing", "t1", "t3", "more") and holds(value, "data")


SHAPES = (
    Shape("Reddit", _is_thing, Thing, _read_thing, unescaped),
    Shape("Reddit", _is_wrapper, None, _read_wrapper),
)
