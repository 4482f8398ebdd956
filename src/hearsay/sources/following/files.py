"""A file that grows, followed through rotation and truncation, with a cursor to resume from."""

import gzip
import os
import re
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from hearsay.errors import InputError
from hearsay.sources.following.rows import CONVERT, Piece, Rows

OPENING_BYTES = 4096
ROTATED_SECONDS = 300  # a rotated file is let go once a newer one has changed this much later
_NEVER_A_LINE = re.compile(rb" *\[[^\n]*\] *|[^\r\n]*+\r[^\n]+")

Offset = Annotated[int, Meta(ge=0, le=2**62)]


class Place(Struct, frozen=True, forbid_unknown_fields=True):
    """How much of one file has been taken. It is known again by `opening`, a checksum of its first bytes."""

    offset: Offset = 0
    opening: int = 0
    line: int = 0
    header: bytes = b""
    start: Offset = 0  # of its text. A writer that does not append leaves zeros before it after a truncation
    inode: int = 0


class Cursor(Struct, frozen=True, forbid_unknown_fields=True):
    """The files that are being read, oldest first."""

    places: Annotated[tuple[Place, ...], Meta(max_length=1000)] = ()


FROM_THE_START = Cursor()


class GrowingFile:
    """A writer may go on in a file after it is rotated, so that file is still read beside the new one."""

    def __init__(
        self,
        path: Path,
        cursor: Cursor = FROM_THE_START,
        columns: Mapping[str, str] | None = None,
        say: Callable[[str], None] = print,
    ) -> None:
        self._path, self._columns, self._say = path, columns or {}, say
        self._files: list[_OpenFile] = []
        self._header = b""
        for place in cursor.places[:-1]:
            self._resume(place, newest=False)
        found = bool(cursor.places) and self._resume(cursor.places[-1])
        if not (found or path.is_file()):  # after a rotation, the new file may be yet to come
            self.close()
            raise InputError(f"{path} is not a file. Name the file that the collector writes, or - for standard input.")
        if cursor.places and not found:
            self._tell_of_loss(cursor.places[-1])

    @property
    def cursor(self) -> Cursor:
        """It covers the pieces that have been given, and no more."""
        return Cursor(tuple(file.place() for file in self._files))

    def read(self, size: int) -> Piece | None:
        """About `size` bytes at most, or None at once if no whole row has come."""
        self._notice_changes()
        for age, file in enumerate(self._files):
            newer = [status for other in self._files[age + 1 :] if (status := other.status()).st_size]
            if piece := file.read(size, ended=bool(newer)):
                return piece
            if newer and newer[-1].st_ctime > file.status().st_ctime + ROTATED_SECONDS:
                self._files.pop(age).close()
                return self.read(size)
        return None

    def close(self) -> None:
        for file in self._files:
            file.close()

    def _notice_changes(self) -> None:
        if self._files and (newest := self._files[-1]).path == self._path:
            place = newest.place()
            was_cut = not newest.holds(place)
            if not was_cut and newest.is_at(self._path):
                return
            self._files.pop()
            if self._resume(place):
                newest.close()
            elif was_cut:
                newest.close()
                self._tell_of_loss(place)
            else:  # it was deleted, or moved to another folder
                newest.path = None
                self._files.append(newest)
        if not self._files or self._files[-1].path != self._path:
            self._open(self._path, Place(header=self._header))

    def _resume(self, place: Place, newest: bool = True) -> bool:
        """Go on in the file of this place under whatever name it now has, and then in those rotated after it."""
        self._header = place.header
        beside = _files_in(self._path.parent)
        same = [path for path, status in beside.items() if status.st_ino == place.inode]
        copies = sorted(path for path in beside if path.name.startswith(self._path.stem) and path != self._path)
        # Any file would pass for a copy of one from which no row was taken.
        others = ([self._path, *copies] if newest else copies) if place.line > bool(place.header) else []
        for path in [*same, *others]:
            if self._open(path, place):
                changed = {other: beside[other].st_mtime_ns for other in copies if _series(other) == _series(path)}
                for other in sorted(changed, key=changed.__getitem__) if newest and path in changed else []:
                    if changed[other] > changed[path] and not any(file.is_at(other) for file in self._files):
                        self._open(other, Place(header=place.header))
                return True
        return False

    def _open(self, path: Path, place: Place) -> bool:
        """Follow this file too, if it is there and is the one that the place was taken in."""
        try:
            file = _OpenFile(path, place, self._columns, unpack=path != self._path and path.suffix == ".gz")
        except OSError as error:
            if path == self._path and not isinstance(error, FileNotFoundError):
                raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
            return False
        if found := file.holds(place):
            self._files.append(file)
        else:
            file.close()
        return found

    def _tell_of_loss(self, place: Place) -> None:
        self._say(
            f"{self._path} was cut short or replaced, and the old file is not beside it. If that went on after line "
            f"{place.line:,}, those lines were not read."
        )


class _OpenFile:
    def __init__(self, path: Path, place: Place, columns: Mapping[str, str], unpack: bool) -> None:
        self.path: Path | None = path
        self._file = gzip.open(path) if unpack else path.open("rb", buffering=0)  # noqa: SIM115
        self._rows = Rows(columns, place.header, place.line)
        self._start, self._end = place.start, place.offset
        self._opening = self._opening_of(place)

    def place(self) -> Place:
        offset, rows = self._end - len(self._rows.rest), self._rows
        opening = zlib.crc32(self._opening[: offset - self._start])
        return Place(offset, opening, rows.lines, rows.header, self._start, self.status().st_ino)

    def holds(self, place: Place) -> bool:
        same_opening = zlib.crc32(self._opening_of(place)) == place.opening
        return same_opening and (not self._end or bool(self._read_at(self._end - 1, 1)))

    def is_at(self, path: Path) -> bool:
        with suppress(OSError):
            return os.path.samestat(path.stat(), self.status())
        return False

    def status(self) -> os.stat_result:
        return os.fstat(self._file.fileno())

    def read(self, size: int, ended: bool) -> Piece | None:
        """If the writer has `ended` this file, its last row needs no line break."""
        while content := self._read_at(self._end, size):
            self._end += len(content)
            if not self._opening:
                content = content.lstrip(b"\0")
                self._start = self._end - len(content)
            self._opening += content[: OPENING_BYTES - len(self._opening)]
            self._rows.add(content)
            if piece := self._rows.take():
                return piece
        if not self._rows.lines and _NEVER_A_LINE.fullmatch(self._rows.rest):
            raise InputError(f"{self.path} is one JSON list, or its lines end in a carriage return alone. {CONVERT}")
        return self._rows.take(ended)

    def close(self) -> None:
        self._file.close()

    def _opening_of(self, place: Place) -> bytes:
        return self._read_at(place.start, max(0, min(place.offset - place.start, OPENING_BYTES)))

    def _read_at(self, offset: int, size: int) -> bytes:
        with suppress(EOFError, gzip.BadGzipFile, zlib.error):  # a copy that is still being compressed
            self._file.seek(offset)
            return self._file.read(size)
        return b""


def _files_in(folder: Path) -> dict[Path, os.stat_result]:
    found = {}
    for path in folder.glob("*"):
        with suppress(OSError):
            if path.is_file():
                found[path] = path.stat()
    return found


def _series(path: Path) -> str:
    """The same for posts.jsonl.1 and posts.jsonl.2.gz."""
    return re.sub(r"\d+", "#", path.name.removesuffix(".gz"))
