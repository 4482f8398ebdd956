"""Bluesky: Jetstream's events, and the post views that feeds, searches and threads are made of."""

import msgspec
import polars as pl

from hearsay.posts.table import SCHEMA
from hearsay.sources.platforms.shapes import (
    DELETIONS,
    OTHER_EVENTS,
    Fields,
    Found,
    Inside,
    Notice,
    Post,
    Shape,
    has,
    holds,
)

POST, REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"
_OTHER_EVENT = (Notice(OTHER_EVENTS),)


class Link(Fields):
    """A strong reference, or in an embed with media the wrapper of one."""

    uri: str | None = None
    record: "Link | None" = None


class Reply(Fields):
    root: Link | None = None
    parent: Link | None = None


class Record(Fields, rename="camel"):
    created_at: str | None = None
    text: str | None = None
    langs: list[str] | None = None
    reply: Reply | None = None
    embed: Link | None = None
    subject: Link | str | None = None


class Commit(Fields):
    operation: str
    collection: str
    rkey: str
    record: Record | None = None


class Event(Fields):
    did: str
    time_us: int
    commit: Commit | None = None


class Verification(Fields, rename="camel"):
    verified_status: str | None = None


class Profile(Fields, rename="camel"):
    did: str | None = None
    handle: str | None = None
    followers_count: int | None = None
    verification: Verification | None = None


class Embedded(Fields, rename="camel"):
    """A quoted post, or a wrapper of one. A blocked or deleted one has no `value`."""

    record: "Embedded | None" = None
    uri: str | None = None
    author: Profile | None = None
    value: Record | None = None
    indexed_at: str | None = None
    embeds: "list[Embedded] | None" = None


class View(Fields, rename="camel"):
    uri: str
    author: Profile
    record: Record
    indexed_at: str | None = None
    embed: Embedded | None = None


class Reason(Fields, rename="camel"):
    by: Profile | None = None
    uri: str | None = None
    indexed_at: str | None = None


class Item(Fields):
    """A place in a feed or in a thread."""

    post: View
    reason: Reason | None = None
    reply: dict[str, object] | None = None
    parent: object = None
    replies: list[object] | None = None


def _read_event(event: Event) -> tuple[Found, ...]:
    commit = event.commit
    if commit is None or commit.collection not in (POST, REPOST):
        return _OTHER_EVENT
    uri = f"at://{event.did}/{commit.collection}/{commit.rkey}"
    if commit.operation == "delete":
        return (Notice(DELETIONS, uri),)
    record = commit.record or Record()
    if commit.collection == REPOST:
        post = Post(uri, record.created_at, repost_of=record.subject.uri if isinstance(record.subject, Link) else None)
    else:
        post = _post(uri, record)
    post.author, post.seen_us = event.did, event.time_us
    return (post,)


def _read_view(view: View, context: bool = False) -> list[Post]:
    post = _by(view.author, _post(view.uri, view.record))
    post.context, post.seen = context, view.indexed_at
    quoted = view.embed
    while quoted and quoted.record:
        quoted = quoted.record
    if quoted and quoted.uri and quoted.author and quoted.value:
        inner = quoted.embeds[0] if quoted.embeds else None
        return [post, *_read_view(View(quoted.uri, quoted.author, quoted.value, quoted.indexed_at, inner), True)]
    return [post]


def _read_item(item: Item) -> list[Found]:
    reposter = item.reason and item.reason.by
    found: list[Found] = [*_read_view(item.post, context=bool(reposter))]
    if item.reason and reposter:
        uri = item.reason.uri or f"{item.post.uri}#reposted-by-{reposter.did}"
        found.append(_by(reposter, Post(uri, item.reason.indexed_at, item.post.record.text, repost_of=item.post.uri)))
    for above in (item.reply or {}).values():
        if isinstance(above, dict) and holds(above, "record"):
            found += _read_view(msgspec.convert(above, View), context=True)
    return [*found, Inside([other for other in (item.parent, *(item.replies or ())) if other])]


def _post(uri: str, record: Record) -> Post:
    post = Post(uri, record.created_at, record.text)
    if record.langs:
        post.lang = record.langs[0]
    if reply := record.reply:
        post.parent_id = reply.parent.uri if reply.parent else None
        post.thread = reply.root.uri if reply.root else None
    quoted = record.embed
    while quoted and quoted.record:
        quoted = quoted.record
    if quoted and quoted.uri and POST in quoted.uri:  # lists and feeds are embedded in the same way
        post.quote_of = quoted.uri
    return post


def _by(profile: Profile, post: Post) -> Post:
    post.author, post.author_followers = profile.handle or profile.did, profile.followers_count
    if profile.verification:  # granted by Bluesky and its trusted verifiers, and not for sale
        post.author_verified = profile.verification.verified_status == "valid"
    return post


def _finish(posts: pl.DataFrame) -> pl.DataFrame:
    """A client may claim any time. Bluesky's `sortAt` is the earlier of that and when a server first saw the post."""
    given = [name for name in ("time", "seen") if name in posts.columns]
    times = [pl.col(name).str.to_datetime("%+", time_unit="us", strict=False, cache=False) for name in given]
    if "seen_us" in posts.columns:
        times.append(pl.col("seen_us").cast(SCHEMA["time"]))
    place = pl.col("id").str.strip_prefix("at://").str.replace(f"/{POST}/", "/post/", literal=True)
    is_post = pl.col("repost_of").is_null() if "repost_of" in posts.columns else True
    return posts.with_columns(
        time=pl.min_horizontal(times),
        url=pl.when(is_post).then("https://bsky.app/profile/" + place),
    ).drop("seen", "seen_us", strict=False)


SHAPES = (
    Shape("Bluesky Jetstream", lambda value: has(value, "did", "time_us"), Event, _read_event, _finish),
    Shape(
        "Bluesky",
        lambda value: has(value, "uri") and holds(value, "record") and holds(value, "author"),
        View,
        _read_view,
        _finish,
    ),
    Shape("Bluesky", lambda value: holds(value, "post", "uri", "record"), Item, _read_item, _finish),
    Shape(
        "Bluesky",
        lambda value: has(value, "uri") and (has(value, "notFound") or has(value, "blocked")),
        None,
        lambda _: [Notice("blocked or missing posts")],
    ),
)
