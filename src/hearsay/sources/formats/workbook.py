"""Excel workbooks as cells of text."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from typing import Any

import polars as pl

from hearsay.errors import InputError
from hearsay.sources import limits
from hearsay.sources.formats.delimited import ROWS_ABOVE_HEADER, HeaderScore, distinct, without_blank_rows
from hearsay.sources.ledger import EmptyError, Ledger
from hearsay.sources.streams import check_expansion, check_whole_size
from hearsay.sources.tables.rows import LINE


def read_cells(content: bytes, score: HeaderScore, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """The sheets whose header scores highest. A TAGS workbook, for one, keeps notes and charts on its others."""
    import fastexcel

    try:
        _check_size(content, ledger)
        book, headed = fastexcel.read_excel(content), []
        for name in book.sheet_names:
            top = _load(book, name, "string", ROWS_ABOVE_HEADER).rows()
            headed += [(score([cell or "" for cell in row]), name, n) for n, row in enumerate(top) if any(row)]
        if not headed:
            raise EmptyError(f"{ledger.where()} has only empty sheets. It needs a row for each post.")
        best = max(headed)[0]
        for name, above in reversed({name: above for points, name, above in headed[::-1] if points == best}.items()):
            yield _cells(book, name, above)
    except fastexcel.FastExcelError as error:
        raise InputError(f"{ledger.where()} is not a workbook that can be read. Save it again as xlsx.") from error


def _check_size(content: bytes, ledger: Ledger) -> None:
    archive = zipfile.ZipFile(io.BytesIO(content))
    unpacked = sum(part.file_size for part in archive.infolist())
    check_expansion(len(content), unpacked, ledger)
    check_whole_size(unpacked, ledger)
    for name in archive.namelist():
        xml = archive.read(name)
        # One stray value in a far corner would have the library allocate every cell before it.
        if letters := set(re.findall(rb' r="([A-Z]{2,3})\d+"[^>/]*><', xml)):
            width = max(reduce(lambda count, letter: count * 26 + letter - ord("@"), found, 0) for found in letters)
            height = max(map(int, re.findall(rb'row r="(\d{1,9})"[^>/]*><', xml)), default=0)
            if width * height > limits.SHEET_CELLS:
                raise InputError(
                    f"{ledger.where()} has a sheet of {height:,} rows by {width:,} columns, and the limit is "
                    f"{limits.SHEET_CELLS:,} cells. Clear any stray cells, or save it as CSV."
                )


def _load(book: Any, name: str, kind: str, rows: int | None = None) -> pl.DataFrame:
    return book.load_sheet(name, header_row=None, skip_rows=0, n_rows=rows, dtypes=kind).to_polars()


def _cells(book: Any, name: str, above: int) -> pl.DataFrame:
    """Long ids that are stored as numbers get the spelling that marks them as rounded. As text they look whole."""
    sheet = _load(book, name, "string")
    headers = distinct(sheet.row(above))
    if long := [cells for cells in sheet if cells.str.contains(r"^\d{16,}$").any()]:
        numbers = _load(book, name, "boolean")  # a text cell is null as a boolean, and a number is not
        marked = ((cells, cells.str.replace(r"^\d{16,}$", "$0.0")) for cells in long)
        sheet = sheet.with_columns(cells.zip_with(numbers[cells.name].is_null(), rounded) for cells, rounded in marked)
    # Excel writes a carriage return as _x000D_.
    cells = sheet.slice(above + 1).with_columns(pl.all().str.replace_all("_x000D_", "\r", literal=True))
    cells.columns = headers
    return without_blank_rows(cells.with_columns(pl.int_range(above + 2, above + 2 + len(cells)).alias(LINE)))
