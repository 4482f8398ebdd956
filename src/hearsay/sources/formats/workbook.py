"""Excel workbooks as cells of text."""

import io
import re
import zipfile
from collections.abc import Iterator

import fastexcel
import polars as pl

from hearsay.errors import InputError
from hearsay.sources import limits
from hearsay.sources.formats.delimited import ROWS_ABOVE_HEADER, HeaderScore, distinct, without_blank_rows
from hearsay.sources.ledger import EmptyError, Ledger
from hearsay.sources.streams import check_expansion, check_whole_size
from hearsay.sources.tables.rows import LINE


def read_cells(content: bytes, score: HeaderScore, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """The sheets whose header scores highest. A TAGS workbook, for one, keeps notes and charts on its others."""
    try:
        _check_size(content, ledger)
        book = fastexcel.read_excel(content)
        headed = [found for name in book.sheet_names if (found := _find_header(book, name, score))]
        if not headed:
            raise EmptyError(f"{ledger.where()} has only empty sheets. It needs a row for each post.")
        best = max(points for points, _, _ in headed)
        for _, name, above in (sheet for sheet in headed if sheet[0] == best):
            yield _cells(book, name, above)
    except fastexcel.FastExcelError as error:
        raise InputError(
            f"{ledger.where()} is not a workbook that can be read. Save it again as xlsx or CSV."
        ) from error


def _check_size(content: bytes, ledger: Ledger) -> None:
    archive = zipfile.ZipFile(io.BytesIO(content))
    unpacked = sum(part.file_size for part in archive.infolist())
    check_expansion(len(content), unpacked, ledger)
    check_whole_size(unpacked, ledger)
    for name in archive.namelist():
        xml = archive.read(name)
        # One stray value in a far corner would have the library allocate every cell before it.
        if letters := set(re.findall(rb' r="([A-Z]{2,3})\d+"[^>/]*><', xml)):
            width = max(
                sum((letter - ord("@")) * 26**place for place, letter in enumerate(found[::-1])) for found in letters
            )
            height = max(map(int, re.findall(rb'row r="(\d{1,9})"[^>/]*><', xml)), default=0)
            if width * height > limits.SHEET_CELLS:
                raise InputError(
                    f"{ledger.where()} has a sheet of {height:,} rows by {width:,} columns, and the limit is "
                    f"{limits.SHEET_CELLS:,} cells. Clear any stray cells, or save it as CSV."
                )


def _load(book: fastexcel.ExcelReader, name: str, skip: int, rows: int | None = None) -> pl.DataFrame:
    return book.load_sheet(name, header_row=None, skip_rows=skip, n_rows=rows, dtypes="string").to_polars()


def _find_header(book: fastexcel.ExcelReader, name: str, score: HeaderScore) -> tuple[int, str, int] | None:
    top = _load(book, name, 0, ROWS_ABOVE_HEADER).rows()
    scores = {above: score([cell or "" for cell in row]) for above, row in enumerate(top) if any(row)}
    if not scores:
        return None
    above = max(scores, key=scores.__getitem__)
    return scores[above], name, above


def _cells(book: fastexcel.ExcelReader, name: str, above: int) -> pl.DataFrame:
    sheet = _load(book, name, 0)
    headers = distinct(sheet.row(above))
    cells = sheet.with_columns(_showing_rounding(book, name, sheet)).slice(above + 1)
    cells.columns = headers
    # Excel writes a carriage return as _x000D_.
    cells = cells.with_columns(pl.all().str.replace_all("_x000D_", "\r", literal=True))
    return without_blank_rows(
        cells.with_row_index(LINE, above + 2).select(*map(pl.nth, range(1, len(headers) + 1)), LINE)
    )


def _showing_rounding(book: fastexcel.ExcelReader, name: str, sheet: pl.DataFrame) -> list[pl.Series]:
    """Long ids stored as numbers, in the spelling that marks them as rounded. As text they look whole."""
    long = [cells.name for cells in sheet if cells.str.contains(r"^\d{16,}$").any()]
    if not long:
        return []
    # A text cell that is cast to a boolean is null, and a number is not.
    numbers = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean").to_polars()
    return [
        (sheet[column] + ".0").zip_with(
            numbers[column].is_not_null() & sheet[column].str.contains(r"^\d{16,}$").fill_null(False), sheet[column]
        )
        for column in long
    ]
