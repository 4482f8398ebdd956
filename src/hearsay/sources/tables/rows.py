"""Rows under any tool's headers as rows under ours. Every kind of table comes through here."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import polars as pl

from hearsay.posts.table import REFERENCES
from hearsay.sources.datasets import crisislex
from hearsay.sources.ledger import Ledger
from hearsay.sources.platforms.sifting import sift
from hearsay.sources.tables import columns, doubts
from hearsay.sources.values.cells import as_text, blank_to_null, flag, tidy
from hearsay.sources.values.ids import mend_ids
from hearsay.sources.values.markup import all_from_html, unescape
from hearsay.sources.writing import unguard

Kind = Literal["CSV", "Excel", "Parquet", "JSON", "data frame"]

LINE = "\0line"  # no header is spelt so
_TWEETS_PAGE = r"^https?://(?:\w+\.)?(?:twitter|x)\.com/.*/status(?:es)?/(\d+)"
# What tools put where others name the post that is answered.
_NO_POST = r"(?i)^(?:[\[{@]|(?:true|false|yes|no|root|n/a|-)$)"
_REFERRING = {"parent_id": "repl|comment", "quote_of": "quot", "repost_of": "retweet|repost|share|forward"}


def read_table(batches: Iterable[pl.DataFrame], kind: Kind, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Each batch has the table's own headers and LINE."""
    for cells in batches:
        headers = [header for header in cells.columns if header != LINE]
        if "time" not in ledger.options.columns and crisislex.recognises(headers):
            yield crisislex.read(cells, ledger)
            continue
        columns.check(headers, ledger)
        if len(cells):
            yield as_posts(cells, headers, kind, ledger)


def as_posts(cells: pl.DataFrame, headers: Sequence[str], kind: Kind, ledger: Ledger) -> pl.DataFrame:
    """`cells` may lack those of the table's `headers` that no column is chosen from."""
    tool, chosen = columns.tool_of(tuple(headers)), columns.choose(headers, ledger.options.columns)
    if (key := (ledger.file, str(chosen))) not in ledger.settled:
        ledger.settled[key] = doubts.settle(chosen, cells, ledger)
    chosen = ledger.settled[key]
    ignored = [header for header in headers if not any(header in found for found in chosen.values())]
    trusted = ledger.live or "text" in ledger.options.columns
    wordless = all(h != "text" and not trusted and doubts.has_no_words(cells[h]) for h in chosen.get("text", ()))
    if wordless and (problem := doubts.missing_text(cells, ignored, ledger)):
        ledger.fault_rows(cells.select(line=LINE), pl.lit(problem))
        return pl.DataFrame()
    ledger.recognise(f"{tool.name} {kind} with {columns.describe(chosen)}".lstrip(), ignored)
    cells = doubts.without_posts(cells, chosen) if "of_post" in chosen else cells
    filled = {name: found for name, found in chosen.items() if name == "time" or any(cells[h].count() for h in found)}
    filled.pop("of_post", None)
    rows = pl.DataFrame([cells[LINE].alias("line"), *(_column(cells[filled[name]], name) for name in filled)])
    rows = tidy(rows, {*rows.columns} - {"time", "text"})
    if zone := doubts.zone_in(chosen["time"][0]) or tool.zone:
        rows = rows.with_columns(timezone=pl.lit(zone))
    ours = columns.is_posts_table(chosen) and not tool.finish
    rows = _understood(rows)
    rows = mend_ids(rows if ours else _from_export(rows, plain=not tool.finish), ledger, from_sheet=kind == "CSV")
    rows = _numbered_in_chats(rows) if {"chat", "id"} <= {*rows.columns} else rows
    return sift(unguard(rows) if ours and kind == "CSV" else rows, tool, ledger)


def _column(options: pl.DataFrame, name: str) -> pl.Series:
    if options.width == 1:
        is_time = name == "time" and options.dtypes[0] == pl.Datetime
        return (options.to_series() if is_time else as_text(options.to_series(), joined=name == "links")).alias(name)
    table = pl.DataFrame([as_text(cells, joined=name == "links") for cells in options])
    if name == "links":
        return table.select(links=pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()
    if name == "text":
        return table.select(text=pl.coalesce(pl.when(blank_to_null(pl.all()).is_not_null()).then(pl.all()))).to_series()
    table = table.select(blank_to_null(pl.all()))
    return doubts.first_time(table) if name == "time" else table.select(pl.coalesce(pl.all()).alias(name)).to_series()


def _understood(rows: pl.DataFrame) -> pl.DataFrame:
    """A cell may list addresses, mark a post by a word or a date, or name a post that a type says the use of."""
    changed = {}
    if "links" in rows.columns:
        apart = pl.col("links").str.replace_all(r"[,;|]\s*(https?://)", " $1")
        changed["links"] = apart.str.extract_all(r"""https?://[^\s"']+""").list.join(" ").replace("", None)
    for name, sign in (("deleted", r"[1-9]\d{3}"), ("private", "^$"), ("forwarded", r"\p{L}{2}|\d{5}")):
        if name in rows.columns:
            changed[name] = flag(name).fill_null(pl.col(name).str.contains(sign))
    if "reference" in rows.columns:
        is_retweet = pl.coalesce("^text$", pl.lit("")).str.starts_with("RT @")
        how = pl.coalesce("^reference_type$", pl.when(is_retweet).then(pl.lit("repost")).otherwise(pl.lit("reply")))
        for name, word in _REFERRING.items():
            listed = pl.col("reference").str.extract(rf"[{{<][^{{}}<>]*(?:{word})[^{{}}<>]*", 0).str.extract(r"(\d+)")
            alone = pl.when(how.str.contains(f"(?i){word}"), ~pl.col("reference").str.contains(_NO_POST))
            changed[name] = pl.coalesce(f"^{name}$", listed, alone.then("reference"))
    elif {"reference_type", "parent_id"} <= {*rows.columns}:
        is_repost = pl.col("reference_type").str.contains("(?i)^(retweet|repost)").fill_null(False)
        changed["repost_of"] = pl.coalesce("^repost_of$", pl.when(is_repost).then("parent_id"))
        changed["parent_id"] = pl.when(~is_repost).then("parent_id")
    return rows.with_columns(**changed) if changed else rows


def _numbered_in_chats(rows: pl.DataFrame) -> pl.DataFrame:
    """Each chat numbers its messages from 1. 4CAT puts the chat before an id, and not before its parent's."""
    chat = pl.coalesce(pl.col("id").str.extract(r"^(.*-)\d+$"), pl.col("chat") + "/", pl.lit(""))
    numbers = (name for name in ("id", "parent_id", "thread") if name in rows.columns)
    return rows.with_columns(
        pl.when(pl.col(name).str.contains(r"^\d+$")).then(chat + pl.col(name)).otherwise(name).alias(name)
        for name in numbers
    )


def _from_export(rows: pl.DataFrame, *, plain: bool) -> pl.DataFrame:
    """Undo what other tools leave in their cells."""
    changed = {}
    if "id" not in rows.columns and "url" in rows.columns and {*REFERENCES} & {*rows.columns}:
        changed["id"] = pl.col("url").str.extract(_TWEETS_PAGE)
    for name in {"id", *REFERENCES} & {*rows.columns}:
        if rows[name].str.contains(rf"^http|{_NO_POST}").any():
            known = pl.coalesce(pl.col(name).str.extract(_TWEETS_PAGE), name)
            changed[name] = known if name == "id" else pl.when(~known.str.contains(_NO_POST)).then(known)
    if "author" in rows.columns:  # pandas writes a nested author as Python prints it
        handle = r"""(?s)^\{.*['"](?:username|screen_name)['"]: ['"](\w+).*|^@"""
        changed["author"] = pl.col("author").str.replace(handle, "$1")
    if "lang" in rows.columns:
        changed["lang"] = pl.col("lang").str.extract(r"^[a-zA-Z]{2,3}([-_].+)?$", 0)
    if plain and "text" in rows.columns:
        changed["text"] = unescape(pl.col("text"))
        if (marked_up := rows["text"].str.contains(r"(?s)^<p[ >].*</p>$|<br ?/?>|<a href=.*</a>")).any():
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
