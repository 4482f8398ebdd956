"""What a source is, and how its name is written: `kind:subject; option=value`."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from hearsay import durations
from hearsay.errors import InputError
from hearsay.sources import Batch, ReadOptions
from hearsay.sources.collectors.selecting import Collected


class StoppedError(Exception):
    """The collection was stopped while a source waited."""


@dataclass(frozen=True)
class Run:
    """What a source is given to work with. `say` tells the user of something that did not stop the source."""

    options: ReadOptions
    collected: Collected
    say: Callable[[str], None]
    stopping: threading.Event

    def wait(self, seconds: float) -> None:
        if self.stopping.wait(min(max(seconds, 0), durations.DAY)):
            raise StoppedError


class Source(NamedTuple):
    """`batches` goes on from a cursor, or from None. If it fails, it is called again with the last cursor it gave.

    `name` is shown and stored, so it holds no secret.
    """

    name: str
    batches: Callable[[Any, Run], Iterator[Batch]]


class Spelling(NamedTuple):
    """A source's name, taken apart."""

    kind: str
    subject: str
    options: dict[str, str]

    def allow(self, *known: str) -> None:
        for option in self.options.keys() - known:
            raise InputError(f"A {self.kind} source has no option {option!r}. It has {', '.join(known)}.")

    def seconds(self, option: str, default: float) -> float:
        return durations.seconds(self.options[option]) if option in self.options else default

    def name(self, subject: str) -> str:
        """A cursor is stored under it, so it has only the options that say which posts are meant."""
        chosen = [f"{key}={self.options[key]}" for key in ("match", "lang") if key in self.options]
        return "; ".join([f"{self.kind}:{subject}", *chosen])
