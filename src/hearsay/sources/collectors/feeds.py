"""An RSS or Atom feed, polled. An item is a post by the feed's site, whoever the item says wrote it."""

import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree

import msgspec

from hearsay.posts.revisions import Revisions
from hearsay.posts.table import spell_time
from hearsay.sources import Batch, read_objects
from hearsay.sources.collectors.selecting import Topic
from hearsay.sources.collectors.source import Run, Source, Spelling
from hearsay.sources.fetching import check_address, fetch
from hearsay.sources.formats.feeds import Item, read_feed

POLL_SECONDS = 60.0
TOMBSTONE = "{http://purl.org/atompub/tombstones/1.0}deleted-entry"  # RFC 6721


class _Cursor(msgspec.Struct):
    """`texts` has a checksum of each item that the feed last showed. Few feeds date an edit. Deleted is 0."""

    validators: dict[str, str] = {}
    texts: dict[str, int] = {}


def feed(spelling: Spelling) -> Source:
    spelling.allow("match", "every")
    address = spelling.subject
    check_address(address)
    shown, _, query = address.partition("?")
    if query:  # it may hold a token
        shown += f" ({zlib.crc32(query.encode()):08x})"
    topic, every = Topic(spelling.options.get("match", "")), spelling.seconds("every", POLL_SECONDS)
    return Source(spelling.name(shown), partial(_poll, address, shown, topic, every))


def _poll(address: str, shown: str, topic: Topic, every: float, stored: Any, run: Run) -> Iterator[Batch]:
    cursor = msgspec.convert(stored or {}, _Cursor)
    while True:
        answer = fetch(address, cursor.validators, pauses=())
        rows, deleted, texts = [], Revisions(), cursor.texts
        if answer.content is not None:
            posts = [_post(item, address, shown) for item in read_feed(answer.content, shown).items]
            texts = {post["id"]: zlib.crc32(post["text"].encode()) for post in reversed(posts)}
            for post in {post["id"]: post for post in reversed(posts)}.values():
                if (before := cursor.texts.get(post["id"])) != texts[post["id"]]:
                    rows.append(post | {"updated": datetime.now(UTC).isoformat() if before else None})
            for entry in _tombstones(answer.content):
                if (key := _id(entry, shown)) not in cursor.texts or cursor.texts[key]:
                    deleted.record("posts", key)
                texts[key] = 0
        batch = read_objects(rows)
        batch = replace(batch, posts=deleted.apply(batch.posts), revisions=deleted)
        cursor = _Cursor(answer.validators, texts)
        yield replace(run.collected.select(batch, topic.covers(batch.posts)), cursor=msgspec.to_builtins(cursor))
        run.wait(max(every, answer.wait))


def _post(item: Item, address: str, shown: str) -> dict[str, Any]:
    now = spell_time(int(time.time()))
    repeats = item.summary.startswith(item.title.rstrip(".… "))
    text = item.summary if repeats and item.summary else f"{item.title}\n\n{item.summary}".strip()
    page = item.url and urljoin(address.partition("?")[0], item.url)
    return {
        "id": _id(item.id or f"{zlib.crc32(f'{item.time} {item.title or text}'.encode()):08x}", shown),
        "time": min(item.time or now, now),
        "text": text,
        "url": page if page and page.startswith(("https://", "http://")) else None,
        "author": urlsplit(address).hostname,
    }


def _id(entry: str, shown: str) -> str:
    """Two feeds of one site may share an item that has an address for its id. No feed can name another site's."""
    return f"feed:{urlsplit(shown).netloc if ':' in entry else shown} {entry}"


def _tombstones(content: bytes) -> list[str]:
    with suppress(ElementTree.ParseError, ValueError, LookupError):
        if b"deleted-entry" in content:
            return [entry.get("ref", "") for entry in ElementTree.fromstring(content).iter(TOMBSTONE)]
    return []
