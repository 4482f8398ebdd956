"""The one gate between a reader's rows and the posts table: types, limits and the count of what is usable."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

import polars as pl

from hearsay.errors import InputError
from hearsay.posts.table import LABELS, SCHEMA
from hearsay.sources import limits
from hearsay.sources.ledger import Ledger, NotPostsError, counted
from hearsay.sources.values.cells import count, flag, read_labels
from hearsay.sources.values.ids import checksums, make_ids
from hearsay.sources.values.times import read_stamps, read_times

BADGES_SOLD_FROM = datetime(2022, 11, 9, tzinfo=UTC)
_ENOUGH_TO_JUDGE = 100_000  # faults with not one post among them
# A spreadsheet takes the + off a number, and the platforms' own ids are shorter or longer than what is left.
_PHONE = (
    r"\+\d[\d\s().\p{Pd}]{6,20}|^\p{Cf}*((0\d[\d\s]{2}|\(\d+\)|\d+[ .-]\d+[ .-])[\d\s().-]{2,}\d\d|\d{11,13})\p{Cf}*$"
    r"|^\d{7,}(:\d+)?@(s\.whatsapp\.net|c\.us)$"
)


def clean(batches: Iterable[pl.DataFrame], ledger: Ledger) -> Iterator[pl.DataFrame]:
    """One file's rows, each with its `line`, as posts with only the columns that the file has."""
    usable, faults, ledger.first_fault = ledger.usable, ledger.faults, None
    for rows in read_times((_with_context(rows) for rows in batches if len(rows)), ledger):
        rows = _with_authors(_within_limit(rows, ledger))
        # Nothing is trained on a stream, so its labels are not worth stopping it for.
        posts = make_ids(_typed(rows.drop(LABELS, strict=False) if ledger.live else read_labels(rows, ledger)))
        ledger.usable += counted(posts)
        if ledger.usable == usable and ledger.faults - faults > _ENOUGH_TO_JUDGE:
            break
        if len(posts):
            if not ledger.live:  # a stream's lines are put back in order of arrival
                posts.drop_in_place("line")
            yield posts
    usable, faults = ledger.usable - usable, ledger.faults - faults
    if faults > usable and not ledger.live:
        remedy = ", or name the right column with --column time=HEADER" if "time" in str(ledger.first_fault) else ""
        raise (InputError if usable else NotPostsError)(
            f"{ledger.where()} is mostly unusable ({faults:,} of {faults + usable:,} rows). The first such row is "
            f"{ledger.first_fault}. Each row must be a post with a time: mend the rows{remedy}."
        )


def _with_context(rows: pl.DataFrame) -> pl.DataFrame:
    if "context" not in rows.columns:
        return rows
    return rows.with_columns(
        (flag("context") if rows["context"].dtype == pl.String else pl.col("context")).fill_null(False)
    )


def _with_authors(rows: pl.DataFrame) -> pl.DataFrame:
    """A display name stands in for a missing handle. A phone number becomes a code that many numbers share."""
    if "name" in rows.columns:
        is_name = pl.when(pl.coalesce("^author$", pl.lit(None)).is_null() & pl.col("name").is_not_null()).then(True)
        rows = rows.with_columns(author=pl.coalesce("^author$", "name"), author_is_name=is_name).drop("name")
    authors = rows.get_column("author", default=pl.Series(dtype=pl.String))
    unlettered = authors.filter((authors < "A") | (authors > "{") | authors.str.contains("+", literal=True))
    if len(unlettered) and len(numbers := unlettered.filter(unlettered.str.contains(_PHONE)).unique()):
        codes = checksums(numbers.str.replace_all(r"\D", "")) % 16**4
        rows = rows.with_columns(pl.col("author").replace(numbers, [f"member {code:04x}" for code in codes]))
    return rows


def _within_limit(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    if "text" not in rows.columns or rows.is_empty():
        return rows
    sizes = rows["text"].str.len_bytes()
    if sizes.min() == 0:
        rows = rows.with_columns(pl.col("text").replace("", None))
    if (sizes.max() or 0) <= limits.TEXT_CHARACTERS:  # type: ignore[operator]
        return rows
    long = (pl.col("text").str.len_chars() > limits.TEXT_CHARACTERS).fill_null(False)
    ledger.fault_rows(rows.filter(long), pl.lit(f"its text has more than {limits.TEXT_CHARACTERS:,} characters"))
    return rows.filter(~long)


def _typed(rows: pl.DataFrame) -> pl.DataFrame:
    schema, typed = rows.schema, {}
    for name in (name for name, kind in schema.items() if kind == pl.String):
        kind = pl.Boolean if name == "badge" else SCHEMA.get(name)
        if kind == pl.Boolean:
            typed[name] = flag(name)
        elif kind == pl.Int64:
            plain = rows[name].cast(pl.UInt32, strict=False).cast(pl.Int64)
            typed[name] = pl.lit(plain) if plain.null_count() == rows[name].null_count() else count(name)
        elif kind == pl.Float64:
            typed[name] = pl.col(name).str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None)
        elif kind == pl.Datetime:
            typed[name] = pl.lit(read_stamps(rows[name]))
    rows = rows.with_columns(**typed) if typed else rows
    if "links" in schema and rows["links"].str.contains(" ", literal=True).any():
        rows = rows.with_columns(pl.col("links").str.split(" ").list.unique(maintain_order=True).list.join(" "))
    if "lat" in schema or "lon" in schema:  # tools write 0, 0 for a place that they do not know
        lat, lon = (pl.col(name) if name in schema else pl.lit(None, pl.Float64) for name in ("lat", "lon"))
        known = pl.when(lat.abs() <= 90, lon.abs() <= 180, (lat != 0) | (lon != 0))
        rows = rows.with_columns(lat=known.then(lat), lon=known.then(lon))
    if "badge" in schema and "author_verified" not in schema:
        rows = rows.with_columns(author_verified=_checked_by_x("badge_type" in schema))
    return rows.drop("badge", "badge_type", strict=False) if "badge" in schema or "badge_type" in schema else rows


def _checked_by_x(has_type: bool) -> pl.Expr:
    """A tick that may have been bought says nothing either way. Blue and gold ones are sold, and grey ones are not."""
    kind = pl.col("badge_type").str.to_lowercase() if has_type else pl.lit(None, pl.String)
    earned = (kind == "none").fill_null(pl.col("time") < BADGES_SOLD_FROM)
    return pl.when(kind == "government").then(True).when(~pl.col("badge") | earned).then("badge")
