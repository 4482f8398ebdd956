"""JSON lines and JSON documents."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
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


class Scanned(NamedTuple):
    """A block's plain rows, as Polars read them, and its other lines with their places. Both count from 0."""

    keys: list[str]
    cells: pl.DataFrame
    others: list[bytes]
    places: list[int]


def recognises(head: bytes) -> bool:
    """A collector's file may begin with half a line, or with a message of its own."""
    return bool(_START.match(head) or _OBJECT_LINE.search(b"".join(islice(io.BytesIO(head), 3))))


def read_json(stream: io.BufferedReader, ledger: Ledger) -> Iterator[pl.DataFrame]:
    if _is_document(stream.peek()):
        yield from read_document(whole(stream, ledger), ledger)
        return
    blocks = iter(partial(next_block, stream, ledger), b"")
    with ThreadPoolExecutor(_BLOCKS_AHEAD) as pool:
        yield from read_blocks(map_ahead(pool, partial(scan, ledger.options.columns), blocks, _BLOCKS_AHEAD), ledger)


def read_blocks(blocks: Iterable[Scanned | bytes], ledger: Ledger) -> Iterator[pl.DataFrame]:
    line = 1
    for block in blocks:
        if isinstance(block, Scanned):
            yield as_posts(block.cells.with_columns(pl.col(LINE) + line), block.keys, "JSON", ledger)
            yield from read_texts(block.others, [line + place for place in block.places], ledger)
            count = len(block.cells) + len(block.others)
        elif block.isspace():
            ledger.notice(BLANK_LINES, count := block.count(b"\n") + (not block.endswith(b"\n")))
        else:
            count = len(texts := io.BytesIO(block).readlines())
            yield from read_texts(texts, range(line, line + count), ledger)
        line += count


def scan(named: Mapping[str, str], block: bytes) -> Scanned | bytes:
    """Polars takes the lines that are plain rows of a table. No ledger is written to, so any thread will do."""
    block = block if b"\n" in block else block.replace(b"\r", b"\n")
    with suppress(pl.exceptions.PolarsError):  # not UTF-8, which the slow path explains
        if len(block) > _SMALL_BYTES and (keys := _table_keys(block, named)):
            lines = pl.read_lines(block, row_index_name=LINE)
            pair = f'"(?:{"|".join(map(re.escape, keys))})": ?(?:{_EXACT}|{_FRACTION})'
            plain = lines["line"].str.contains(rf"^\{{{pair}(?:, ?{pair})*\}}$")
            rows = block if plain.all() else lines["line"].filter(plain).str.join("\n").cast(pl.Binary).item()
            if rows:
                cells = pl.read_ndjson(rows, schema=dict.fromkeys(columns.wanted(keys, named), pl.String))
                places, others = lines.filter(~plain).cast({"line": pl.Binary})
                return Scanned(keys, cells.with_columns(lines[LINE].filter(plain)), others.to_list(), places.to_list())
    return block


def _table_keys(block: bytes, named: Mapping[str, str]) -> list[str]:
    """The keys of the block's first rows, if they are flat rows of a table and no platform's."""
    keys: dict[str, None] = {}
    for text in islice(io.BytesIO(block), _SAMPLED_LINES):
        with suppress(ValueError, RecursionError):
            row = msgspec.json.decode(text, type=dict[str, str | float | bool | None])
            if not row.keys() <= keys.keys() and shape_of(row):
                return []
            keys |= dict.fromkeys(row)
    chosen = columns.choose(keys, named)
    complete = "time" in chosen and all(name in chosen for name, header in named.items() if header)
    plain = len(keys) <= _MOST_KEYS and all(re.fullmatch(r"[\w. -]+", key) for key in keys)
    return list(keys) if complete and plain else []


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
            problem = f"the JSON is broken or cut off ({error.msg})"
            raise InputError(f"{ledger.where(error.lineno)}: {problem}. Export it again.") from error
        except (RecursionError, ValueError) as error:
            cause = TOO_DEEP if isinstance(error, RecursionError) else "it has a number of thousands of digits"
            raise InputError(f"{ledger.where()} cannot be read: {cause}. No export of posts is like that.") from error
        yield from value if isinstance(value, list) else [value]
