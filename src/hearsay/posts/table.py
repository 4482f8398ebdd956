"""The posts table. A post is identified by its event, which may be null, and its id."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import polars as pl


class Column(NamedTuple):
    kind: pl.DataType
    meaning: str
    label: bool = False  # something to learn, which no predictor may see


_TEXT, _FLAG, _TIME = pl.String(), pl.Boolean(), pl.Datetime("us", "UTC")

# A column that is added here is read under its own name, typed, merged and written with no other change.
COLUMNS = {
    "id": Column(_TEXT, "The post's id, with every digit. An edited post keeps its first id"),
    "time": Column(_TIME, "When it was posted, to the second"),
    "text": Column(_TEXT, "Plain text"),
    "event": Column(_TEXT, "Each event is a stream of its own"),
    "parent_id": Column(_TEXT, "The post that this one answers"),
    "thread": Column(_TEXT, "The first post of its conversation"),
    "quote_of": Column(_TEXT, "The post that it quotes"),
    "repost_of": Column(_TEXT, "The post that it repeats"),
    "context": Column(_FLAG, "True if it came only inside another post"),
    "author": Column(_TEXT, "The account's handle, or else its display name"),
    "author_verified": Column(_FLAG, "True if the platform checked who this is"),
    "author_followers": Column(pl.Int64(), "How many follow the account"),
    "lang": Column(_TEXT, "The code of its language"),
    "url": Column(_TEXT, "The post's own page"),
    "stance": Column(_TEXT, "support, deny, query or comment", label=True),
    "rumour": Column(_FLAG, "Whether the thread is a rumour", label=True),
    "veracity": Column(_TEXT, "true, false or unverified", label=True),
    "story": Column(_TEXT, "The story that a data set gives the thread", label=True),
    "split": Column(_TEXT, "train, dev or test", label=True),
    "informativeness": Column(_TEXT, "informative, related or unrelated", label=True),
    "kind": Column(_TEXT, "The kind of information, as CrisisLex labels it", label=True),
    "model_stance": Column(_TEXT, "A model-labelled stance: it is trained on, and folds do not score it", label=True),
    "worth": Column(_TEXT, "Whether it needs checking: none (no claim), routine or suspect", label=True),
    "links": Column(_TEXT, "The full addresses of its links and images, with a space between them"),
    "lat": Column(pl.Float64(), "The latitude that the platform gave"),
    "lon": Column(pl.Float64(), "The longitude that the platform gave"),
    "updated": Column(_TIME, "When the platform recorded this version. Of two copies, the later one wins"),
    "author_id": Column(_TEXT, "The platform's lasting id for the account"),
    "author_is_name": Column(_FLAG, "True if `author` is a display name, which anyone can take"),
}
SCHEMA = pl.Schema({name: column.kind for name, column in COLUMNS.items()})
LABELS = tuple(name for name, column in COLUMNS.items() if column.label)
KEY = ["event", "id"]
REFERENCES = ("parent_id", "thread", "quote_of", "repost_of")  # the columns that hold another post's id

STANCES = ("support", "deny", "query", "comment")
VERACITIES = ("true", "false", "unverified")
SPLITS = ("train", "dev", "test")
INFORMATIVENESS = ("informative", "related", "unrelated")
WORTHS = ("none", "routine", "suspect")
KINDS = ("affected_people", "infrastructure", "advice", "donations", "sympathy", "other")

_NULLS = {name: pl.lit(None, kind) for name, kind in SCHEMA.items()}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
YEARS_1_TO_9999 = (-62_135_596_800, 253_402_300_799)


def conform(frame: pl.DataFrame) -> pl.DataFrame:
    """Clean columns as a whole posts table: absent ones are null, and `context` is never null."""
    given = frame.schema
    unlike = (name for name, kind in SCHEMA.items() if given.get(name) != kind)
    columns = {name: pl.col(name).cast(SCHEMA[name]) if name in given else _NULLS[name] for name in unlike}
    columns["context"] = columns.get("context", pl.col("context")).fill_null(False)
    return frame.with_columns(**columns)[SCHEMA.names()]


def unlabelled(posts: pl.DataFrame) -> pl.DataFrame:
    """What a predictor may see."""
    return posts.drop(LABELS, strict=False)


def without_authors(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.with_columns(pl.lit(None, SCHEMA[name]).alias(name) for name in SCHEMA if name.startswith("author"))


def iso(time: pl.Expr) -> pl.Expr:
    """Times as results show them: 2015-01-07T11:06:08Z."""
    return time.dt.strftime("%Y-%m-%dT%H:%M:%SZ")


def spell_time(second: int) -> str:
    """As `iso`, for one time in seconds from the epoch."""
    earliest, latest = YEARS_1_TO_9999
    return (_EPOCH + timedelta(seconds=min(max(second, earliest), latest))).isoformat().replace("+00:00", "Z")
