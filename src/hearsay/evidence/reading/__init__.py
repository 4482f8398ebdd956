"""Any file of evidence as entries, with an account of every row. docs/evidence.md lists what is read."""

import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from hearsay import sources
from hearsay.errors import InputError
from hearsay.evidence.entries import Entry
from hearsay.evidence.reading import reviews, statements, tables
from hearsay.result import InputTally
from hearsay.sources.formats import delimited, json_text
from hearsay.sources.ledger import EmptyError, Ledger, NotPostsError, ReadOptions, quoted
from hearsay.sources.streams import HEAD_BYTES, as_utf8, opened, whole, wrong_encoding
from hearsay.sources.tables import columns
from hearsay.sources.tables.rows import LINE

DEFAULTS = ReadOptions()
_MARKUP = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")
_LINKED_DATA = re.compile(
    r"<script[^<>]{0,200}application/ld\+json[^<>]{0,200}>((?:[^<]|<(?!/?script))*+)", re.IGNORECASE
)


class Entries(NamedTuple):
    """`is_recent` says that the source lists only its latest items, as a feed does."""

    entries: list[Entry]
    tally: InputTally
    is_recent: bool = False


class _OtherColumns(InputError):
    """Not the plain table, though it may be an export of posts."""


def read_file(path: Path, options: ReadOptions = DEFAULTS, name: str | None = None, *, posts: bool = True) -> Entries:
    """`name` is what messages call the file. Without `posts`, an export of posts is refused."""
    ledger = Ledger(for_evidence(options))
    ledger.file = name or str(path)
    with opened(path, ledger) as stream:
        content = whole(stream, ledger)
    is_feed = bool(_MARKUP.match(content)) and b"application/ld+json" not in content
    try:
        rows = list(statements.from_feed(content, ledger.file) if is_feed else _rows(content, ledger))
    except _OtherColumns as error:
        if not posts:
            raise
        try:
            exported = sources.read(path, ledger.options)
        except NotPostsError:
            raise error from None
        ledger.faults, ledger.problems = exported.tally["rejected"], exported.tally["problems"]
        rows = list(statements.from_posts(exported.posts))
    except EmptyError:
        rows = []
    except UnicodeError as error:
        raise InputError(wrong_encoding(ledger)) from error
    except RecursionError as error:
        raise InputError(f"{ledger.file} is nested too deeply to be evidence. Export it again.") from error
    entries = tables.as_entries(rows, ledger)
    if ledger.faults and not entries:
        raise InputError(f"{ledger.file} has no usable row ({ledger.first_fault}). Each needs a claim or a text.")
    return Entries(entries, ledger.tally(), is_feed)


def read_rows(values: Iterable[object], options: ReadOptions = DEFAULTS) -> Entries:
    """Rows of the plain table, or reviews, as a program passes them. No value is taken for a path or an address."""
    ledger = Ledger(for_evidence(options))
    return Entries(tables.as_entries(_from_values(enumerate(values, 1), ledger), ledger), ledger.tally())


def for_evidence(options: ReadOptions) -> ReadOptions:
    """The other options choose among the posts."""
    return ReadOptions(encoding=options.encoding, timezone=options.timezone, day_first=options.day_first)


def problems(tally: InputTally, most: int = 5) -> list[str]:
    """How many rows could not be used, and what is wrong with the first of them."""
    counted = [f"{tally['rejected']:,} of {tally['read']:,} rows could not be used."] if tally["rejected"] else []
    named = [
        (f"Row {found['line']}: " if found["line"] else "") + found["reason"] for found in tally["problems"][:most]
    ]
    return counted + [f"{reason.rstrip('.')}." for reason in named]


def _rows(content: bytes, ledger: Ledger) -> Iterator[tables.Row]:
    if content.startswith((b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0")):
        if not zipfile.is_zipfile(io.BytesIO(content)) or b"xl/workbook.xml" not in content:
            raise _OtherColumns(f"{ledger.file} is no table of evidence. Save it as CSV, xlsx or JSON lines.")
        from hearsay.sources.formats import workbook

        return _from_cells(workbook.read_cells(content, tables.header_score, ledger), ledger)
    content = as_utf8(io.BufferedReader(io.BytesIO(content)), ledger).read()
    text = content.decode()
    if "\0" in text[:16]:
        raise UnicodeError("NUL is valid UTF-8, but no text begins with it")
    if _MARKUP.match(content):
        found = [pair for script in _LINKED_DATA.findall(text) for pair in _json_values(script.strip(), ledger)]
        if not (rows := list(_from_values(found, ledger))):
            raise InputError(f"{ledger.file} is a web page with no ClaimReview in it. Give the address of its feed.")
        return iter(rows)
    if json_text.recognises(content[:HEAD_BYTES]):
        values = [
            pair for pair in _json_values(text, ledger) if pair[1] != {}
        ]  # the API's answer when it finds nothing
        objects = [value for _, value in values if isinstance(value, dict)]
        if objects and not any(map(reviews.recognises, objects)):
            _check_columns(list(dict.fromkeys(key for value in objects for key in value)), ledger)
        return _from_values(values, ledger)
    if not text.strip():
        return iter([])
    return _from_cells(
        delimited.read_cells(io.BufferedReader(io.BytesIO(content)), tables.header_score, ledger), ledger
    )


def _from_cells(batches: Iterable[pl.DataFrame], ledger: Ledger) -> Iterator[tables.Row]:
    for cells in batches:
        _check_columns([header for header in cells.columns if header != LINE], ledger)
        yield from ((row[LINE], tables.named(row)) for row in cells.iter_rows(named=True))


def _check_columns(headers: list[str], ledger: Ledger) -> None:
    """Only the reader of posts knows which of an export's rows are reposts, so it takes what may be one."""
    chosen = tables.choose(tuple(headers))
    by_author = chosen.get("publisher", "author").casefold() in ("author", "source")
    has_more = len(chosen) < len(headers) or "publisher" in chosen
    may_be_posts = by_author and has_more and "time" in columns.choose(headers, {})
    if "claim" not in chosen and ("text" not in chosen or may_be_posts):
        found = ", ".join(map(quoted, headers[:20]))
        raise _OtherColumns(
            f"{ledger.file} is no table of evidence: its columns are {found}. Name one claim, for fact-checks, or "
            "have text and publisher, for statements."
        )


def _from_values(values: Iterable[tuple[int, Any]], ledger: Ledger) -> Iterator[tables.Row]:
    for line, value in values:
        if not isinstance(value, Mapping):
            ledger.fault(line, "it is not an object with a claim or a text")
        elif reviews.recognises(value := dict(value)):
            found = list(reviews.reviews(value))
            yield from enumerate(found, 1) if line == 1 else ((line, row) for row in found)
        else:
            yield line, tables.named(value)


def _json_values(text: str, ledger: Ledger) -> Iterator[tuple[int, Any]]:
    """A document's items with their places, or else JSON lines with their numbers."""
    decode = json.JSONDecoder(strict=False, parse_int=str, parse_constant=lambda _: None).decode
    try:
        document = decode(text)
    except json.JSONDecodeError as error:
        lines = re.split("\r\n?|\n", text)
        if not any(line.startswith("{") and line.rstrip().endswith("}") for line in lines[:3]):
            raise InputError(
                f"{ledger.where(error.lineno)}: the JSON is broken ({error.msg}). Export it again."
            ) from error
        for number, line in enumerate(lines, 1):
            try:
                yield from [(number, decode(line))] if line.strip() else []
            except json.JSONDecodeError:
                ledger.fault(number, "it is not JSON")
    else:
        yield from enumerate(document if isinstance(document, list) else [document], 1)
