"""Live sources, named by strings and run side by side. docs/collecting.md says how each is named and what it does."""

import queue
import random
import re
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

import msgspec

from hearsay.errors import HearsayError, InputError
from hearsay.sources import DEFAULTS, Batch, ReadOptions
from hearsay.sources.collectors import bluesky, feeds, files, mastodon
from hearsay.sources.collectors.selecting import Collected, Held
from hearsay.sources.collectors.source import Run, Source, Spelling, StoppedError
from hearsay.sources.fetching import FetchError

__all__ = ["Collection", "Health", "Held"]

KINDS: dict[str, Callable[[Spelling], Source]] = {
    "bluesky": bluesky.jetstream,
    "mastodon": mastodon.timeline,
    "feed": feeds.feed,
    "file": files.growing,
    "replay": files.replay,
}
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 300.0  # seconds. The pause doubles with each failure in a row
_BEFORE_OPTION = r";\s*(?=\w+\s*=)"
_BEFORE_SURE_OPTION = r";(?:\s+(?=\w+\s*=)|(?=(?:match|every|speed)=))"  # an address or a path may hold ;a=b itself
_REFUSALS = (400, 401, 403, 404, 410, 422)


class Health(msgspec.Struct):
    """`posts` counts from the start of this run."""

    name: str
    state: Literal["starting", "live", "waiting", "failed", "finished"] = "starting"
    message: str = ""
    posts: int = 0


def source_named(name: str) -> Source:
    """Nothing connects yet."""
    kind, colon, rest = name.strip().partition(":")
    if not colon or (kind := kind.lower()) not in KINDS:
        kind, rest = "feed" if kind in ("http", "https") else "file", name
    subject, *pairs = re.split(_BEFORE_OPTION if kind in ("bluesky", "mastodon") else _BEFORE_SURE_OPTION, rest)
    options = {key.strip().lower(): value.strip(" ;") for key, _, value in (pair.partition("=") for pair in pairs)}
    return KINDS[kind](Spelling(kind, subject.strip(" ;"), options))


class Collection:
    """Store each batch with its cursor, and `start` again from what is stored: nothing is lost or doubled."""

    def __init__(
        self, names: Sequence[str], options: ReadOptions = DEFAULTS, say: Callable[[str], None] = lambda _: None
    ) -> None:
        self._sources = {source.name: source for source in map(source_named, names)}
        self._options, self._say = options, say
        self._health = {name: Health(name) for name in self._sources}
        self._batches: queue.Queue[tuple[str, Batch]] = queue.Queue(maxsize=4)
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []

    def start(self, cursors: Mapping[str, Any] | None = None, held: Iterable[Held] = ()) -> None:
        """`held` are the stored posts, whose replies, edits and deletions are then followed."""
        collected = Collected(held)
        for source in self._sources.values():
            given = source, (cursors or {}).get(source.name), collected
            self._threads.append(threading.Thread(target=self._follow, args=given, daemon=True))
            self._threads[-1].start()

    def take(self, seconds: float) -> tuple[str, Batch] | None:
        """The next batch with its source's name, if one comes in time. It may hold nothing but a cursor."""
        with suppress(queue.Empty):
            return self._batches.get(timeout=seconds)
        return None

    def health(self) -> list[Health]:
        return [msgspec.structs.replace(health) for health in self._health.values()]

    @property
    def ended(self) -> bool:
        return not any(thread.is_alive() for thread in self._threads) and self._batches.empty()

    def stop(self) -> None:
        """A source that is waiting for a server's answer is left behind, and ends when that comes or times out."""
        self._stopping.set()
        deadline = time.monotonic() + 2
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _follow(self, source: Source, cursor: Any, collected: Collected) -> None:
        health, pause = self._health[source.name], FIRST_PAUSE
        run = Run(self._options, collected, lambda message: self._tell(health, "live", message), self._stopping)
        with suppress(StoppedError):
            while True:
                try:
                    for batch in source.batches(cursor, run):
                        self._give(health, batch, run)
                        cursor, pause = batch.cursor, FIRST_PAUSE
                    return self._tell(health, "finished", "All of it has been read.")
                except StoppedError:
                    raise
                except Exception as error:  # whatever a server sends, the other sources go on and this one is retried
                    cause = str(error) if isinstance(error, HearsayError) else f"It failed with {error!r:.200}."
                    # What never worked and is refused was named wrongly. What has worked may work again.
                    refused = isinstance(error, InputError) or getattr(error, "status", None) in _REFUSALS
                    if refused and cursor is None:
                        return self._tell(health, "failed", cause)
                    wait = max(pause * random.uniform(1, 1.25), error.wait if isinstance(error, FetchError) else 0)
                self._tell(health, "waiting", f"{cause} Trying again in {wait:,.0f} s.")
                run.wait(wait)
                pause = min(2 * pause, LONGEST_PAUSE)

    def _give(self, health: Health, batch: Batch, run: Run) -> None:
        if health.state == "waiting":
            self._say(f"{health.name}: It answers again.")
            health.message = ""
        health.state = "live"
        while True:
            run.wait(0)
            with suppress(queue.Full):
                self._batches.put((health.name, batch), timeout=0.25)
                break
        health.posts += batch.tally["kept"]

    def _tell(self, health: Health, state: Any, message: str) -> None:
        if message and message != health.message:
            self._say(f"{health.name}: {message}")
        health.state, health.message = state, message
