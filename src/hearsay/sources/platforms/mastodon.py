"""Mastodon: statuses, and the streaming API's events. A context is two lists of statuses."""

import json
from collections.abc import Mapping
from typing import Any

from hearsay.sources.formats.markup import from_html
from hearsay.sources.platforms.shapes import (
    DELETIONS,
    OTHER_EVENTS,
    Fields,
    Found,
    Inside,
    Notice,
    Post,
    Shape,
    exact_id,
    has,
    holds,
)


class Account(Fields):
    acct: str | None = None
    username: str | None = None
    followers_count: int | None = None


class Quote(Fields):
    quoted_status: "Status | None" = None
    quoted_status_id: str | None = None


class Status(Fields):
    id: str | int
    content: str
    account: Account
    created_at: str | None = None
    spoiler_text: str | None = None
    in_reply_to_id: str | int | None = None
    language: str | None = None
    url: str | None = None
    reblog: "Status | None" = None
    quote: Quote | None = None


def _read_status(status: Status, context: bool = False) -> list[Post]:
    """A verified link on a profile shows who controls a web page, and not who they are, so no author is verified."""
    text = from_html(status.content)
    post = Post(
        str(status.id),
        status.created_at,
        f"{status.spoiler_text}\n\n{text}".strip() if status.spoiler_text else text,
        parent_id=exact_id(status.in_reply_to_id),
        context=context,
        author=status.account.acct or status.account.username,
        author_followers=status.account.followers_count,
        lang=status.language,
        url=status.url,
    )
    if status.reblog:
        inside = _read_status(status.reblog, context=True)
        post.repost_of, post.text, post.lang = inside[0].id, inside[0].text, inside[0].lang
        return [post, *inside]
    quote = status.quote or Quote()
    inside = _read_status(quote.quoted_status, context=True) if quote.quoted_status else []
    post.quote_of = inside[0].id if inside else quote.quoted_status_id
    return [post, *inside]


def _read_event(event: Mapping[str, Any]) -> list[Found]:
    payload = event["payload"]
    if event["event"] in ("update", "status.update"):
        return [Inside(json.loads(payload) if isinstance(payload, str) else payload)]
    return [Notice(DELETIONS, str(payload)) if event["event"] == "delete" else Notice(OTHER_EVENTS)]


SHAPES = (
    Shape("Mastodon", lambda value: has(value, "id", "content") and holds(value, "account"), Status, _read_status),
    Shape("Mastodon", lambda value: has(value, "event", "payload") and len(value) <= 3, None, _read_event),
)
