"""RSS and Atom, as items of plain text."""

import calendar
import io
import re
from typing import Any, NamedTuple

import feedparser

from hearsay.errors import InputError
from hearsay.posts.table import spell_time
from hearsay.sources.values.markup import from_html


class Item(NamedTuple):
    id: str | None
    title: str
    summary: str
    url: str | None
    time: str | None
    author: str | None
    categories: list[str]
    guid: str | None  # `id` is the link where there is none
    published: str | None  # `time` is when it was last changed


class Feed(NamedTuple):
    title: str
    description: str
    items: list[Item]


def read_feed(content: bytes, where: str, charset: str | None = None) -> Feed:
    """The content is in its server's `charset`, or else as it declares (RFC 7303). `where` names it in a message."""
    # Given bytes, feedparser would try them as the name of a file.
    headers = {"content-type": f"application/xml; charset={charset}"} if charset else None
    parsed = feedparser.parse(io.BytesIO(content), response_headers=headers, resolve_relative_uris=False)
    if not parsed.get("version"):
        raise InputError(f"{where} is not an RSS or Atom feed. Give the address of the feed, and not of its site.")
    if parsed.bozo and not re.search(rb"</(\w+:)?(rss|feed|RDF)\s*>", content.replace(b"\0", b"")):
        raise InputError(f"{where} is cut off, so its last item may say something else than it did. Fetch it again.")
    about = parsed.feed
    return Feed(_text(about.get("title_detail")), _text(about.get("subtitle_detail")), list(map(_item, parsed.entries)))


def _item(entry: Any) -> Item:
    dates = dict(entry).get("updated_parsed"), entry.get("published_parsed")
    updated, published = (date and spell_time(calendar.timegm(date)) for date in dates)
    return Item(
        entry.get("id") or entry.get("link"),
        _text(entry.get("title_detail")),
        _text(entry.get("summary_detail") or entry.get("content", [None])[0]),
        entry.get("link"),
        updated or published,
        entry.get("author"),
        [tag["term"] for tag in entry.get("tags", []) if tag.get("term")],
        entry.get("id"),
        published or updated,
    )


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return from_html(detail.value) if "html" in detail.type else detail.value.strip()
