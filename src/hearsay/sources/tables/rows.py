"""Rows under any tool's headers as rows under ours. Every kind of table comes through here."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import polars as pl

from hearsay.posts.table import REFERENCES
from hearsay.sources.datasets import crisislex
from hearsay.sources.ledger import Ledger
from hearsay.sources.platforms.paths import Found
from hearsay.sources.platforms.sifting import sift
from hearsay.sources.tables import columns, doubts
from hearsay.sources.values.cells import blank_to_null, tidy
from hearsay.sources.values.ids import mend_ids
from hearsay.sources.values.markup import all_from_html, unescape
from hearsay.sources.writing import unguard

Kind = Literal["CSV", "Excel", "Parquet", "JSON", "data frame"]

LINE = "\0line"  # no header is spelt so
_CLOCK_ONLY = r"(?i)^(?:1899-12-3\d )?(\d\d?:\d\d(?::\d\d)?(?:\s*[ap]m)?)$"  # Excel dates a bare clock in 1899
_ENDS_IN_CLOCK = r"([ T]\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[APap][Mm])?)$"
_TWEETS_PAGE = r"^https?://(?:\w+\.)?(?:twitter|x)\.com/.*/status(?:es)?/(\d+)"
_NO_POST = r"(?i)^(?:[\[{@]|(?:true|false|yes|no|root)$)"  # what tools put where others name the post that is answered
_NO_BARE_ID = rf"^http|{_NO_POST}"
_DATE_ONLY = r"^([^:]*[^\d:.][^:]*?|\d+\.\d+\.\d+)(?: 00:00:00)?$"


def read_table(batches: Iterable[pl.DataFrame], kind: Kind, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Each batch has the table's own headers and LINE."""
    for cells in batches:
        headers = [header for header in cells.columns if header != LINE]
        if "time" not in ledger.options.columns and crisislex.recognises(headers):
            ledger.recognise("CrisisLex")
            yield crisislex.read(cells, ledger)
            continue
        columns.check(headers, columns.choose(headers, ledger.options.columns), ledger)
        if len(cells):
            yield as_posts(cells, headers, kind, ledger)


def as_posts(cells: pl.DataFrame, headers: Sequence[str], kind: Kind, ledger: Ledger) -> pl.DataFrame:
    """`cells` may lack those of the table's `headers` that no column is chosen from."""
    tool, chosen = columns.tool_of(headers), columns.choose(headers, ledger.options.columns)
    used = {h for found in chosen.values() for h in found}
    ignored = [header for header in headers if header not in used]
    guessed = [h for h in chosen.get("text", []) if h != "text" and "text" not in ledger.options.columns]
    wordless = [h for h in guessed if kind != "JSON" and not ledger.live and doubts.has_no_words(cells[h])]
    if wordless or "text" not in chosen or len(chosen["time"]) > 1 or len(chosen.get("id", ())) > 1:
        first = (_as_text(c.head(doubts.SAMPLED_ROWS), "") for c in cells if not c.name.startswith(("^", "*")))
        sample = pl.DataFrame(list(first)).select(blank_to_null(pl.all()))
        chosen = ledger.settled.setdefault((ledger.file, str(chosen)), doubts.settle(chosen, sample, ledger))
        if {*chosen.get("text", [])} <= {*wordless} and (problem := doubts.missing_text(sample, ignored, ledger)):
            ledger.fault_rows(cells.select(line=LINE), pl.lit(problem))
            return pl.DataFrame()
    ledger.recognise(f"{tool.name} {kind} with {columns.describe(chosen)}".lstrip(), ignored)
    found = {name: [_as_text(cells[header], name) for header in headers] for name, headers in chosen.items()}
    rows = pl.DataFrame(
        [cells[LINE].alias("line")]
        + [_first_filled(options, name) for name, options in found.items() if name == "time" or _filled(options)]
    )
    rows = tidy(rows, {*rows.columns} - {"time", "text"})
    zone = doubts.zone_in(chosen["time"][0])
    if zone and (zone != "UTC" or ledger.options.timezone) and rows["time"].dtype == pl.String:
        rows = rows.with_columns(pl.col("time").str.replace(_ENDS_IN_CLOCK, "${1} " + zone))
    if "links" in rows.columns:
        addresses = (
            pl.col("links").str.replace_all(r"[,;|](https?://)", " $1").str.extract_all(r"""https?://[^\s"']+""")
        )
        rows = rows.with_columns(addresses.list.join(" ").replace("", None))
    ours = columns.is_posts_table(chosen) and not tool.finish
    rows = mend_ids(rows if ours else _from_export(rows, plain=not tool.finish), ledger, from_sheet=kind == "CSV")
    return sift(unguard(rows) if ours and kind == "CSV" else rows, tool, ledger)


def _filled(options: Sequence[pl.Series]) -> bool:
    return any(cells.null_count() < len(cells) for cells in options)


def _as_text(cells: pl.Series, name: str) -> pl.Series:
    if cells.dtype == pl.String:
        return cells
    if name == "time" and cells.dtype in (pl.Datetime, pl.Date):
        return cells if cells.dtype == pl.Datetime else cells.cast(pl.Datetime)
    if cells.dtype == pl.Datetime:
        return cells.dt.strftime("%+" if cells.dtype.time_zone else "%FT%T%.f")  # type: ignore[attr-defined]
    if cells.dtype == pl.List(pl.String) and name == "links":
        return cells.list.join(" ")
    if cells.dtype == pl.Binary:
        return Found(cells.to_list()).column(len(cells)).alias(cells.name)
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Duration):
        return pl.Series(cells.name, dtype=pl.String).extend_constant(None, len(cells))
    return (cells.fill_nan(None) if cells.dtype.is_float() else cells).cast(pl.String, strict=False)


def _first_filled(options: Sequence[pl.Series], name: str) -> pl.Series:
    if len(options) == 1 or options[0].dtype != pl.String:
        return options[0].alias(name)
    table = pl.DataFrame({str(rank): cells.cast(pl.String) for rank, cells in enumerate(options)})
    if name == "links":
        return table.select(links=pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()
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


def _from_export(rows: pl.DataFrame, *, plain: bool) -> pl.DataFrame:
    """Undo what other tools leave in their cells."""
    changed = {}
    for name in {"id", *REFERENCES} & {*rows.columns}:
        if rows[name].str.contains(_NO_BARE_ID).any():
            known = pl.coalesce(pl.col(name).str.extract(_TWEETS_PAGE), name)
            changed[name] = known if name == "id" else pl.when(~known.str.contains(_NO_POST)).then(known)
    if "author" in rows.columns:  # pandas writes a nested author as Python prints it
        changed["author"] = pl.col("author").str.replace(
            r"""(?s)^\{.*['"](?:username|screen_name)['"]: ['"](\w+).*|^@""", "$1"
        )
    if "lang" in rows.columns:
        changed["lang"] = pl.col("lang").str.extract(r"^[a-zA-Z]{2,3}([-_].+)?$", 0)
    if plain and "text" in rows.columns:
        changed["text"] = unescape(pl.col("text"))
        if (marked_up := rows["text"].str.contains(r"(?s)^<p[ >].*</p>$")).any():
            changed["text"] = pl.coalesce(all_from_html(rows["text"].set(~marked_up, None)), changed["text"])
    rows = rows.with_columns(**changed)
    for name in {*REFERENCES} & {*rows.columns} if "id" in rows.columns else ():
        none = pl.col(name).is_in(["0", "-1"]) & ~(pl.col("id") == "0").any()
        if name == "thread" and "text" in rows.columns:  # X gives each retweet a conversation of its own
            none |= pl.col("text").str.starts_with("RT @") & (pl.col(name) == pl.col("id"))
        if name == "parent_id" and "author" in rows.columns and (worded := rows[name].str.contains(r"\D")).any():
            none |= pl.col(name).is_in(pl.col("author").implode()) & worded  # `reply_to` may name who is answered
        rows = rows.with_columns(pl.when(none).then(None).otherwise(name).alias(name))
    return rows
