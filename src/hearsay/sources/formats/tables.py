"""Rows under any tool's headers as rows under ours. Every kind of table comes through here."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import polars as pl

from hearsay.posts.table import SCHEMA
from hearsay.sources.datasets import crisislex
from hearsay.sources.formats import columns
from hearsay.sources.formats.cells import blank_to_null, tidy
from hearsay.sources.formats.ids import mend_ids
from hearsay.sources.formats.markup import from_html, unescape
from hearsay.sources.formats.writing import unguard
from hearsay.sources.ledger import Ledger
from hearsay.sources.platforms.reddit import REMOVED, comment_id

Kind = Literal["CSV", "Excel", "Parquet", "JSON", "data frame"]

LINE = "\0line"  # no header is spelt so
_CLOCK_ONLY = r"(?i)^(?:1899-12-3\d )?(\d\d?:\d\d(?::\d\d)?(?:\s*[ap]m)?)$"  # Excel dates a bare clock in 1899
_DATE_ONLY = r"^([^:]*[^\d:.][^:]*?|\d+\.\d+\.\d+)(?: 00:00:00)?$"


def read_table(batches: Iterable[pl.DataFrame], kind: Kind, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Each batch has the table's own headers and LINE."""
    for cells in batches:
        headers = [header for header in cells.columns if header != LINE]
        if "time" not in ledger.options.columns and crisislex.recognises(headers):
            ledger.recognise("CrisisLex")
            yield crisislex.read(cells, ledger)
            continue
        chosen = columns.choose(headers, ledger.options.columns)
        columns.check(headers, chosen, ledger)
        ledger.recognise(f"{kind} with {columns.describe(chosen)}")
        yield as_posts(cells, chosen, kind, ledger)


def as_posts(cells: pl.DataFrame, chosen: columns.Chosen, kind: Kind, ledger: Ledger) -> pl.DataFrame:
    found = {name: [_as_text(cells[header], name) for header in headers] for name, headers in chosen.items()}
    rows = pl.DataFrame(
        [cells[LINE].alias("line")]
        + [_first_filled(options, name) for name, options in found.items() if name == "time" or _filled(options)]
    )
    rows = tidy(rows, {*SCHEMA, "link_id", "badge", "badge_type"} - {"time", "text"})
    rows = mend_ids(rows, ledger, from_sheet=kind == "CSV")
    if "link_id" in rows.columns or "title" in rows.columns:
        rows = _from_reddit(rows)
    if columns.is_posts_table(chosen):
        return unguard(rows) if kind == "CSV" else rows
    return _from_export(rows, cells.columns) if "text" in rows.columns else rows


def _filled(options: Sequence[pl.Series]) -> bool:
    return any(cells.null_count() < len(cells) for cells in options)


def _as_text(cells: pl.Series, name: str) -> pl.Series:
    if cells.dtype == pl.String:
        return cells
    if name == "time" and cells.dtype in (pl.Datetime, pl.Date):
        return cells if cells.dtype == pl.Datetime else cells.cast(pl.Datetime)
    if cells.dtype == pl.Datetime:
        return cells.dt.strftime("%+" if cells.dtype.time_zone else "%FT%T%.fZ")  # type: ignore[attr-defined]
    if cells.dtype == pl.List(pl.String) and name == "links":
        return cells.list.join(" ")
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Duration):
        return pl.Series(dtype=pl.String).extend_constant(None, len(cells))
    return (cells.fill_nan(None) if cells.dtype.is_float() else cells).cast(pl.String, strict=False)


def _first_filled(options: Sequence[pl.Series], name: str) -> pl.Series:
    if len(options) == 1 or options[0].dtype != pl.String:
        return options[0].alias(name)
    table = pl.DataFrame({str(rank): cells.cast(pl.String) for rank, cells in enumerate(options)})
    if name == "text":
        return table.select(text=pl.coalesce(pl.when(blank_to_null(pl.all()).is_not_null()).then(pl.all()))).to_series()
    table = table.select(blank_to_null(pl.all()))
    if name != "time":
        return table.select(pl.coalesce(pl.all()).alias(name)).to_series()
    # Some tools keep the date in one column and the clock in another.
    clock = pl.coalesce(pl.all().str.extract(_CLOCK_ONLY))
    dated = pl.coalesce(pl.when(~pl.all().str.contains(_CLOCK_ONLY)).then(pl.all()))
    joined = dated.str.extract(_DATE_ONLY) + " " + clock
    return table.select(time=pl.coalesce(joined, dated, pl.first())).to_series()


def _from_reddit(rows: pl.DataFrame) -> pl.DataFrame:
    absent = {"link_id", "thread", "parent_id", "title", "text", "id"} - set(rows.columns)
    rows = rows.with_columns(pl.lit(None, pl.String).alias(name) for name in absent)
    parents = pl.Series([parent and comment_id(parent) for parent in rows["parent_id"]], dtype=pl.String)
    body = pl.when(~pl.col("text").is_in([*REMOVED, "", "NA"])).then("text")
    return rows.with_columns(
        id=pl.col("id").str.replace("^t[13]_", ""),
        thread=pl.coalesce("link_id", "thread", "id").str.strip_prefix("t3_"),
        parent_id=pl.coalesce(parents, pl.col("link_id").str.strip_prefix("t3_")),
        text=pl.concat_str(
            pl.when(pl.col("link_id").is_null()).then("title"), body, separator="\n\n", ignore_nulls=True
        ),
    ).drop("link_id", "title")


def _from_export(rows: pl.DataFrame, headers: Sequence[str]) -> pl.DataFrame:
    """Undo what other tools leave in their text and links."""
    text = unescape(pl.col("text"))
    if (marked_up := rows["text"].str.contains(r"(?s)^<p[ >].*</p>$")).any():
        plain = pl.Series([content and from_html(content) for content in rows["text"].set(~marked_up, None)])
        text = pl.coalesce(plain.cast(pl.String), text)
    if "author.username" in headers:  # twarc-csv keeps each post on one line
        text = text.str.replace_all("\\n", "\n", literal=True)
    rows = rows.with_columns(text=text)
    if {"id", "thread"} <= set(rows.columns):  # X gives each retweet a conversation of its own
        retweet = pl.col("text").str.starts_with("RT @") & (pl.col("thread") == pl.col("id"))
        rows = rows.with_columns(thread=pl.when(retweet).then(None).otherwise("thread"))
    return rows
