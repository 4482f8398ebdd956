"""CSV and TSV as cells of text. Polars reads a regular block, and Python's `csv` one that Polars refuses."""

import codecs
import csv
import io
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from hearsay.sources.ledger import EmptyError, Ledger
from hearsay.sources.streams import next_block, next_line
from hearsay.sources.tables.rows import LINE

HeaderScore = Callable[[Sequence[str]], int]

SEPARATORS = ",;\t|"
ROWS_ABOVE_HEADER = 30
_HEADER_BYTES = 1 << 16
_LINES_IN_A_CELL = 1000


class _Layout(NamedTuple):
    separator: str
    headers: list[str]
    padded: bool  # with a space after every separator


def read_cells(
    stream: io.BufferedReader, score: HeaderScore, ledger: Ledger, first_line: int = 1
) -> Iterator[pl.DataFrame]:
    """The rows below the header, which is the row that scores highest."""
    block = next_block(stream, ledger)
    top = block[:_HEADER_BYTES]
    old_mac = b"\r" in top.partition(b"\n")[0].rstrip(b"\r")
    lines = list(islice(io.BytesIO(top.replace(b"\r", b"\n") if old_mac else top), ROWS_ABOVE_HEADER))
    above, layout = _find_header([codecs.utf_8_decode(line)[0] for line in lines] or [""], score)
    yield pl.DataFrame(schema={**dict.fromkeys(layout.headers, pl.String), LINE: pl.Int64})
    block, line, empty = block[sum(map(len, lines[: above + 1])) :], first_line + above + 1, True
    while block := block or next_block(stream, ledger):
        block = _closed(block.replace(b"\r", b"\n") if old_mac else block, stream, ledger)
        breaks = _count(block, "\n")
        cells = None if layout.padded else _regular(block, layout, line, breaks)
        cells = without_blank_rows(_irregular(block, layout, line, ledger) if cells is None else cells)
        block, line, empty = b"", line + breaks, empty and cells.is_empty()
        yield cells
    if empty and not ledger.first_fault:
        raise EmptyError(f"{ledger.where()} has a header and no rows. It needs a row for each post.")


def _count(block: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(character)))  # quicker than bytes.count


def _closed(block: bytes, stream: io.BufferedReader, ledger: Ledger) -> bytes:
    """The block, and the rest of a quoted cell that it ends in."""
    rest = []
    for _ in range(_LINES_IN_A_CELL if stream.peek() and _count(block, '"') % 2 else 0):
        rest.append(next_line(stream, ledger))
        if rest[-1].count(b'"') % 2:
            break
    return b"".join([block, *rest])


def distinct(headers: Sequence[str | None]) -> list[str]:
    """Stripped headers, with a blank or repeated one named by its place."""
    names: dict[str, None] = {}
    for place, header in enumerate(headers, 1):
        name = (header or "").strip()
        names[name if name and name not in names else f"column {place}"] = None
    return list(names)


def without_blank_rows(cells: pl.DataFrame) -> pl.DataFrame:
    blank = pl.all().exclude(LINE).str.strip_chars().fill_null("") == ""
    if not cells.select(pl.first().str.contains(r"^\s*$").fill_null(True).any()).item():
        return cells
    return cells.filter(~pl.all_horizontal(blank))


def _find_header(lines: Sequence[str], score: HeaderScore) -> tuple[int, _Layout]:
    rows = [
        (above, separator, next(csv.reader([line.replace("\r", "")], delimiter=separator, skipinitialspace=True), []))
        for above, line in enumerate(lines)
        for separator in SEPARATORS
    ]
    above, separator, headers = max(rows, key=lambda row: (score(row[2]), bool(row[2]), -row[0], len(row[2])))
    padded = all(line.count(separator + " ") >= len(headers) - 1 > 0 for line in lines[above : above + 2])
    return above, _Layout(separator, distinct(headers), padded)


def _regular(block: bytes, layout: _Layout, line: int, breaks: int) -> pl.DataFrame | None:
    try:
        cells = pl.read_csv(
            block,
            has_header=False,
            separator=layout.separator,
            schema=dict.fromkeys(layout.headers, pl.String),
            truncate_ragged_lines=False,
        )
    except pl.exceptions.PolarsError:
        return None
    lines = pl.int_range(line, line + pl.len())
    if breaks > len(cells) - (not block.endswith(b"\n")):
        inner = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        lines = lines + inner.cum_sum() - inner
    return cells.with_columns(lines.alias(LINE))


def _irregular(block: bytes, layout: _Layout, line: int, ledger: Ledger) -> pl.DataFrame:
    lines = io.StringIO(block.decode(), newline="\n").readlines()
    rows, width = [], len(layout.headers)
    for start, cells in _records(lines, layout):
        if cells is None:
            ledger.fault(line + start, "a quotation mark is never closed")
        elif any(cell.strip() for cell in cells[width:]):
            ledger.fault(line + start, f"it has {len(cells)} cells, and the header has {width}")
        else:
            rows.append([*(cell or None for cell in cells[:width]), *[None] * (width - len(cells)), line + start])
    return pl.DataFrame(rows, schema={**dict.fromkeys(layout.headers, pl.String), LINE: pl.Int64}, orient="row")


def _records(lines: list[str], layout: _Layout) -> Iterator[tuple[int, list[str] | None]]:
    """Each record with its first line. One whose quotes do not add up is that line alone, taken literally."""
    start = 0
    while start < len(lines):
        following = (lines[index] for index in range(start, min(len(lines), start + _LINES_IN_A_CELL)))
        reader = csv.reader(following, delimiter=layout.separator, strict=True, skipinitialspace=layout.padded)
        try:
            yield start, next(reader)
            start += reader.line_num
        except csv.Error:
            cells = lines[start].rstrip("\r\n").split(layout.separator)
            cut_off = not lines[start].endswith("\n") and lines[start].count('"') % 2
            yield start, cells if len(cells) >= len(layout.headers) and not cut_off else None
            start += 1
