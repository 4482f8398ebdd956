"""Bytes that come in any portions, cut at the ends of rows of JSON lines or CSV."""

import re
import time
from collections.abc import Mapping
from typing import NamedTuple

from hearsay.errors import InputError
from hearsay.sources import Batch, ReadOptions, read_lines
from hearsay.sources.formats.delimited import ROWS_ABOVE_HEADER, SEPARATORS
from hearsay.sources.limits import LINE_BYTES, MEGABYTE, TEXT_CHARACTERS
from hearsay.sources.streams import COMPRESSIONS
from hearsay.sources.tables import columns

OPEN_CELL_SECONDS = 2
CONVERT = "Only JSON lines and CSV can be followed: `hearsay convert FILE -o posts.jsonl` makes them from any export."


class Piece(NamedTuple):
    """Whole rows. `header` is a table's, and is empty for JSON lines."""

    rows: bytes
    header: bytes
    lines_before: int

    def read(self, options: ReadOptions) -> Batch:
        """Its problems name lines of the whole input."""
        batch = read_lines(self.rows, options, self.header)
        for problem in batch.tally["problems"]:
            if problem["line"] is not None:
                problem["line"] += self.lines_before
        return batch


class Rows:
    """`rest` has come and has not been taken. `lines` counts what has."""

    def __init__(self, named: Mapping[str, str], header: bytes = b"", lines: int = 0) -> None:
        self.header, self.lines, self.rest = header, lines, bytearray()
        self._named = named
        self._open_since: float | None = None

    def add(self, content: bytes) -> None:
        self.rest += content
        if not self.lines and (self.rest.startswith(tuple(COMPRESSIONS)) or b"\0" in self.rest[:16]):
            raise InputError(f"The input is compressed, or is not lines of text. {CONVERT}")
        if len(self.rest) > LINE_BYTES:
            raise InputError(f"A line is longer than {LINE_BYTES // MEGABYTE} MB. Give one post on each line.")

    def take(self, ended: bool = False) -> Piece | None:
        """The rows that are whole. If the input has `ended`, so has its last row."""
        if not self.lines:
            self._find_header()
        end = len(self.rest) if ended else self._last_row_end()
        lines_before = self.lines
        return Piece(self._cut(end), self.header, lines_before) if end else None

    def _find_header(self) -> None:
        """With neither a header nor JSON, the header from before stays: a writer does not repeat it after a cut."""
        end = 0
        for line in self.rest[:MEGABYTE].split(b"\n", ROWS_ABOVE_HEADER)[:-1]:
            end += len(line) + 1
            text = line.decode("utf-8-sig", "replace")
            if text.lstrip().startswith("{"):
                self.header = b""
                return
            if "time" in columns.choose(
                [cell.strip(' "\r') for cell in re.split(f"[{SEPARATORS}]", text)], self._named
            ):
                self._cut(end)
                self.header = bytes(line) + b"\n"
                return

    def _last_row_end(self) -> int:
        last = self.rest.rfind(b"\n") + 1
        if not self.header or b'"' not in self.rest:
            return last
        separator = max(map(str.encode, SEPARATORS), key=self.header.count)
        end = 0
        while (end := _whole_rows(separator).match(self.rest, end, last).end()) < last:  # type: ignore[union-attr]
            if not self._never_closed(self.rest[end:last], separator):
                break
            end = self.rest.index(b"\n", end) + 1
        return end

    def _never_closed(self, lines: bytearray, separator: bytes) -> bool:
        """Whether the quotation mark that opens a cell in these lines was a stray, since further rows follow it."""
        self._open_since = self._open_since or time.monotonic()
        if len(lines) > 4 * TEXT_CHARACTERS:
            return True
        waited = time.monotonic() - self._open_since >= OPEN_CELL_SECONDS
        return waited and any(line.count(separator) >= self.header.count(separator) for line in lines.splitlines()[1:])

    def _cut(self, end: int) -> bytes:
        rows, self.rest, self._open_since = bytes(self.rest[:end]), self.rest[end:], None
        self.lines += rows.count(b"\n")
        return rows


def _whole_rows(separator: bytes) -> re.Pattern[bytes]:
    """A quoted cell may hold line breaks. Any other quotation mark is text, unless it opens a cell that may yet end."""
    between, opened = re.escape(separator), rb' *+"(?:[^"]++|"")*+'
    cell = rb'(?>%b"(?=[%b\r\n])|(?!%b\Z)[^%b\n]*+)' % (opened, between, opened, between)
    return re.compile(rb"(?:%b(?:%b%b)*+\r?\n)*+" % (cell, between, cell))
