"""Ids as spreadsheets and data frames leave them, and ids for posts that have none."""

import re
import zlib
from decimal import Decimal

import polars as pl

from hearsay.posts.table import REFERENCES
from hearsay.sources.ledger import Ledger
from hearsay.sources.values.cells import blank_to_null

MADE = "auto-"  # begins every id that was made from a post's content
FORWARDED = "forwarded-"  # begins the id of an original that is known only by its words

DAMAGED = (
    "Some ids are damaged: a spreadsheet or a float rounded them, as in 1.18594E+18. Their posts are kept under new "
    "ids, and no reply is joined by a damaged id. Export the file again with the ids as text."
)
_WRAPPED = r"""^=?["']?(\d+)["']?$|^(\d{1,15})[.,]0$|^x(\d{15,})$"""  # rtweet puts an x first
_ROUNDED = r"^\d([.,]\d+[eE]\+?|[eE]\+)\d+$|^\d{16,}[.,]0+$"
_SUSPECT = r"""^[="'x]|\d[.,eE][\d+]"""
_LONG = r"^[0-9]{18,}$"
_FIFTEEN_DIGITS = r"^[0-9]{15}0{3,}$"  # all that Excel keeps of a number


def mend_ids(rows: pl.DataFrame, ledger: Ledger, *, from_sheet: bool) -> pl.DataFrame:
    """Unwrap ids that were protected from a spreadsheet, and forget those that were not."""
    names = [name for name in ("id", *REFERENCES) if name in rows.columns]
    if not names:
        return rows
    known = sum(rows[name].count() for name in names)
    if from_sheet and "id" in names and _cut_to_fifteen_digits(rows["id"]):
        rows = rows.with_columns(_without(name, _FIFTEEN_DIGITS) for name in names)
    for name in {*names} - {"id"} if from_sheet and not ledger.live else ():
        if _rounded_by_javascript(rows[name]) and not rows[name].is_in(rows[names[0]].implode()).all():
            rows = rows.with_columns(_without(name, _LONG))
    ids = pl.concat([rows[name] for name in names])
    if ids.filter(ids.cast(pl.UInt64, strict=False).is_null()).str.contains(_SUSPECT).any():
        rows = rows.with_columns(_without(name, _ROUNDED).str.replace(_WRAPPED, "${1}${2}${3}") for name in names)
    if sum(rows[name].count() for name in names) < known:
        ledger.notes.add(DAMAGED)
        if {"id", "url"} <= set(rows.columns):
            rows = rows.with_columns(pl.coalesce("id", blank_to_null(pl.col("url")).str.extract(r"/status\w*/(\d+)$")))
    return rows


def _cut_to_fifteen_digits(ids: pl.Series) -> bool:
    """One real id in a few hundred ends in so many zeros, and so two or more with no exception were rounded."""
    long = ids.head(1000).str.extract(_LONG, 0).drop_nulls()
    return len(long) > 1 and long.str.contains(_FIFTEEN_DIGITS).all()


def _rounded_by_javascript(ids: pl.Series) -> bool:
    """It prints the shortest number that gives the same float, as one real id in a few hundred happens to be."""
    long = [number for number in ids.drop_nulls().head(20) if re.fullmatch("[0-9]{18,20}", number)]
    return bool(long) and all(Decimal(repr(float(number))) == int(number) for number in long)


def _without(name: str, pattern: str) -> pl.Expr:
    return pl.when(~pl.col(name).str.contains(pattern)).then(name)


def make_ids(posts: pl.DataFrame) -> pl.DataFrame:
    """Fill blank ids from the posts' content, and mark those rows `made`. Equal rows get equal ids, for now."""
    if "id" in posts.columns and not posts["id"].has_nulls():
        return posts
    given = pl.col("id") if "id" in posts.columns else pl.lit(None, pl.String)
    parts = ("text", "event", *REFERENCES, "author", "lang", "url")  # another part would change the ids of stored posts
    content = pl.concat_str(pl.col("time").dt.epoch("s"), *(n for n in parts if n in posts.columns), ignore_nulls=True)
    sums = checksums(posts.select(content).to_series())
    made = pl.concat_str(pl.lit(MADE), pl.col("time").dt.epoch("s"), pl.lit("-"), sums)
    return posts.with_columns(id=pl.coalesce(given, made), made=given.is_null())


def checksums(texts: pl.Series) -> pl.Series:
    """Polars' own hash changes between its releases."""
    return pl.Series(
        [text and zlib.crc32(text) for text in texts.cast(pl.Binary).to_list()], dtype=pl.Int64, strict=False
    )
