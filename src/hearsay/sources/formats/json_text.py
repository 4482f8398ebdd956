"""JSON lines and JSON documents."""

import io
import json
import re
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import NamedTuple

import msgspec
import polars as pl

from hearsay.errors import InputError
from hearsay.lookahead import map_ahead
from hearsay.sources import limits
from hearsay.sources.formats.objects import BLANK_LINES, TOO_DEEP, Harvest, read_texts
from hearsay.sources.ledger import Ledger
from hearsay.sources.platforms.shapes import shape_of
from hearsay.sources.streams import next_block, whole
from hearsay.sources.tables import columns
from hearsay.sources.tables.rows import LINE, as_posts

_START = re.compile(rb'\s*(\{\s*["}]|\[\s*[\[{\]]|(:[^\n]*\n\s*)*(event: ?\S+\s+)?data: ?[{\d])')
_OBJECT_LINE = re.compile(rb'^\{\s*".*\}\s*$', re.MULTILINE)
_SMALL_BYTES = limits.MEGABYTE // 16
_SAMPLED_LINES = 50
_MOST_KEYS = 100
_BLOCKS_AHEAD = 3  # the search for plain rows runs on one core, so it is done beside other blocks' work

# A string with no half of a surrogate pair, which Polars would turn into NUL.
_STRING = (
    r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u(?i:[0-9a-cef][0-9a-f]{3}|d[0-7][0-9a-f]{2}'
    r'|d[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}))*"'
)
_EXACT = rf"{_STRING}|-?(?:0|[1-9][0-9]{{0,18}})|true|false|null"
_FRACTION = r"-?(?:0|[1-9][0-9]{0,14})\.[0-9]{1,20}"  # a larger float may be a rounded id, and must be seen as one


class _Table(NamedTuple):
    """A block's plain rows, as Polars read them, and its other lines. LINE counts from 0."""

    keys: list[str]
    cells: pl.DataFrame | None
    others: pl.DataFrame
    lines: int


def recognises(head: bytes) -> bool:
    """A collector's file may begin with half a line, or with a message of its own."""
    return bool(_START.match(head) or _OBJECT_LINE.search(b"".join(islice(io.BytesIO(head), 3))))


def read_json(stream: io.BufferedReader, ledger: Ledger) -> Iterator[pl.DataFrame]:
    if _is_document(stream.peek()):
        yield from read_document(whole(stream, ledger), ledger)
        return

    def scan(block: bytes) -> tuple[bytes, _Table | None]:
        block = block if b"\n" in block else block.replace(b"\r", b"\n")
        return block, _table(block, ledger.options.columns)

    line = 1
    with ThreadPoolExecutor(_BLOCKS_AHEAD) as pool:
        for block, table in map_ahead(pool, scan, iter(partial(next_block, stream, ledger), b""), _BLOCKS_AHEAD):
            line += yield from _read_scanned(block, table, line, ledger)


def read_block(block: bytes, first_line: int, ledger: Ledger) -> Generator[pl.DataFrame, None, int]:
    """Whole lines. Polars takes those that are plain rows of a table, and Python the rest. Returns their number."""
    return _read_scanned(block, _table(block, ledger.options.columns), first_line, ledger)


def _read_scanned(
    block: bytes, table: _Table | None, first_line: int, ledger: Ledger
) -> Generator[pl.DataFrame, None, int]:
    if block.isspace():
        ledger.notice(BLANK_LINES, count := block.count(b"\n") + (not block.endswith(b"\n")))
        return count
    if not table:
        texts = io.BytesIO(block).readlines()
        yield from read_texts(texts, range(first_line, first_line + len(texts)), ledger)
        return len(texts)
    if table.cells is not None:
        yield as_posts(table.cells.with_columns(pl.col(LINE) + first_line), table.keys, "JSON", ledger)
    yield from read_texts(table.others["line"].to_list(), (table.others[LINE] + first_line).to_list(), ledger)
    return table.lines


def _table(block: bytes, named: Mapping[str, str]) -> _Table | None:
    """None for a block that is small, or is not a table's. Nothing here writes to the ledger, so any thread will do."""
    if len(block) <= _SMALL_BYTES or not (keys := _table_keys(block, named)):
        return None
    try:
        lines = pl.read_lines(block, row_index_name=LINE)
    except pl.exceptions.PolarsError:  # not UTF-8, which the slow path explains
        return None
    pair = f'"(?:{"|".join(map(re.escape, keys))})": ?(?:{_EXACT}|{_FRACTION})'
    plain = lines["line"].str.contains(rf"^\{{{pair}(?:, ?{pair})*\}}$")
    chosen, cells = columns.choose(keys, named), None
    if plain.any():
        rows = block if plain.all() else lines["line"].filter(plain).str.join("\n").cast(pl.Binary).item()
        wanted = [key for found in chosen.values() for key in found] if "text" in chosen else keys
        cells = pl.read_ndjson(rows, schema=dict.fromkeys(wanted, pl.String))
        cells = cells.with_columns(lines[LINE].filter(plain))
    return _Table(keys, cells, lines.filter(~plain).select(LINE, pl.col("line").cast(pl.Binary)), len(lines))


def _table_keys(block: bytes, named: Mapping[str, str]) -> list[str]:
    """The keys of the block's first rows, if they are flat rows of a table and no platform's."""
    keys: dict[str, None] = {}
    for text in islice(io.BytesIO(block), _SAMPLED_LINES):
        try:
            row = msgspec.json.decode(text, type=dict[str, str | float | bool | None])
        except (ValueError, RecursionError):
            continue
        if not row.keys() <= keys.keys():
            if shape_of(row):
                return []
            keys |= dict.fromkeys(row)
    chosen = columns.choose(keys, named)
    complete = "time" in chosen and all(name in chosen for name, header in named.items() if header)
    return (
        list(keys)
        if complete and len(keys) <= _MOST_KEYS and all(re.fullmatch(r"[\w. -]+", key) for key in keys)
        else []
    )


def _is_document(head: bytes) -> bool:
    """Whether the file is one long list, or is laid out over lines. In JSON lines, each line closes what it opens."""
    first, _, rest = (head if b"\n" in head else head.replace(b"\r", b"\n")).lstrip().partition(b"\n")
    if first.startswith(b"["):
        return not (first.rstrip().endswith(b"]") and rest.strip())
    return first.startswith(b"{") and bool(rest) and not first.rstrip().endswith(b"}") and not rest.startswith(b"{")


def read_document(content: bytes, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """A post's `line` is its place in the document's list."""
    try:
        items = msgspec.json.decode(content, type=list[msgspec.Raw])
    except (msgspec.DecodeError, RecursionError):
        harvest = Harvest(ledger)
        for place, value in enumerate(_values(content, ledger), 1):
            harvest.add(value, place)
        yield from harvest.batches()
    else:
        yield from read_texts(items, range(1, len(items) + 1), ledger)


def _values(content: bytes, ledger: Ledger) -> Iterator[object]:
    """The items of one document, or of several in a row as `jq` prints them."""
    text, decoder, spaces = content.decode(), json.JSONDecoder(strict=False), re.compile(r"\s*")
    start = 0
    while (start := spaces.match(text, start).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, start = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{ledger.where(error.lineno)}: the JSON is broken or cut off ({error.msg}). Export it again."
            ) from error
        except (RecursionError, ValueError) as error:
            cause = TOO_DEEP if isinstance(error, RecursionError) else "it has a number of thousands of digits"
            raise InputError(f"{ledger.where()} cannot be read: {cause}. No export of posts is like that.") from error
        yield from value if isinstance(value, list) else [value]
