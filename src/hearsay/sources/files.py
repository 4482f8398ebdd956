"""Files and folders: what each one is, by its content, and which reader takes it."""

import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path, PurePath

import polars as pl

from hearsay.errors import InputError
from hearsay.sources import streams
from hearsay.sources.cleaning import clean
from hearsay.sources.datasets import conversations
from hearsay.sources.formats import delimited, frames, json_text
from hearsay.sources.ledger import EmptyError, Ledger, NotPostsError
from hearsay.sources.platforms import whatsapp
from hearsay.sources.streams import HEAD_BYTES, STANDARD_INPUT, as_utf8, whole, wrong_encoding
from hearsay.sources.tables import columns
from hearsay.sources.tables.rows import read_table

Opening = AbstractContextManager[io.BufferedReader]

ZIP, _PARQUET, _OLD_EXCEL = b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"
_TAR_MARK = slice(257, 262)
_TEXT_SUFFIXES = {".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson"}
_HIDDEN = re.compile(r"(^|/)(\.|~\$|__[^/]*/)")
_OF_X_ARCHIVE = re.compile(rb"\s*window\.YTD\.(\w+)\.part\d+ ?= ?")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, ValueError, EOFError, OSError)


def read_paths(paths: Sequence[Path], ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Batches of clean posts."""
    for path in paths:
        if path != STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112 (pathlib's raises on a long name)
            yield from _read_folder(path, ledger)
        else:
            yield from _read_or_pass(path, streams.opened(path, ledger), EmptyError if len(paths) > 1 else (), ledger)
    ledger.file = None


def read_piece(lines: bytes, header: bytes, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Whole lines of a stream: JSON, or else the rows that follow `header`."""
    try:
        stream = as_utf8(io.BufferedReader(io.BytesIO(header + lines)), ledger)
        if not header:
            yield from json_text.read_block(stream.read(), 1, ledger)
            return
        with suppress(EmptyError):
            cells = delimited.read_cells(stream, _header_score(ledger), ledger, 1 - header.count(b"\n"))
            yield from read_table(cells, "CSV", ledger)
    except UnicodeError as error:
        raise InputError(wrong_encoding(ledger)) from error


def _read_folder(folder: Path, ledger: Ledger) -> Iterator[pl.DataFrame]:
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        files += [Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))]
    if any(file.parent.name in conversations.SOURCES for file in files):
        ledger.file = str(folder)
        yield from clean(conversations.read_conversations(conversations.folder_members(folder, files), ledger), ledger)
        return
    for file in filter(Path.is_file, files):
        yield from _read_or_pass(file, streams.opened(file, ledger), NotPostsError, ledger)


def _read_or_pass(
    path: PurePath, opening: Opening, passed: type[InputError] | tuple[()], ledger: Ledger, *, zipped: bool = False
) -> Iterator[pl.DataFrame]:
    ledger.file = "standard input" if path == STANDARD_INPUT else os.fsencode(path).decode(errors="replace")
    usable, faults, listed, notices = ledger.usable, ledger.faults, len(ledger.problems), ledger.notices.copy()
    try:
        try:
            with opening as stream:
                if stream.peek().startswith(ZIP):
                    yield from _read_zip(path, stream, ledger, zipped=zipped)
                else:
                    yield from clean(_read_stream(stream, ledger), ledger)
        except UnicodeError as error:
            # A picture in a folder of exports can be passed over, and a CSV in another encoding cannot.
            named_as_text = _TEXT_SUFFIXES & {suffix.lower() for suffix in path.suffixes}
            raise (InputError if named_as_text else NotPostsError)(wrong_encoding(ledger)) from error
    except passed as error:
        if ledger.usable > usable:
            raise
        ledger.faults, ledger.notices = faults, notices
        del ledger.problems[listed:]
        ledger.report(None, f"passed over: {error}")


def _read_stream(stream: io.BufferedReader, ledger: Ledger) -> Iterator[pl.DataFrame]:
    head = stream.peek()
    if head.startswith(_PARQUET):
        return frames.read_parquet(stream if stream.seekable() else io.BytesIO(whole(stream, ledger)), ledger)
    if head[_TAR_MARK] == b"ustar" and b"\0" in head[: _TAR_MARK.start]:
        return conversations.read_conversations(conversations.tar_members(stream, ledger), ledger)
    if head.startswith(_OLD_EXCEL):
        raise InputError(f"{ledger.where()} is an old or protected Excel file. Save it as xlsx, with no password.")
    stream = as_utf8(stream, ledger)
    head = stream.peek()
    if b"\0" in head[:16]:
        raise UnicodeError("NUL is valid UTF-8, but no text begins with it")
    if not head.strip() and len(head) < HEAD_BYTES // 4:
        raise EmptyError(f"{ledger.where()} is empty. It needs posts, each with a time.")
    if part := _OF_X_ARCHIVE.match(head):  # its other parts hold direct messages, deleted posts and likes
        if part[1] == b"account" and (handle := re.search(rb'"username" ?: ?"(\w+)"', head)):
            ledger.owner = handle[1].decode()
        is_posts = part[1] in (b"tweets", b"tweet", b"community_tweet")
        return json_text.read_document(whole(stream, ledger)[part.end() :], ledger) if is_posts else iter(())
    if whatsapp.recognises(head):
        return whatsapp.read_chat(whole(stream, ledger), ledger)
    if json_text.recognises(head):
        return json_text.read_json(stream, ledger)
    return read_table(delimited.read_cells(stream, _header_score(ledger), ledger), "CSV", ledger)


def _header_score(ledger: Ledger) -> delimited.HeaderScore:
    return partial(columns.header_score, named=ledger.options.columns)


def _read_zip(path: PurePath, stream: io.BufferedReader, ledger: Ledger, *, zipped: bool) -> Iterator[pl.DataFrame]:
    """A workbook, a data set's threads, or files as in a folder. An app's pictures and videos are never unpacked."""
    try:
        archive = zipfile.ZipFile(stream if stream.seekable() and not zipped else io.BytesIO(whole(stream, ledger)))
        names = sorted({name for name in archive.namelist() if not _HIDDEN.search(name)})
        if "xl/workbook.xml" in names:
            from hearsay.sources.formats import workbook

            archive.fp.seek(0)  # type: ignore[union-attr]
            cells = workbook.read_cells(whole(archive.fp, ledger), _header_score(ledger), ledger)  # type: ignore[arg-type]
            yield from clean(read_table(cells, "Excel", ledger), ledger)
        elif any(PurePath(name).parent.name in conversations.SOURCES for name in names):
            yield from clean(
                conversations.read_conversations(conversations.zip_members(archive, ledger), ledger), ledger
            )
        elif zipped:
            raise NotPostsError(f"{ledger.where()} is a zip inside a zip. Unpack the outer one.")
        else:
            wanted = {*_TEXT_SUFFIXES, ".js", ".zip", ".xlsx", ".parquet"}
            names = [n for n in names if wanted & {*PurePath(n.lower()).suffixes} and "assets/" not in n]
            streams.check_members(list(map(archive.getinfo, names)), ledger)
            for name in names:
                member = path / name.lstrip("/")
                yield from _read_or_pass(member, _unzipped(archive, name, ledger), NotPostsError, ledger, zipped=True)
    except (InputError, UnicodeError):
        raise
    except _ZIP_ERRORS as error:
        raise InputError(f"{ledger.where()} is damaged or encrypted ({error}). Save it again.") from error


@contextmanager
def _unzipped(archive: zipfile.ZipFile, name: str, ledger: Ledger) -> Iterator[io.BufferedReader]:
    with archive.open(name) as member:
        yield streams.decompressed(member, ledger)
