"""The posts table. A post is identified by its event, which may be null, and its id."""

from datetime import UTC, datetime, timedelta

import polars as pl

SCHEMA = pl.Schema(
    {
        "id": pl.String(),
        "time": pl.Datetime("us", "UTC"),
        "text": pl.String(),
        "event": pl.String(),
        "parent_id": pl.String(),
        "thread": pl.String(),
        "quote_of": pl.String(),
        "repost_of": pl.String(),
        "context": pl.Boolean(),
        "author": pl.String(),
        "author_verified": pl.Boolean(),
        "author_followers": pl.Int64(),
        "lang": pl.String(),
        "url": pl.String(),
        "stance": pl.String(),
        "rumour": pl.Boolean(),
        "veracity": pl.String(),
        "story": pl.String(),
        "split": pl.String(),
        "informativeness": pl.String(),
        "kind": pl.String(),
    }
)
KEY = ["event", "id"]
LABELS = ("stance", "rumour", "veracity", "story", "split", "informativeness", "kind")

STANCES = ("support", "deny", "query", "comment")
VERACITIES = ("true", "false", "unverified")
SPLITS = ("train", "dev", "test")
INFORMATIVENESS = ("informative", "related", "unrelated")
KINDS = ("affected_people", "infrastructure", "advice", "donations", "sympathy", "other")

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
YEARS_1_TO_9999 = (-62_135_596_800, 253_402_300_799)


def conform(frame: pl.DataFrame) -> pl.DataFrame:
    """Clean columns as a whole posts table: absent ones are null, and `context` is never null."""
    given = frame.columns
    columns = {name: (pl.col(name) if name in given else pl.lit(None)).cast(kind) for name, kind in SCHEMA.items()}
    columns["context"] = columns["context"].fill_null(False)
    return frame.with_columns(**columns).select(SCHEMA.names())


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
