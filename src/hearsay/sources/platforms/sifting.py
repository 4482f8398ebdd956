"""A shape's rows without those that are no posts or are private. These are counted, and what they say is kept."""

import polars as pl

from hearsay.posts.revisions import FOREVER
from hearsay.posts.table import SCHEMA
from hearsay.sources.ledger import Ledger
from hearsay.sources.platforms import finishing
from hearsay.sources.platforms.shapes import FLAGS, Shape
from hearsay.sources.values.ids import FORWARDED, checksums
from hearsay.sources.values.times import read_stamps

_FOR_CLEANING = {*SCHEMA, "line", "name", "badge", "badge_type", "timezone"}
# Mastodon's two, and those of its forks and of Pleroma, GoToSocial and Misskey.
_NOT_PUBLIC = r"(?i)^(direct|private|limited|list$|circle|personal|specified|follower|mutual|friend)"
# Each flag's kind of revision, the column that it names, and whether that is gone.
_REVISIONS = (
    ("deleted", "posts", "id", True),
    ("restored", "posts", "id", False),
    ("closed", "accounts", "author_id", True),
    ("reopened", "accounts", "author_id", False),
    ("unplaced", "places", "id", True),
    ("unplaced", "places", "author_id", True),
)


def sift(rows: pl.DataFrame, shape: Shape, ledger: Ledger) -> pl.DataFrame:
    rows = shape.derived(rows)
    if shape.finish:
        rows = getattr(finishing, shape.finish)(rows, ledger)
    if "visibility" in rows.columns:
        rows = rows.with_columns(private=pl.any_horizontal("^private$", pl.col("visibility").str.contains(_NOT_PUBLIC)))
    if {"forwarded", "text"} <= {*rows.columns}:  # where a forward does not name its original, its words stand for that
        words = pl.when("forwarded").then(pl.format(FORWARDED + "{}", checksums(rows["text"])))
        rows = rows.with_columns(repost_of=pl.coalesce("^repost_of$", words))
    if shape.has and "time" not in shape.paths:
        rows = rows.with_columns(other=True, time=None)
    if any(rows[name].any() for name in {*FLAGS} & {*rows.columns}):
        rows = _posts_among(rows, shape, ledger)
    rows = rows[[column.name for column in rows if column.name in _FOR_CLEANING and column.count()] or ["line"]]
    return rows if "time" in rows.columns else rows.with_columns(time=pl.lit(None, pl.String))


def _posts_among(rows: pl.DataFrame, shape: Shape, ledger: Ledger) -> pl.DataFrame:
    left = deletions = none = pl.repeat(False, len(rows), eager=True)
    flags = {name: rows[name].fill_null(False) for name in {*FLAGS} & {*rows.columns}}
    for name, kind, key, gone in (said for said in _REVISIONS if said[0] in flags and said[2] in rows.columns):
        said = rows.filter(flags[name], pl.col(key).is_not_null())
        times = read_stamps(said["updated"]).dt.epoch("us") if "updated" in rows.columns else [None] * len(said)
        for named, time in zip(said[key], times, strict=True) if shape.has or "event" not in rows.columns else ():
            ledger.revisions.record(kind, named, FOREVER if time is None else time, gone)
        deletions = deletions | flags[name] if gone else deletions
    private = flags.get("private", none)
    for post in rows["id"].filter(private).drop_nulls() if shape.has and "id" in rows.columns else ():
        ledger.revisions.record("posts", post)  # an earlier copy of it may have been public
    embedded = rows["context"].fill_null(False) if rows.schema.get("context") == pl.Boolean else none
    others = flags.get("other", none)
    for what, chosen in (("deletion events", deletions), (shape.counted, others), ("private posts", private)):
        ledger.notice(what, int((chosen & ~left & ~embedded).sum()))
        left = left | chosen
    return rows.filter(~left)
