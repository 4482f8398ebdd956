"""Bluesky's Jetstream, in both versions. It sends every post, so the topic is chosen here.

The protocols are in the bluesky-social/jetstream repository: `/subscribe`, and the lexicon of `subscribeEvents`.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import Any
from urllib.parse import urlencode, urlsplit

import msgspec
import polars as pl
from websockets.exceptions import ConnectionClosed, InvalidStatus, InvalidURI, WebSocketException
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Subprotocol
from websockets.uri import parse_uri

from hearsay.errors import InputError
from hearsay.posts.table import spell_time
from hearsay.sources import Batch, read_lines
from hearsay.sources.collectors.selecting import Topic
from hearsay.sources.collectors.source import Run, Source, Spelling
from hearsay.sources.fetching import FetchError, check_address, fetch, wait_asked
from hearsay.sources.limits import MEGABYTE

SERVER = "wss://jetstream.us-west.bsky.network/xrpc/network.bsky.jetstream.subscribeEvents"
PROFILES = "https://public.api.bsky.app"
COLLECTIONS = ("app.bsky.feed.post", "app.bsky.feed.repost")

BATCH_SECONDS, BATCH_BYTES = 1.0, 2 * MEGABYTE
SILENCE_SECONDS = 60.0  # the network is never quiet for so long, so the connection has stalled
OVERLAP_SECONDS = 3  # asked for again on reconnecting, as Jetstream advises
GAP_SECONDS = 60  # the old protocol does not say that a cursor is too old, but its first event comes late
PROFILES_AT_ONCE = 25  # the most that `getProfiles` takes
PROFILES_PAUSE = 30.0
KNOWN_HANDLES = 100_000
SECOND = 1_000_000


class _Record(msgspec.Struct):
    tags: list[str] | None = None


class _Event(msgspec.Struct):
    """The little that the posts table does not hold, from an event of either version or from a part of one."""

    payload: "_Event | None" = None
    commit: "_Event | None" = None
    did: str | None = None
    time_us: int | None = None
    time: datetime | None = None
    witnessed: datetime | None = msgspec.field(default=None, name="witnessedAt")  # where `time` was imported
    rkey: str | None = None
    record: _Record | None = None
    identity: Any = None


class _Profile(msgspec.Struct):
    did: str
    handle: str


class _Profiles(msgspec.Struct):
    profiles: list[_Profile]


_decode = msgspec.json.Decoder(_Event).decode


def jetstream(spelling: Spelling) -> Source:
    spelling.allow("lang", "back", "server", "profiles")
    if not spelling.subject.strip(" ,"):
        raise InputError("Say what to collect from Bluesky, as in 'bluesky:flood, #varrow', or 'bluesky:*' for all.")
    topic = Topic("" if spelling.subject == "*" else spelling.subject, spelling.options.get("lang", ""))
    server = spelling.options.get("server", SERVER)
    try:
        address = parse_uri(server)
    except (InvalidURI, ValueError):
        address = None
    if not address or address.query or address.username:
        raise InputError("server= must be a Jetstream's address and no more, such as wss://example.org/subscribe.")
    server = server if address.path.strip("/") else f"{server.rstrip('/')}/subscribe"
    # Who names a Jetstream of their own has not named Bluesky's servers.
    profiles = spelling.options.get("profiles", PROFILES if address.host.endswith(".bsky.network") else None)
    if profiles:
        check_address(profiles)
    stream = _Jetstream(server, topic, _Handles(profiles), spelling.seconds("back", 0))
    return Source(spelling.name(spelling.subject), stream.batches)


class _Handles:
    """Jetstream names an author by a DID. Its own word of a new handle is unchecked, so each is looked up."""

    def __init__(self, server: str | None) -> None:
        self._server, self._not_before = server, 0.0
        self.known: dict[str, str] = {}

    def name(self, posts: pl.DataFrame, run: Run) -> pl.DataFrame:
        """The posts do not wait for a server of profiles that fails."""
        authors = posts["author"].drop_nulls().unique().to_list()
        unknown = [did for did in authors if did not in self.known]
        while unknown and self._server and time.monotonic() >= self._not_before and not run.stopping.is_set():
            asked, unknown = unknown[:PROFILES_AT_ONCE], unknown[PROFILES_AT_ONCE:]
            self._look_up(self._server, asked, run)
        named = posts.with_columns(pl.col("author").replace({did: self.known.get(did, did) for did in authors}))
        for did in list(islice(self.known, max(0, len(self.known) - KNOWN_HANDLES))):
            del self.known[did]
        return named

    def _look_up(self, server: str, dids: list[str], run: Run) -> None:
        query = urlencode({"actors": dids}, doseq=True)
        try:
            answer = fetch(f"{server.rstrip('/')}/xrpc/app.bsky.actor.getProfiles?{query}", seconds=10, pauses=())
            found = msgspec.json.decode(answer.content or b"", type=_Profiles).profiles
        except (FetchError, msgspec.DecodeError) as error:
            self._not_before = time.monotonic() + max(PROFILES_PAUSE, getattr(error, "wait", 0))
            run.say(f"Handles cannot be looked up, so new authors are shown by their DIDs. {error}")
            return
        if self._not_before:
            run.say("")
        self._not_before = answer.wait and time.monotonic() + answer.wait
        self.known |= {one.did: one.did if one.handle == "handle.invalid" else one.handle for one in found}


class _Jetstream:
    """The cursor is the time of the last event, in microseconds. Unlike a `seq`, it holds on every server."""

    def __init__(self, server: str, topic: Topic, handles: _Handles, back: float) -> None:
        self._server, self._topic, self._handles, self._back = server, topic, handles, back

    def batches(self, cursor: int | None, run: Run) -> Iterator[Batch]:
        start = cursor - OVERLAP_SECONDS * SECOND if cursor else self._back and int((time.time() - self._back) * SECOND)
        expected = start
        with self._connect(int(start)) as connection:
            for frames in self._frames(connection, run):
                times, tags = self._look_over(frames)
                if not times and not cursor:
                    continue
                if times and expected and times[0] - expected > GAP_SECONDS * SECOND:
                    first, last = (spell_time(int(moment) // SECOND) for moment in (expected, times[0]))
                    run.say(f"The server no longer has the events from {first} to {last}, so they are missing.")
                expected, cursor = 0 if times else expected, max([cursor or 0, *times])
                yield replace(self._select(read_lines(b"\n".join(frames)), tags, run), cursor=cursor)

    def _connect(self, start: int) -> ClientConnection:
        is_new = urlsplit(self._server).path.startswith("/xrpc/")
        query = {"collections" if is_new else "wantedCollections": COLLECTIONS, **({"cursor": start} if start else {})}
        try:
            return connect(
                f"{self._server}?{urlencode(query, doseq=True)}",
                subprotocols=[Subprotocol("xrpc.v1.json")] if is_new else None,
                user_agent_header="hearsay",
                open_timeout=60,
                close_timeout=0.5,
                ping_interval=None,  # a pong would wait behind the backlog
                max_size=16 * MEGABYTE,
            )
        except InvalidStatus as error:
            status, headers = error.response.status_code, dict(error.response.headers.raw_items())
            raise FetchError(f"{self._server} answered {status}.", status, wait_asked(headers)) from None
        except (OSError, WebSocketException) as error:
            raise FetchError(f"{self._server} could not be reached ({error}).") from None

    def _frames(self, connection: ClientConnection, run: Run) -> Iterator[list[bytes]]:
        """About a second's at a time. What came before a failure is given first."""
        silence = 0.0
        while silence < SILENCE_SECONDS:
            run.wait(0)
            frames, size, closed, end = [], 0, False, time.monotonic() + BATCH_SECONDS
            try:
                while size < BATCH_BYTES and (left := end - time.monotonic()) > 0:
                    frames.append(connection.recv(left, decode=False).replace(b"\n", b" "))
                    size += len(frames[-1])
            except TimeoutError:
                pass
            except ConnectionClosed:
                closed = True
            if frames:
                yield frames
            if closed:
                raise FetchError(f"{self._server} closed the connection.")
            silence = 0 if frames else silence + BATCH_SECONDS
        raise FetchError(f"{self._server} has sent nothing for {SILENCE_SECONDS:g} seconds.")

    def _look_over(self, frames: list[bytes]) -> tuple[list[int], dict[str, str]]:
        """The events' times, and the tags that posts have outside their text."""
        times, tags = [], {}
        for frame in frames:
            with suppress(ValueError, RecursionError):  # the reader counts it
                event = _decode(frame)
                event = event.payload or event
                commit = event.commit or event
                seen = event.witnessed or event.time
                if moment := event.time_us or (seen and round(seen.timestamp() * SECOND)):
                    times.append(moment)
                if event.identity and event.did:
                    self._handles.known.pop(event.did, None)
                if commit.record and commit.record.tags:
                    tags[f"at://{event.did}/{COLLECTIONS[0]}/{commit.rkey}"] = " #".join(["", *commit.record.tags])
        return times, tags

    def _select(self, batch: Batch, tags: dict[str, str], run: Run) -> Batch:
        tagged = pl.col("id").replace_strict(tags, default="", return_dtype=pl.String)
        posts = batch.posts.with_columns(text=pl.col("text").fill_null("") + tagged)
        # A repost has neither words nor a language, so it is kept only with its original.
        batch = run.collected.select(batch, self._topic.covers(posts) & posts["repost_of"].is_null())
        return replace(batch, posts=self._handles.name(batch.posts, run))
