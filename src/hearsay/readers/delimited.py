"""CSV and TSV as cells of text. Polars reads a regular block, and Python's `csv` one that Polars refuses."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import polars as pl

from hearsay.readers.ledger import EmptyError, Ledger
from hearsay.readers.streams import next_block, next_line
from hearsay.readers.tables import LINE

HeaderScore = Callable[[Sequence[str]], int]

SEPARATORS = ",;\t|"
ROWS_ABOVE_HEADER = 30
_HEADER_BYTES = 1 << 16
_LINES_IN_A_CELL = 1000


def read_cells(stream: io.BufferedReader, score: HeaderScore, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """The rows below the header, which is the row that scores highest."""
    block = next_block(stream, ledger)
    first_line = block[:_HEADER_BYTES].partition(b"\n")[0]
    old_mac = b"\r" in first_line.rstrip(b"\r")
    top = io.BytesIO(block[:_HEADER_BYTES].replace(b"\r", b"\n") if old_mac else block[:_HEADER_BYTES])
    lines = list(islice(top, ROWS_ABOVE_HEADER))
    above, separator, headers = _find_header(
        [line.decode() for line in lines if line.endswith(b"\n")] or [first_line.decode()], score
    )
    block, line, empty = block[sum(map(len, lines[: above + 1])) :], above + 2, True
    while block := block or next_block(stream, ledger):
        for _ in range(_LINES_IN_A_CELL if block.count(b'"') % 2 else 0):  # the block ends inside a quoted cell
            block += (more := next_line(stream, ledger))
            if not more or more.count(b'"') % 2:
                break
        block = block.replace(b"\r", b"\n") if old_mac else block
        breaks = block.count(b"\n")
        cells = _regular(block, separator, headers, line, breaks)
        cells = without_blank_rows(_irregular(block, separator, headers, line, ledger) if cells is None else cells)
        block, line, empty = b"", line + breaks, empty and cells.is_empty()
        yield cells
    if empty and not ledger.first_fault:
        yield pl.DataFrame(schema=dict.fromkeys([*headers, LINE], pl.String))
        raise EmptyError(f"{ledger.where()} has a header and no rows. It needs a row for each post.")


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


def _find_header(lines: Sequence[str], score: HeaderScore) -> tuple[int, str, list[str]]:
    rows = [
        (above, separator, next(csv.reader([line.replace("\r", "")], delimiter=separator, skipinitialspace=True), []))
        for above, line in enumerate(lines)
        for separator in SEPARATORS
    ]
    above, separator, headers = max(rows, key=lambda row: (score(row[2]), bool(row[2]), -row[0], len(row[2])))
    return above, separator, distinct(headers)


def _regular(block: bytes, separator: str, headers: list[str], line: int, breaks: int) -> pl.DataFrame | None:
    if f'{separator} "'.encode() in block[:_HEADER_BYTES].partition(b"\n")[0]:  # Polars would keep these quotes
        return None
    try:
        cells = pl.read_csv(
            block,
            has_header=False,
            separator=separator,
            schema=dict.fromkeys(headers, pl.String),
            truncate_ragged_lines=False,
        )
    except pl.exceptions.PolarsError:
        return None
    lines = pl.int_range(line, line + pl.len())
    if breaks > len(cells) - (not block.endswith(b"\n")):
        inner = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        lines = lines + inner.cum_sum() - inner
    return cells.with_columns(lines.alias(LINE))


def _irregular(block: bytes, separator: str, headers: list[str], line: int, ledger: Ledger) -> pl.DataFrame:
    lines = io.StringIO(block.decode(), newline="\n").readlines()
    rows, width = [], len(headers)
    for start, cells in _records(lines, separator, width):
        if cells is None:
            ledger.fault(line + start, "a quotation mark is never closed")
        elif any(cell.strip() for cell in cells[width:]):
            ledger.fault(line + start, f"it has {len(cells)} cells, and the header has {width}")
        else:
            rows.append([*(cell or None for cell in cells[:width]), *[None] * (width - len(cells)), line + start])
    return pl.DataFrame(rows, schema={**dict.fromkeys(headers, pl.String), LINE: pl.Int64}, orient="row")


def _records(lines: list[str], separator: str, width: int) -> Iterator[tuple[int, list[str] | None]]:
    """Each record with its first line. One whose quotes do not add up is that line alone, taken literally."""
    start = 0
    while start < len(lines):
        following = (lines[index] for index in range(start, min(len(lines), start + _LINES_IN_A_CELL)))
        reader = csv.reader(following, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            yield start, next(reader)
            start += reader.line_num
        except csv.Error:
            cells = lines[start].rstrip("\r\n").split(separator)
            cut_off = not lines[start].endswith("\n") and lines[start].count('"') % 2
            yield start, cells if len(cells) >= width and not cut_off else None
            start += 1
