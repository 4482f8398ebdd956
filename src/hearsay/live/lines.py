"""Whole lines from a pipe, or from a file that is still being written, without ever waiting long."""

import os
import queue
import re
import threading
import time
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, BinaryIO, Protocol

from msgspec import Meta, Struct

from hearsay.errors import InputError
from hearsay.sources.formats import columns
from hearsay.sources.formats.delimited import SEPARATORS
from hearsay.sources.limits import LINE_BYTES, MEGABYTE, TEXT_CHARACTERS
from hearsay.sources.streams import COMPRESSIONS

PATIENCE = 0.1  # seconds
OPENING_BYTES = 4096
QUEUED_READS = 64
CONVERT = "watch reads JSON lines or CSV: `hearsay convert FILE -o posts.jsonl` makes them from any export."


class Place(Struct, forbid_unknown_fields=True):
    """How much of a file has been taken. `opening` is a checksum of its first bytes, by which it is known again."""

    offset: Annotated[int, Meta(ge=0, le=2**62)] = 0
    opening: int = 0
    line: int = 0
    header: bytes = b""


class Source(Protocol):
    def read(self, size: int) -> bytes | None:
        """About `size` bytes at most: none if nothing has come, and None if no more will come from this file."""


class Pipe:
    """A thread does the waiting, so that the clock can close a window meanwhile."""

    def __init__(self, descriptor: int) -> None:
        self._reads: queue.Queue[bytes] = queue.Queue(QUEUED_READS)
        self._ended = False
        threading.Thread(target=self._fill, args=[descriptor], daemon=True).start()

    def _fill(self, descriptor: int) -> None:
        try:
            while content := os.read(descriptor, MEGABYTE // 8):
                self._reads.put(content)
        finally:
            self._reads.put(b"")

    def read(self, size: int) -> bytes | None:
        if self._ended:
            return None
        content = bytearray()
        while len(content) < size and not self._ended:
            try:
                more = self._reads.get(timeout=0.002 if content else PATIENCE)
            except queue.Empty:
                break
            content += more
            self._ended = not more
        return bytes(content)


class GrowingFile:
    """It ends when it is cut short, rewritten, or replaced as a rotated log is."""

    def __init__(self, path: Path, file: BinaryIO, place: Place) -> None:
        self._path, self._file = path, file
        self.start = place if self._holds(place.offset, place.opening) else Place()
        self._offset = self.start.offset
        self._first_bytes = self._read_at(0, min(self._offset, OPENING_BYTES))

    def opening(self, offset: int) -> int:
        return zlib.crc32(self._first_bytes[:offset])

    def _holds(self, offset: int, opening: int) -> bool:
        long_enough = os.fstat(self._file.fileno()).st_size >= offset
        return long_enough and zlib.crc32(self._read_at(0, min(offset, OPENING_BYTES))) == opening

    def _read_at(self, offset: int, size: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(size)

    def read(self, size: int) -> bytes | None:
        if not self._holds(self._offset, self.opening(self._offset)):
            return None
        content = self._read_at(self._offset, size)
        self._first_bytes += content[: max(0, OPENING_BYTES - self._offset)]
        self._offset += len(content)
        if not content:
            if self._path.exists() and not os.path.samestat(self._path.stat(), os.fstat(self._file.fileno())):
                return None
            time.sleep(PATIENCE)
        return content


class Lines:
    """Cuts what a source gives at the ends of rows. `header` is a table's first line, and is empty for JSON lines."""

    def __init__(self, source: Source, named: Mapping[str, str], place: Place) -> None:
        self._source, self._named = source, named
        self._rest = bytearray()
        self.offset, self.line, self.header = place.offset, place.line, place.header

    def read(self, size: int) -> bytes | None:
        """As `Source.read`."""
        while content := self._source.read(size):
            self._rest += content
            if not self.offset and (b"\n" in content or len(self._rest) > 16):
                self._begin()
            if b"\n" in content and (end := self._last_row_end()):
                return self._take(end)
            if len(self._rest) > LINE_BYTES:
                raise InputError(f"A line is longer than {LINE_BYTES // MEGABYTE} MB. Give one post on each line.")
        return (self._take(len(self._rest)) or None) if content is None else b""

    def _begin(self) -> None:
        if self._rest.startswith(tuple(COMPRESSIONS)) or b"\0" in self._rest[:16]:
            raise InputError(f"The input is compressed, or is not lines of text. {CONVERT}")
        first = self._rest[: self._rest.find(b"\n", 0, MEGABYTE) + 1].decode("utf-8-sig", "replace")
        headers = [cell.strip(' "\r\n') for cell in re.split(f"[{SEPARATORS}]", first)]
        if "{" not in first and "time" in columns.choose(headers, self._named):
            self.header = self._take(self._rest.index(b"\n") + 1)

    def _last_row_end(self) -> int:
        """A quoted cell may hold line breaks. One that goes on for longer than any text was never closed."""
        end = last = self._rest.rfind(b"\n") + 1
        quoted = self._rest.count(b'"', 0, end) % 2 if self.header else 0
        while quoted and last - end < TEXT_CHARACTERS:
            before = self._rest.rfind(b"\n", 0, end - 1) + 1
            quoted ^= self._rest.count(b'"', before, end) % 2
            end = before
        return last if quoted else end

    def _take(self, end: int) -> bytes:
        lines, self._rest = bytes(self._rest[:end]), self._rest[end:]
        self.offset += end
        self.line += lines.count(b"\n")
        return lines
