"""The stories sheet that `analyse` writes, filled in: as labels on the posts, and as findings for the next sheet."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import polars as pl

from hearsay.errors import InputError
from hearsay.posts.reposts import fold_reposts, originals
from hearsay.posts.table import KEY
from hearsay.sources.files import ZIP
from hearsay.sources.formats import delimited, workbook
from hearsay.sources.ledger import Ledger, ReadOptions, quoted
from hearsay.sources.streams import as_utf8, held, opened, whole
from hearsay.sources.tables.columns import spelling
from hearsay.sources.tables.rows import LINE
from hearsay.sources.values.cells import read_labels, tidy
from hearsay.sources.values.ids import MADE
from hearsay.sources.writing import unguard

LABELS = ("rumour", "veracity")
_COLUMNS = ("story", "event", "threads", *LABELS)
_ID_MARK = "id:"  # which keeps a spreadsheet from taking an id for a number
# A long story goes on over several rows, and what is typed on any of them is the story's.
_STORY = ["event", pl.col("story").fill_null(pl.col(LINE).cast(pl.String))]


class Finding(NamedTuple):
    """What was typed about a thread, by column."""

    event: str | None
    thread: str
    cells: dict[str, str]


def read_findings(path: Path, written: Collection[str]) -> list[Finding]:
    """Whatever is in the columns other than those `written`, as it was typed."""
    rows = _read_sheet(path, Ledger(ReadOptions(), file=str(path)))
    typed = [name for name in rows.columns if name != LINE and spelling(name) not in {*map(spelling, written)}]
    rows = rows.with_columns(
        pl.col(name).fill_null(pl.col(name).first(ignore_nulls=True).over(_STORY)) for name in typed
    )
    return [
        Finding(row["event"], thread, cells)
        for row in rows.iter_rows(named=True)
        if (cells := {name: row[name] for name in typed if row[name]})
        for thread in _threads(row["story"], row["threads"])
    ]


def apply_labels(posts: pl.DataFrame, path: Path) -> pl.DataFrame:
    """The posts, with each labelled story's `rumour` and `veracity` on the first posts of its threads.

    Those get no `story`: the sheet's stories are a model's, and grouping must not be taught or scored by them.
    """
    ledger = Ledger(ReadOptions(), file=str(path))
    rows = read_labels(_read_sheet(path, ledger).select(*_COLUMNS, LINE, line=LINE), ledger)
    if not rows["rumour"].count():
        raise InputError(f"{path} has no labels. Fill in its rumour or veracity column.")
    labels = _by_thread(rows, ledger)
    if not labels["id"].is_in(posts["id"].implode()).all():
        labels = _with_todays_ids(labels, posts)
        # A thread may begin with an original that only its reposts show.
        rebuilt = fold_reposts(posts, originals(posts)).join(posts, on=KEY, how="anti", nulls_equal=True)
        posts = pl.concat([posts, rebuilt.join(labels, on="id", how="semi").select(posts.columns)])
    labels = _with_events(labels, posts, ledger).select(*KEY, "rumour", "veracity", story=pl.lit(None, pl.String))
    unchanged = posts.join(labels, on=KEY, how="anti", nulls_equal=True)
    changed = posts.drop("rumour", "veracity", "story").join(labels, on=KEY, nulls_equal=True)
    return pl.concat([unchanged, changed.select(posts.columns)]).sort("event", "time", "id")


def _read_sheet(path: Path, ledger: Ledger) -> pl.DataFrame:
    cells = pl.concat(_cells(path, ledger), how="diagonal_relaxed")
    headers = {spelling(header): header for header in reversed(cells.columns)}
    if missing := [name for name in _COLUMNS if name not in headers and name != "event"]:
        raise InputError(f"{path} has no {' or '.join(missing)} column. Fill in the stories.csv that analyse writes.")
    if ledger.first_fault:
        raise InputError(f"{path}, {ledger.first_fault}. Mend that row.")
    rows = cells.rename({headers[name]: name for name in _COLUMNS if name in headers})
    if "event" not in headers:
        rows = rows.with_columns(event=pl.lit(None, pl.String))
    return unguard(tidy(rows, rows.columns))


def _cells(path: Path, ledger: Ledger) -> Iterator[pl.DataFrame]:
    def score(cells: Sequence[str]) -> int:
        return len({*map(spelling, cells)} & {*_COLUMNS})

    with opened(path, ledger) as stream:
        if stream.peek().startswith(ZIP):
            yield from workbook.read_cells(whole(stream, ledger), score, ledger)
        else:
            # Ids and labels are ASCII, so it does no harm that Excel saved the headlines in a code page.
            text = whole(as_utf8(stream, ledger), ledger).decode(errors="replace")
            if "\0" in text:
                raise InputError(f"{path} is in the encoding UTF-16, or is not text. Save it as CSV or xlsx.")
            yield from delimited.read_cells(held(text.encode()), score, ledger)


def _by_thread(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    for name in LABELS:
        if len(clash := rows.filter(pl.col(name).drop_nulls().n_unique().over(_STORY) > 1)):
            lines = " and ".join(map(str, clash["line"].head(2)))
            raise InputError(f"{ledger.file}: lines {lines} give one story two labels for {name}. Keep one.")
    rows = rows.with_columns(pl.col("rumour", "veracity").first(ignore_nulls=True).over(_STORY)).drop_nulls("rumour")
    threads = [
        (line, event, thread, rumour, veracity)
        for line, story, event, listed, rumour, veracity in rows.select("line", *_COLUMNS).iter_rows()
        for thread in _threads(story, listed)
    ]
    kinds = {"line": pl.Int64, "event": pl.String, "id": pl.String, "rumour": pl.Boolean}
    return pl.DataFrame(threads, {**kinds, "veracity": pl.String}, orient="row")


def _threads(story: str | None, listed: str | None) -> list[str]:
    return [unquote(cell.removeprefix(_ID_MARK)) for cell in (listed or story or "").split()]


def _with_todays_ids(labels: pl.DataFrame, posts: pl.DataFrame) -> pl.DataFrame:
    """An id changes when more of an export's columns are read, but its time or its number may still name one post."""
    lost = pl.when(~pl.col("id").is_in(posts["id"].implode())).then("id")
    second = pl.format(MADE + "{}", pl.col("time").dt.epoch("s"))
    kept = pl.concat(posts.select(key=key, id="id") for key in (second, pl.col("id").str.extract(r"/(\d+)$")))
    key = lost.str.replace(rf"^({MADE}-?\d+)-\d+$", "$1")
    known = kept.drop_nulls().filter(pl.col("key").is_unique())
    return labels.with_columns(id=key.replace_strict(*known, default=pl.col("id"), return_dtype=pl.String))


def _with_events(labels: pl.DataFrame, posts: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """Excel turns an event such as 2026-03-02 into a date, so the sheet's event only decides between equal ids."""
    found = labels.rename({"event": "named"}).join(posts.select(KEY), on="id")
    found = found.filter((pl.len().over("line", "id") == 1) | pl.col("event").eq_missing(pl.col("named")))
    if len(lost := labels.join(found, on="line", how="anti")):
        line, thread = lost.sort("line").select("line", "id").row(0)
        raise InputError(
            f"{ledger.where(line)}: thread {quoted(thread)} is not among the posts. "
            "Pass the files that the sheet was made from."
        )
    return found.sort("line").unique(KEY, keep="last")
