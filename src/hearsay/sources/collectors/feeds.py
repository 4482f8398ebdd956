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
            items = read_feed(answer.content, shown, answer.charset).items[::-1]  # the newest are listed first
            # Of entries with one id, the latest counts (RFC 4287, 4.1.1), unless a tombstone is as late (RFC 6721, 3).
            latest = {_item_id(item, shown): item for item in sorted(items, key=lambda item: item.time or "")}
            texts, now = {}, datetime.now(UTC)
            for entry, when in _tombstones(answer.content):
                key = _id(entry, shown)
                if key not in latest or (latest[key].time or "") <= when:
                    texts[key] = 0
                    if cursor.texts.get(key) != 0:
                        deleted.record("posts", key, round(now.timestamp() * 1e6))
            for key in [key for key in latest if key not in texts]:
                post = {"id": key, **_post(latest[key], address)}
                texts[key] = zlib.crc32(post["text"].encode())
                if cursor.texts.get(key) != texts[key]:
                    rows.append(post | {"updated": now.isoformat()} if key in cursor.texts else post)
        batch = replace(read_objects(rows), revisions=deleted)
        cursor = _Cursor(answer.validators, texts)
        yield replace(run.collected.select(batch, topic.covers(batch.posts)), cursor=msgspec.to_builtins(cursor))
        run.wait(max(every, answer.wait))


def _post(item: Item, address: str) -> dict[str, Any]:
    now = spell_time(int(time.time()))
    repeats = item.summary.startswith(item.title.rstrip(".… "))
    text = item.summary if repeats and item.summary else f"{item.title}\n\n{item.summary}".strip()
    page = item.url and urljoin(address.partition("?")[0], item.url)
    return {
        "time": min(item.published or now, now),
        "updated": item.time and min(item.time, now),
        "text": text,
        "url": page if page and page.startswith(("https://", "http://")) else None,
        "author": urlsplit(address).hostname,
    }


def _item_id(item: Item, shown: str) -> str:
    """RSS needs no guid, and a link is none: every item of a feed of warnings may have the same."""
    told = f"{item.url} {item.published} {item.title or item.summary}"
    return _id(item.guid or f"{zlib.crc32(told.encode()):08x}", shown)


def _id(entry: str, shown: str) -> str:
    """Two feeds of one site may share an item that has an address for its id. No feed can name another site's."""
    return f"feed:{urlsplit(shown).netloc if ':' in entry else shown} {entry}"


def _tombstones(content: bytes) -> Iterator[tuple[str, str]]:
    """Each one's id and time."""
    with suppress(ElementTree.ParseError, ValueError, LookupError):
        for entry in ElementTree.fromstring(content).iter(TOMBSTONE) if b"deleted-entry" in content else ():
            when = time.time()
            with suppress(ValueError):
                when = datetime.fromisoformat(entry.get("when", "")).timestamp()
            yield entry.get("ref", ""), spell_time(int(when))
