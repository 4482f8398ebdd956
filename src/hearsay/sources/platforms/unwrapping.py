"""Responses and exports whose posts need something from around them. Added keys begin with _."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from hearsay.sources.platforms.paths import Found
from hearsay.sources.platforms.shapes import shapes

Object = dict[str, Any]

_INCLUDED = (
    ("author", "author_id", "includes.users.", "id"),
    ("_media", "attachments.media_keys", "includes.media.", "media_key"),
)
_PERSONAL_CHATS = ("personal_chat", "bot_chat", "saved_messages", "replies", "verification_codes")


def _objects(value: Object, *paths: str) -> list[Object]:
    found = Found([value])
    return [inner for path in paths for inner in found.at(f"{path}.").values]


def x_pages(pages: Found, made: dict[str, pl.Series]) -> pl.DataFrame:
    """A page lists its tweets' authors, images and originals apart, and each tweet names them."""
    parts = []
    for path in ("data", "includes.tweets", "includes.posts"):
        held = pages.at(f"{path}.")
        tweets = Found(held.values)
        for key, named_at, listed_at, name in _INCLUDED:
            listed, names = pages.at(listed_at), tweets.at(named_at)
            if len((ids := listed.get(name)).values) == len(listed.values) > 0:
                known = dict(zip(zip(ids.rows, map(str, ids.values), strict=True), listed.values, strict=True))
                wanted = zip(map(held.rows.__getitem__, names.rows), map(str, names.values), strict=True)
                tweets.steps[key] = Found(list(map(known.get, wanted)), names.rows)
        if held.values:
            rows = shapes()["X v2"].rows(
                tweets, {name: cells.gather(np.array(held.rows)) for name, cells in made.items()}
            )
            parts.append(rows if path == "data" else rows.with_columns(context=True))
    rows = pl.concat(parts, how="diagonal_relaxed")
    if not {"id", "repost_of", "text"} <= {*rows.columns}:
        return rows
    originals = rows.drop_nulls("text").select("line", repost_of="id", whole="text").unique(["line", "repost_of"])
    rows = rows.join(originals, ["line", "repost_of"], "left", maintain_order="left")
    return rows.with_columns(text=pl.coalesce("whole", "text"))


def mastodon_event(event: Object) -> Iterator[object]:
    payload = event.get("payload")
    with suppress(ValueError, RecursionError):
        payload = json.loads(payload) if isinstance(payload, str) else payload
    yield payload if event["event"] in ("update", "status.update") else {"_other": True}


def outbox(collection: Object) -> Iterator[Object]:
    """An activity that is addressed to others than the public is a direct or followers-only post."""
    for activity in _objects(collection, "orderedItems"):
        audience = [
            part[key] for part in (activity, *_objects(activity, "object")) for key in ("to", "cc") if key in part
        ]
        public = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}
        private = bool(audience) and public.isdisjoint(map(str, Found(audience).values))
        yield activity | {"_author": str(activity.get("actor", "")).rpartition("/")[2], "_private": private}


def telegram_account(export: Object) -> Iterator[Object]:
    """Whoever exports a whole account has not chosen to show its one-to-one chats."""
    for chat in _objects(export, "chats.list", "left_chats.list"):
        yield from (message | {"_personal": chat.get("type") in _PERSONAL_CHATS} for message in telegram_chat(chat))


def telegram_chat(chat: Object) -> Iterator[Object]:
    """A message's text is a string, or a list of strings and formatted parts."""
    name, has_pages = chat.get("id", chat.get("name", "")), str(chat.get("type")).endswith(("channel", "supergroup"))
    messages = _objects(chat, "messages")
    topics = {str(message.get("id")) for message in messages if message.get("action") == "topic_created"}
    for message in messages:
        if isinstance(text := message.get("text"), list):
            text = "".join(str(part.get("text", "") if isinstance(part, dict) else part) for part in text)
        added = {"_chat_id": name, "_text": text, "_forwarded": "forwarded_from" in message}
        if str(answered := message.get("reply_to_message_id")) not in topics:  # all of a topic's messages name it
            added |= {"_answers": answered, "_answers_in": re.sub(r"\D", "", str(message.get("reply_to_peer_id")))}
        yield message | added | {"_channel": name if has_pages else None}
