"""What a stream remembers between pieces. It is plain JSON that may come back from anyone, so every part is bounded."""

from typing import Annotated, Any, TypeVar

import msgspec
import polars as pl
from msgspec import Meta, Struct

from hearsay.errors import InputError
from hearsay.folder import check_format
from hearsay.posts.table import SCHEMA, YEARS_1_TO_9999
from hearsay.sources.limits import TEXT_CHARACTERS
from hearsay.timeline.moments import Index, Track
from hearsay.timeline.windows import SEVERAL

MOST_EVENTS = 10_000
MOST_OPEN_POSTS = 5_000_000
MOST_OPEN_WINDOWS = 20_000
AFRESH = "Give the state exactly as hearsay wrote it, or start again without one."

Time = Annotated[int, Meta(ge=YEARS_1_TO_9999[0], le=YEARS_1_TO_9999[1])]  # seconds from the epoch
Text = Annotated[str, Meta(max_length=TEXT_CHARACTERS)]
Name = str | None
Stored = TypeVar("Stored")

# What detectors and rankers read of a post.
OPEN_COLUMNS = ("event", "id", "time", "text", "parent_id", "thread", "quote_of", "repost_of")
OpenPost = tuple[Name, str, Time, Text | None, Name, Name, Name, Name]

# And what the verifier reads.
HISTORY_COLUMNS = (*OPEN_COLUMNS, "context", "author", "author_verified", "author_followers", "lang", "url")
Followers = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
PastPost = tuple[
    Name, str, Time, Text | None, Name, Name, Name, Name, bool, Name, bool | None, Followers | None, Name, Name
]


class Feed(Struct, forbid_unknown_fields=True):
    """How far one event's stream has come."""

    event: str | None
    track: Track | None = None
    first_open: Index = -(10**12)  # a post for an earlier window is late
    head: Time | None = None  # the latest time that is believed
    ahead: Annotated[list[tuple[Time, str]], Meta(max_length=SEVERAL)] = []  # the posts in a row far beyond it
    lag: Annotated[float, Meta(ge=0, le=1e10)] | None = None  # behind the clock, if the stream is near the present

    def __post_init__(self) -> None:
        if self.track and self.track.last >= self.first_open:
            raise ValueError("a window is both closed and open")


class State(Struct, forbid_unknown_fields=True):
    format: int
    window: str
    detector: str
    feeds: Annotated[list[Feed], Meta(max_length=MOST_EVENTS)]
    open: Annotated[list[OpenPost], Meta(max_length=MOST_OPEN_POSTS)]


class History(Struct, forbid_unknown_fields=True):
    """What `watch --verify` adds. `stories` has the event, thread and story of each thread."""

    posts: list[PastPost] = []
    stories: list[tuple[Name, str, str]] = []


def restore(stored: Any, kind: type[Stored], what: str) -> Stored:
    """Plain JSON as a `kind` that has a `format`."""
    if not isinstance(stored, dict) or type(stored.get("format")) is not int:
        raise InputError(f"{what} was not written by hearsay. {AFRESH}")
    check_format(stored["format"], what)
    try:
        return msgspec.convert(stored, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{what} is damaged: {str(error)[:200]}. {AFRESH}") from error


def to_rows(posts: pl.DataFrame) -> list[Any]:
    return posts.with_columns(pl.col("time").dt.epoch("s")).rows()


def from_rows(rows: list[Any], columns: tuple[str, ...]) -> pl.DataFrame:
    schema = {name: SCHEMA[name] for name in columns} | {"time": pl.Int64}
    time = pl.from_epoch("time", "s").dt.cast_time_unit("us").dt.replace_time_zone("UTC")
    return pl.DataFrame(rows, schema, orient="row").with_columns(time)
