"""Files and folders: what each one is, by its content, and which reader takes it."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import polars as pl

from hearsay.errors import InputError
from hearsay.sources.cleaning import clean
from hearsay.sources.datasets import conversations
from hearsay.sources.formats import columns, delimited, frames, json_text
from hearsay.sources.formats.tables import read_table
from hearsay.sources.ledger import EmptyError, Ledger, NotPostsError
from hearsay.sources.streams import HEAD_BYTES, STANDARD_INPUT, as_utf8, opened, whole, wrong_encoding

ZIP, _PARQUET, _OLD_EXCEL = b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"
_TAR_MARK = slice(257, 262)
_TEXT_SUFFIXES = {".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson"}


def read_paths(paths: Sequence[Path], ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Batches of clean posts."""
    for path in paths:
        if path != STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112 (pathlib's raises on a long name)
            yield from _read_folder(path, ledger)
        else:
            yield from _read_or_pass(path, (EmptyError,) if len(paths) > 1 else (), ledger)
    ledger.file = None


def read_piece(lines: bytes, header: bytes, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Whole lines of a stream: JSON, or else the rows that follow `header`."""
    try:
        stream = as_utf8(io.BufferedReader(io.BytesIO(header + lines)), ledger)
        if not header:
            yield from json_text.read_block(stream.read(), 1, ledger)
            return
        score = partial(columns.header_score, named=ledger.options.columns)
        with suppress(EmptyError):
            yield from read_table(delimited.read_cells(stream, score, ledger, 1 - header.count(b"\n")), "CSV", ledger)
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
        yield from _read_or_pass(file, (NotPostsError,), ledger)


def _read_or_pass(path: Path, passed: tuple[type[InputError], ...], ledger: Ledger) -> Iterator[pl.DataFrame]:
    ledger.file = "standard input" if path == STANDARD_INPUT else os.fsencode(path).decode(errors="replace")
    usable, faults, listed, notices = ledger.usable, ledger.faults, len(ledger.problems), ledger.notices.copy()
    try:
        yield from _read_file(path, ledger)
    except passed as error:
        if ledger.usable > usable:
            raise
        ledger.faults, ledger.notices = faults, notices
        del ledger.problems[listed:]
        ledger.report(None, f"passed over: {error}")


def _read_file(path: Path, ledger: Ledger) -> Iterator[pl.DataFrame]:
    try:
        with opened(path, ledger) as stream:
            yield from clean(_read_stream(stream, ledger), ledger)
    except UnicodeError as error:
        # A picture in a folder of exports can be passed over, and a CSV in another encoding cannot.
        named_as_text = _TEXT_SUFFIXES & {suffix.lower() for suffix in path.suffixes}
        raise (InputError if named_as_text else NotPostsError)(wrong_encoding(ledger)) from error


def _read_stream(stream: io.BufferedReader, ledger: Ledger) -> Iterator[pl.DataFrame]:
    head = stream.peek()
    score = partial(columns.header_score, named=ledger.options.columns)
    if head.startswith(_PARQUET):
        return frames.read_parquet(stream if stream.seekable() else io.BytesIO(whole(stream, ledger)), ledger)
    if head[_TAR_MARK] == b"ustar" and b"\0" in head[: _TAR_MARK.start]:
        return conversations.read_conversations(conversations.tar_members(stream, ledger), ledger)
    if head.startswith(ZIP):
        return _read_zip(whole(stream, ledger), score, ledger)
    if head.startswith(_OLD_EXCEL):
        raise InputError(f"{ledger.where()} is an old or protected Excel file. Save it as xlsx, with no password.")
    stream = as_utf8(stream, ledger)
    head = stream.peek()
    if b"\0" in head[:16]:
        raise UnicodeError("NUL is valid UTF-8, but no text begins with it")
    if not head.strip() and len(head) < HEAD_BYTES // 4:
        raise EmptyError(f"{ledger.where()} is empty. It needs posts, each with a time.")
    if json_text.recognises(head):
        return json_text.read_json(stream, ledger)
    return read_table(delimited.read_cells(stream, score, ledger), "CSV", ledger)


def _read_zip(content: bytes, score: delimited.HeaderScore, ledger: Ledger) -> Iterator[pl.DataFrame]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if "xl/workbook.xml" in archive.namelist():
            from hearsay.sources.formats import workbook

            yield from read_table(workbook.read_cells(content, score, ledger), "Excel", ledger)
        else:
            yield from conversations.read_conversations(conversations.zip_members(archive, ledger), ledger)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError) as error:
        raise InputError(f"{ledger.where()} is damaged or encrypted ({error}). Save it again.") from error
