"""The plain table, and the one gate through which every reader's rows become entries."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec
import polars as pl

from hearsay.evidence.entries import COLUMNS, Entry
from hearsay.posts.table import iso
from hearsay.sources.ledger import Ledger, quoted
from hearsay.sources.tables.columns import spelling
from hearsay.sources.values.cells import BLANKS
from hearsay.sources.values.times import read_times

Row = tuple[int, Mapping[str, Any]]  # a line or a place in a list, and values under the names of COLUMNS

LONGEST_TEXT = 40_000  # characters
_ALIASES = {
    "id": "id claim_id vclaim_id",
    "claim": "claim claim_reviewed claim_text vclaim",
    "rating": "rating textual_rating verdict ruling",
    "title": "title headline",
    "text": "text statement",
    "publisher": "publisher publisher_name organisation organization source author",
    "url": "url link",
    "time": "time review_date date_published published date",
    "event": "event",
}


@lru_cache(maxsize=256)
def choose(headers: tuple[str, ...]) -> dict[str, str]:
    """The header of each column that the table has."""
    spelt = {spelling(header): header for header in reversed(headers)}
    found = {name: [spelt[a] for a in map(spelling, names.split()) if a in spelt] for name, names in _ALIASES.items()}
    return {name: options[0] for name, options in found.items() if options}


def header_score(cells: Sequence[str]) -> int:
    return len(choose(tuple(cells)))


def named(cells: Mapping[str, Any]) -> dict[str, Any]:
    return {name: cells[header] for name, header in choose(tuple(map(str, cells))).items()}


def as_entries(rows: Iterable[Row], ledger: Ledger) -> list[Entry]:
    """Each row once. One whose time cannot be read is named, and kept without it."""
    usable = []
    for line, row in rows:
        cells = {name: _as_text(row.get(name)) for name in COLUMNS}
        wording = cells["claim"] or cells["text"] or ""
        if not any(map(str.isalpha, wording)):
            ledger.fault(line, "it has no claim and no text")
        elif wording.casefold() == "claim":  # a publisher's template, left unfilled
            ledger.fault(line, f"its claim is only {quoted(wording)}")
        elif any(len(cell) > LONGEST_TEXT for cell in cells.values() if cell):
            ledger.fault(line, f"it has a text of more than {LONGEST_TEXT:,} characters")
        else:
            usable.append((line, cells))
    times = _times([cells["time"] for _, cells in usable], [line for line, _ in usable], ledger)
    entries = {}
    for place, (line, cells) in enumerate(usable):
        if cells["time"] and place not in times:
            ledger.report(line, f"time {quoted(cells['time'])} is not a date, so the row is kept without one")
        entry = Entry(**cells | {"id": re.sub(r"^(\d+)\.0$", r"\1", cells["id"] or ""), "time": times.get(place)})  # type: ignore[arg-type]
        entries[msgspec.structs.astuple(entry)] = entry
    ledger.usable += len(usable)
    ledger.duplicates += len(usable) - len(entries)
    return list(entries.values())


def _as_text(value: object) -> str | None:
    if value is None or isinstance(value, list | dict):
        return None
    text = str(value).strip().encode(errors="replace").decode()
    return None if text in BLANKS else text


def _times(spelt: list[str | None], lines: list[int], ledger: Ledger) -> dict[int, str]:
    rows = pl.DataFrame({"time": spelt, "line": lines}, {"time": pl.String, "line": pl.Int64})
    rows = rows.with_row_index("place").drop_nulls()
    apart = Ledger(ledger.options, file=ledger.file)  # its faults are not faults here
    batches = read_times([rows], apart) if len(rows) else []
    return {place: time for batch in batches for place, time in batch.select("place", iso(pl.col("time"))).iter_rows()}
