"""What a stream remembers between pieces. It is plain JSON that may come back from anyone, so every part is bounded."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeVar

import msgspec
import polars as pl
from msgspec import Meta, Struct

from hearsay.errors import InputError
from hearsay.folder import check_format
from hearsay.posts.revisions import Revisions
from hearsay.posts.table import SCHEMA, YEARS_1_TO_9999, conform
from hearsay.sources.following.files import Cursor
from hearsay.sources.limits import TEXT_CHARACTERS
from hearsay.timeline.moments import Index, Track
from hearsay.timeline.windows import SEVERAL

FORMAT = 2
MOST_EVENTS = 10_000
MOST_OPEN_POSTS = 5_000_000
MOST_OPEN_WINDOWS = 20_000
AFRESH = "Give the state exactly as hearsay wrote it, or start again without one."
BEFORE_TIME = -(10**12)  # as a window

Time = Annotated[int, Meta(ge=YEARS_1_TO_9999[0], le=YEARS_1_TO_9999[1])]  # seconds from the epoch
Microseconds = Annotated[int, Meta(ge=YEARS_1_TO_9999[0] * 10**6, le=YEARS_1_TO_9999[1] * 10**6)]
Text = Annotated[str, Meta(max_length=TEXT_CHARACTERS)]
Name = str | None
Stored = TypeVar("Stored")

# What detectors and rankers read of a post, and what edits and deletions go by.
OPEN_COLUMNS = ("event", "id", "time", "text", "parent_id", "thread", "quote_of", "repost_of", "updated", "author_id")
OpenPost = tuple[Name, str, Time, Text | None, Name, Name, Name, Name, Microseconds | None, Name]


class Feed(Struct, forbid_unknown_fields=True):
    """How far one event's stream has come."""

    event: str | None
    track: Track | None = None
    first_open: Index = BEFORE_TIME  # a post for an earlier window is late
    head: Time | None = None  # the latest time that is believed
    ahead: Annotated[list[tuple[Time, str]], Meta(max_length=SEVERAL)] = []  # the posts in a row far beyond it
    lag: Annotated[float, Meta(ge=0, le=1e10)] | None = None  # behind the clock, if the stream is near the present
    leapt_from: Time | None = None  # the head before its last long step
    behind: Annotated[int, Meta(ge=0, lt=SEVERAL)] = 0  # the posts in a row that go on from there
    heard: Time | None = None  # by the clock, when the last post came that was not dated after it

    def __post_init__(self) -> None:
        if self.track and self.track.last >= self.first_open:
            raise ValueError("a window is both closed and open")


class State(Struct, forbid_unknown_fields=True):
    """`shown` has the posts of each event's last summary, so that their texts can leave the state with them."""

    format: int
    window: str
    detector: str
    feeds: Annotated[list[Feed], Meta(max_length=MOST_EVENTS)]
    open: Annotated[list[OpenPost], Meta(max_length=MOST_OPEN_POSTS)]
    shown: Annotated[list[OpenPost], Meta(max_length=MOST_OPEN_POSTS)]
    revisions: Revisions


class History(Struct, forbid_unknown_fields=True):
    """What `watch --verify` adds. `stories` has the event, thread and story of each thread."""

    columns: list[str] = []
    posts: list[tuple[Any, ...]] = []
    stories: list[tuple[Name, str, str]] = []


class Saved(Struct, forbid_unknown_fields=True):
    """The file of `watch --state`."""

    format: int
    stream: dict[str, Any]
    cursor: Cursor
    history: History


def restore(stored: Any, kind: type[Stored], what: str, migrate: Callable[[dict[str, Any]], Any]) -> Stored:
    """Plain JSON as a `kind` that has a `format`. `migrate` brings format 1 up to date."""
    if not isinstance(stored, dict) or type(stored.get("format")) is not int:
        raise InputError(f"{what} was not written by hearsay. {AFRESH}")
    if stored["format"] != 1:
        check_format(stored["format"], what, FORMAT)
    try:
        return msgspec.convert(migrate(stored) if stored["format"] == 1 else stored, kind, str_keys=True)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{what} is damaged: {str(error)[:200]}. {AFRESH}") from error


def to_rows(posts: pl.DataFrame) -> list[Any]:
    return posts.with_columns(pl.col("time").dt.epoch("s"), pl.col("updated").dt.epoch("us")).rows()


def from_rows(rows: list[Any], columns: Sequence[str]) -> pl.DataFrame:
    """A whole posts table."""
    if not rows:
        return SCHEMA.to_frame()
    try:
        schema = {name: pl.Int64 if SCHEMA[name].is_temporal() else SCHEMA[name] for name in columns}
        return conform(pl.DataFrame(rows, schema, orient="row").with_columns(pl.col("time") * 10**6))
    except (KeyError, TypeError, OverflowError, pl.exceptions.PolarsError) as error:
        raise InputError(f"The state is damaged: its posts cannot be read. {AFRESH}") from error
