"""A Mastodon server's hashtag or public timeline, by the REST API that docs.joinmastodon.org describes.

Its streaming API needs an account and replays nothing, so the timeline is polled. A timeline shows no edits,
deletions or untagged replies, so the statuses that were kept are looked at again, less often as they age.
"""

import os
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, Literal
from urllib.parse import quote, unquote, urlencode, urlsplit

import msgspec

from hearsay.errors import InputError
from hearsay.sources import Batch, read_objects
from hearsay.sources.collectors.selecting import Topic
from hearsay.sources.collectors.source import Run, Source, Spelling
from hearsay.sources.fetching import FetchError, check_address, fetch

# A server allows 300 requests in five minutes, which is 15 in each round.
ROUND_SECONDS = 15.0
PAGE, AT_ONCE = 40, 20  # the most statuses that a timeline gives, and that can be asked for by their ids
LOOKS, CONVERSATIONS = 5, 5  # requests in a round for kept statuses, and for their replies
WATCHED = 5_000
OVERLAP_SECONDS = 5  # an id is given out a little before its status shows
IDS_A_SECOND = 1000 << 16  # an id is a time in milliseconds, and then 16 bits

Status = dict[str, Any]


class _Account(msgspec.Struct):
    acct: str


class _Readable(msgspec.Struct):
    """What is relied on here. The reader checks the rest."""

    id: str
    uri: str
    account: _Account
    visibility: Literal["public", "unlisted"] = "public"
    in_reply_to_id: str | None = None
    replies_count: int | None = None
    reblog: "_Readable | None" = None


class _Watch(msgspec.Struct, array_like=True):
    """`replies` is how many the status had when they were last fetched."""

    uri: str
    kept: float
    due: float
    replies: int


class _Cursor(msgspec.Struct):
    """The keys of `watched` are this server's ids, oldest first."""

    newest: str | None = None
    watched: dict[str, _Watch] = {}


def timeline(spelling: Spelling) -> Source:
    spelling.allow("match", "lang", "back", "every")
    address = spelling.subject if "://" in spelling.subject else f"https://{spelling.subject}"
    named = re.fullmatch(r"(\w+://[^/#?\s]+)(?:(?:/tags/|/?#)([^/#?\s,]+)|/public(/local)?)?/?", address)
    if not named:
        raise InputError(
            "Name a Mastodon timeline as mastodon:SERVER/tags/TAG, mastodon:SERVER or mastodon:SERVER/public/local."
        )
    server, tag, local = named[1].lower(), unquote(named[2] or "").lower(), named[3] or ""
    check_address(server)
    source = _Timeline(
        server,
        f"timelines/tag/{quote(tag, safe='')}" if tag else "timelines/public",
        {"limit": PAGE, **({"local": "true"} if local else {})},
        spelling,
    )
    place = f"/tags/{tag}" if tag else f"/public{local}"
    return Source(spelling.name(server.removeprefix("https://") + place), source.batches)


class _Timeline:
    def __init__(self, server: str, path: str, query: dict[str, Any], spelling: Spelling) -> None:
        self._server, self._path, self._query = server, path, query
        self._topic = Topic(spelling.options.get("match", ""), spelling.options.get("lang", ""))
        self._every, self._back = spelling.seconds("every", ROUND_SECONDS), spelling.seconds("back", 0)
        # Each server has a variable of its own, so that none is sent another's token.
        self._variable = "HEARSAY_TOKEN_" + re.sub(r"\W", "_", urlsplit(server).netloc).upper()
        self._not_before, self._at_once = 0.0, AT_ONCE

    def batches(self, stored: Any, run: Run) -> Iterator[Batch]:
        cursor = msgspec.convert(stored or {}, _Cursor)
        if not stored and self._back:
            cursor.newest = str(int((time.time() - self._back) * IDS_A_SECOND))
        while True:
            yield from self._new(cursor, run)
            yield self._revisit(cursor, run)
            run.wait(self._every)

    def _new(self, cursor: _Cursor, run: Run) -> Iterator[Batch]:
        """With no cursor, it begins with the newest page."""
        after = before = cursor.newest
        if after and after.isdecimal():
            after = str(max(0, int(after) - OVERLAP_SECONDS * IDS_A_SECOND))
        while page := self._get(self._path, list[Status], run, **self._query, **({"min_id": after} if after else {})):
            last = max((str(status["id"]) for status in page), key=_order)
            if after and _order(last) <= _order(after):
                return
            after, cursor.newest = last, max(last, cursor.newest or "", key=_order)
            if before == "0":
                run.say("")
            if unseen := [status for status in page if status["id"] not in cursor.watched]:
                yield self._batch(unseen, [], cursor, run)
        if cursor.newest is None:
            cursor.newest = "0"  # so that all that comes is paged through
            run.say("The timeline is empty. A server may also show it so to those who have no token.")

    def _revisit(self, cursor: _Cursor, run: Run) -> Batch:
        now, watched = time.time(), cursor.watched
        due = sorted((key for key, watch in watched.items() if watch.due <= now), key=lambda key: watched[key].due)
        found, gone = self._look_up(due[: LOOKS * self._at_once], run)
        statuses = list(found.values())
        gained = {key: (status.get("replies_count") or 0) - watched[key].replies for key, status in found.items()}
        for place, key in enumerate(sorted(gained, key=gained.__getitem__, reverse=True)):
            watch = watched[key]
            if gained[key] > 0 and place >= CONVERSATIONS:
                watch.due = now  # behind the others that are due
                continue
            statuses += self._replies(key, run) if gained[key] > 0 else []
            watch.replies, watch.due = watch.replies + gained[key], now + (now - watch.kept) / 4
        return self._batch(statuses, [watched.pop(key).uri for key in gone], cursor, run)

    def _replies(self, key: str, run: Run) -> list[Status]:
        try:
            return self._get(f"statuses/{quote(key, safe='')}/context", dict[str, list[Status]], run)["descendants"]
        except FetchError as error:
            if error.status not in (404, 500):  # one broken conversation must not hold up the others
                raise
            return []

    def _look_up(self, keys: list[str], run: Run) -> tuple[dict[str, Status], list[str]]:
        """The statuses that are still public, and the ids of the others. Before 4.3, a server gives one at a time."""
        found: list[Status] = []
        asked = 0
        while some := keys[asked : asked + self._at_once]:
            try:
                if self._at_once > 1:
                    found += self._get("statuses", list[Status], run, **{"id[]": some})
                else:
                    found.append(self._get(f"statuses/{quote(some[0], safe='')}", Status, run))
            except FetchError as error:
                if error.status not in (404, 405, 410):
                    raise
                if self._at_once > 1:
                    self._at_once, keys = 1, keys[:LOOKS]
                    continue
            asked += len(some)
        public = {status["id"]: status for status in found if _is_public(status)}
        return {key: public[key] for key in keys if key in public}, [key for key in keys if key not in public]

    def _batch(self, statuses: list[Status], deleted: list[str], cursor: _Cursor, run: Run) -> Batch:
        shown = {status["id"]: status for status in _with_embedded(statuses)}
        uris = {key: watch.uri for key, watch in cursor.watched.items()} | {key: shown[key]["uri"] for key in shown}
        news = [status for key, status in shown.items() if key not in cursor.watched]
        parents = {parent for status in news if (parent := status.get("in_reply_to_id")) and parent not in uris}
        uris |= {key: status["uri"] for key, status in self._look_up(sorted(parents), run)[0].items()}
        events = [{"event": "delete", "payload": uri} for uri in deleted]
        batch = read_objects([*(_by_uri(status, uris) for status in statuses if _is_public(status)), *events])
        batch = run.collected.select(batch, self._topic.covers(batch.posts))
        now, replies = int(time.time()), Counter(status.get("in_reply_to_id") for status in shown.values())
        for status in news:
            if status["uri"] in run.collected:
                cursor.watched[status["id"]] = _Watch(status["uri"], now, now, replies[status["id"]])
        cursor.watched = dict(list(cursor.watched.items())[-WATCHED:])
        return replace(batch, cursor=msgspec.to_builtins(cursor))

    def _get(self, path: str, shape: Any, run: Run, **query: Any) -> Any:
        run.wait(self._not_before - time.monotonic())
        token = os.environ.get(self._variable, "").strip()
        try:
            answer = fetch(
                f"{self._server}/api/v1/{path}?{urlencode(query, doseq=True)}",
                secrets={"Authorization": f"Bearer {token}"} if token else None,
                pauses=(),
            )
        except FetchError as error:
            if error.status in (401, 403, 422):
                remedy = f"Put a token of this server, with the scope read:statuses, in {self._variable}."
                raise FetchError(f"{error} {remedy}", error.status) from None
            raise
        self._not_before = time.monotonic() + answer.wait
        try:
            return msgspec.json.decode(answer.content or b"", type=shape)
        except msgspec.DecodeError:
            raise InputError(f"{self._server} does not answer as Mastodon does. Check the server's name.") from None


def _order(key: str) -> tuple[int, str]:
    """Ids are text, and a longer one is later."""
    return len(key), key


def _is_public(status: Status) -> bool:
    """One that cannot be read is passed over too, or it would hold up its timeline for ever."""
    try:
        msgspec.convert(status, _Readable)
    except msgspec.ValidationError:
        return False
    return True


def _with_embedded(statuses: Iterable[Any]) -> Iterator[Status]:
    for status in filter(_is_public, statuses):
        yield status
        yield from _with_embedded([status.get("reblog"), (status.get("quote") or {}).get("quoted_status")])


def _by_uri(status: Status, uris: dict[str, str]) -> Status:
    """Each server has ids of its own for a status, and leaves its own name out of its handles."""
    account = status["account"]
    home = urlsplit(status["uri"]).netloc
    handle = account["acct"] if "@" in account["acct"] else f"{account['acct']}@{home}"
    known = status | {
        "id": status["uri"],
        "in_reply_to_id": uris.get(status.get("in_reply_to_id") or ""),
        "account": account | {"acct": handle},
    }
    if status.get("reblog"):
        known["reblog"] = _by_uri(status["reblog"], uris)
    if quoted := status.get("quote"):
        inner = quoted.get("quoted_status")
        known["quote"] = {
            "quoted_status": _by_uri(inner, uris) if _is_public(inner) else None,
            "quoted_status_id": uris.get(quoted.get("quoted_status_id")),
        }
    return known
