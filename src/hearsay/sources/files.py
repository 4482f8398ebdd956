"""Files and folders: what each one is, by its content, and which reader takes it."""

import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import polars as pl

from hearsay.errors import InputError
from hearsay.sources import streams
from hearsay.sources.cleaning import clean
from hearsay.sources.datasets import conversations
from hearsay.sources.formats import delimited, frames, json_text, workbook
from hearsay.sources.ledger import EmptyError, Ledger, NotPostsError
from hearsay.sources.platforms import whatsapp
from hearsay.sources.streams import HEAD_BYTES, STANDARD_INPUT, as_utf8, whole, wrong_encoding
from hearsay.sources.tables import columns
from hearsay.sources.tables.rows import read_table

ZIP, _PARQUET, _OLD_EXCEL = b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"
_TAR_MARK = slice(257, 262)
_TEXT_SUFFIXES = {".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson"}
_HIDDEN = re.compile(r"(^|/)(\.|~\$|__[^/]*/)")
_WANTED = re.compile(r"(?i)\.(csv|tsv|txt|json|jsonl|ndjson|js|zip|xlsx|parquet)(\.\w+)*$|(^|/)messages\.html$")
_OF_X_ARCHIVE = re.compile(rb"\s*window\.YTD\.(\w+)\.part\d+ ?= ?")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, ValueError, EOFError, OSError)


def read_paths(paths: Sequence[Path], ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Batches of clean posts."""
    for path in paths:
        if path != STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112 (pathlib's raises on a long name)
            ledger.file = str(path)
            found = (Path(parent, name) for parent, _, names in os.walk(path) for name in names)
            files = [file for file in found if not _HIDDEN.search(file.as_posix().removeprefix(path.as_posix() + "/"))]
            yield from _read_files(sorted((f for f in files if f.is_file()), key=lambda f: (f.parent, f.name)), ledger)
        else:
            yield from _read_or_pass(path, EmptyError if len(paths) > 1 else (), ledger)
    ledger.file = None


def read_piece(lines: bytes, header: bytes, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Whole lines of a stream: JSON, or else the rows that follow `header`."""
    try:
        stream = as_utf8(streams.held(header + lines), ledger)
        if not header:
            yield from json_text.read_blocks([json_text.scan(ledger.options.columns, stream.read())], ledger)
            return
        with suppress(EmptyError):
            cells = delimited.read_cells(stream, _header_score(ledger), ledger, 1 - header.count(b"\n"))
            yield from read_table(cells, "CSV", ledger)
    except UnicodeError as error:
        raise InputError(wrong_encoding(ledger)) from error


def _read_files(files: Sequence[Path | zipfile.Path], ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Those of a folder or a zip, which may be a data set's threads."""
    if any(Path(str(file)).parent.name in conversations.SOURCES for file in files):
        yield from clean(conversations.read_conversations(conversations.file_members(files), ledger), ledger)
        return
    for file in files:
        yield from _read_or_pass(file, NotPostsError, ledger)


def _read_or_pass(
    path: Path | zipfile.Path, passed: type[InputError] | tuple[()], ledger: Ledger
) -> Iterator[pl.DataFrame]:
    ledger.file = "standard input" if path == STANDARD_INPUT else os.fsencode(str(path)).decode(errors="replace")
    usable, faults, listed, notices = ledger.usable, ledger.faults, len(ledger.problems), ledger.notices.copy()
    try:
        try:
            with streams.opened(path, ledger) as stream:
                if stream.peek().startswith(ZIP):
                    yield from _read_zip(stream, ledger, zipped=isinstance(path, zipfile.Path))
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
    if head.lstrip()[:14].lower() == b"<!doctype html":
        raise NotPostsError(f"{ledger.where()} is a web page. Export as JSON, which Telegram offers under Format.")
    if whatsapp.recognises(head):
        return whatsapp.read_chat(whole(stream, ledger), ledger)
    if json_text.recognises(head):
        return json_text.read_json(stream, ledger)
    return read_table(delimited.read_cells(stream, _header_score(ledger), ledger), "CSV", ledger)


def _header_score(ledger: Ledger) -> delimited.HeaderScore:
    return partial(columns.header_score, named=ledger.options.columns)


def _read_zip(stream: io.BufferedReader, ledger: Ledger, *, zipped: bool) -> Iterator[pl.DataFrame]:
    """A workbook, or files as in a folder. An app's pictures and videos are never unpacked."""
    try:
        file = stream if stream.seekable() and not zipped else streams.held(whole(stream, ledger))
        archive = zipfile.ZipFile(file)
        if "xl/workbook.xml" in archive.namelist():
            file.seek(0)
            cells = workbook.read_cells(whole(file, ledger), _header_score(ledger), ledger)
            yield from clean(read_table(cells, "Excel", ledger), ledger)
            return
        if zipped:
            raise NotPostsError(f"{ledger.where()} is a zip inside a zip. Unpack the outer one.")
        wanted = {m.filename: m for m in archive.infolist() if _WANTED.search(m.filename)}
        parts = [wanted[name] for name in sorted(wanted) if not _HIDDEN.search(name) and "assets/" not in name]
        streams.check_expansion(sum(m.compress_size for m in parts), sum(m.file_size for m in parts), ledger)
        archive.filename = ledger.file
        yield from _read_files([zipfile.Path(archive, member.filename) for member in parts], ledger)
    except (InputError, UnicodeError):
        raise
    except _ZIP_ERRORS as error:
        raise InputError(f"{ledger.where()} is damaged or encrypted ({error}). Save it again.") from error
