"""JSON objects as rows: each is a platform's, a wrapper around others, or a row of a table."""

import gc
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec
import polars as pl

from hearsay.posts.revisions import Revisions
from hearsay.posts.table import REFERENCES
from hearsay.sources import limits
from hearsay.sources.declarations import declared
from hearsay.sources.ledger import Ledger, quoted
from hearsay.sources.platforms import unwrapping
from hearsay.sources.platforms.paths import Found
from hearsay.sources.platforms.shapes import ADDED, Shape, fields, shape_of, shapes
from hearsay.sources.platforms.sifting import sift
from hearsay.sources.streams import wrong_encoding
from hearsay.sources.tables import columns
from hearsay.sources.tables.rows import LINE, as_posts
from hearsay.sources.values.cells import tidy
from hearsay.sources.values.ids import mend_ids

WRAPPED = declared("tables/headers.yaml")["wrappers"]
TOO_DEEP = f"its JSON is nested about {limits.JSON_LEVELS:,} levels deep or more"
BLANK_LINES = "blank lines"
SERVER_EVENT = re.compile(rb"event: ?\S+\s*$|:|data: ?(?P<data>(?P<id>\d+)\s*$|.*)", re.DOTALL)

_COMMENTS = re.compile(r"(?i)(latest|top|reply)?_?(comments?|replies)(_?(full|list))?")
_WORTH_PRUNING = 100_000  # bytes, for which it pays to make a decoder
_LEVELS_OF_HEADERS = 3


def read_texts(texts: Sequence[Any], lines: Sequence[int], ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Most lines are like the middle one, and are parsed straight into the few fields that it needs."""
    harvest, shape = Harvest(ledger), None
    with suppress(ValueError, RecursionError):
        if texts and len(middle := texts[len(texts) // 2]) * len(texts) > _WORTH_PRUNING and not ledger.options.columns:
            shape = shape_of(msgspec.json.decode(middle))
    rest = _take_pruned(harvest, shape, texts, lines) if shape and shape.paths else range(len(texts))
    for place in rest:
        harvest.add_text(bytes(texts[place]), lines[place])
    yield from harvest.batches()


def _take_pruned(harvest: "Harvest", shape: Shape, texts: Sequence[Any], lines: Sequence[int]) -> Sequence[int]:
    """A line that does not fit is an empty object. None of them has a cycle, so the collector need not walk them."""
    objects, kind, collecting = list[Any](), fields(shape), gc.isenabled()
    decoded = map(msgspec.json.Decoder(kind).decode, texts)
    gc.disable()
    try:
        while len(objects) < len(texts):
            try:
                objects.extend(decoded)
            except (ValueError, RecursionError):
                objects.append(kind())
        return harvest.take(shape, Found(objects), lines)
    finally:
        objects.clear()
        if collecting:
            gc.enable()


class Harvest:
    """Gathers objects into batches. Those inside others wait for the next round."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.waiting: tuple[list[Any], list[int]] = [], []
        self.shaped: defaultdict[Shape, list[pl.DataFrame]] = defaultdict(list)
        self.plain: tuple[list[Any], list[int]] = [], []

    def add_text(self, text: bytes, line: int) -> None:
        """Mastodon's HTTP stream has `data:` before each status, or before the id of a deleted one."""
        if not text.startswith(b"{") and (event := SERVER_EVENT.match(text)):
            if event["data"] is None:
                return
            text = b'{"event": "delete", "payload": "%s"}' % event["id"] if event["id"] else event["data"]
        if not text.strip():
            self.ledger.notice(BLANK_LINES)
            return
        try:
            self.add(parse(text), line)
        except UnicodeDecodeError as error:
            if not (cut_off := error.reason == "unexpected end of data") and not self.ledger.live:
                raise
            self.ledger.fault(line, "it is cut off" if cut_off else wrong_encoding(self.ledger))
        except ValueError:
            self.ledger.fault(line, "it is cut off, or is not JSON")
        except RecursionError:
            self.ledger.fault(line, TOO_DEEP)

    def add(self, value: object, line: int, depth: int = 0) -> None:
        if isinstance(value, dict):
            self.waiting[0].append(value)
            self.waiting[1].append(line)
        elif not isinstance(value, list):
            self.ledger.fault(line, f"{quoted(str(value))} is not an object")
        elif depth > limits.JSON_LEVELS // 10:
            self.ledger.fault(line, "it has lists within lists, many levels deep")
        else:
            for inner in value:
                self.add(inner, line, depth + 1)

    def take(self, shape: Shape, objects: Found, lines: Sequence[int]) -> Sequence[int]:
        """Read the objects that have this shape. Returns the rows of the others."""
        if not (taken := shape.takes(objects)):
            return objects.rows
        rest = [row for row in objects.rows if row not in taken] if len(taken) < len(lines) else []
        if rest:
            objects, lines = Found([objects.values[row] for row in sorted(taken)]), [lines[r] for r in sorted(taken)]
        self.ledger.recognise(shape.name)
        for found in (objects.at(f"{path}.") for path in shape.inside.split()):
            for value, row in zip(found.values, found.rows, strict=True):
                self.add(value, lines[row])
        made = {"line": pl.Series(lines, dtype=pl.Int64)}
        if shape.unwrap:
            for value, line in zip(objects.values, lines, strict=True):
                self.add(list(getattr(unwrapping, shape.unwrap)(value)), line)
        elif shape.read:
            events = {"event": objects.get("event").column(len(lines))} if "event" in objects.keys else {}
            self.shaped[shape].append(getattr(unwrapping, shape.read)(objects, made | events))
        elif shape.paths or not shape.inside:
            self.shaped[shape].append(shape.with_paths(self.ledger.options.columns).rows(objects, made))
        return rest

    def batches(self) -> Iterator[pl.DataFrame]:
        for _ in range(limits.JSON_LEVELS):
            if not self.waiting[0]:
                break
            (values, lines), self.waiting = self.waiting, ([], [])
            objects = Found(values)
            for shape in shapes().values():
                if lines and len(rest := self.take(shape, objects, lines)) < len(lines):
                    objects, lines = Found([objects.values[row] for row in rest]), [lines[row] for row in rest]
            self._sort_out(objects, lines)
        for line in self.waiting[1]:
            self.ledger.fault(line, TOO_DEEP)
        for shape, parts in self.shaped.items():
            rows = tidy(pl.concat(parts, how="diagonal_relaxed"), ADDED)
            if any(rows[n].str.contains("e+", literal=True).any() for n in {"id", *REFERENCES} & {*rows.columns}):
                rows = mend_ids(rows, self.ledger, from_sheet=False)
            if shape.name == "X archive" and self.ledger.owner:
                rows = rows.with_columns(author=pl.lit(self.ledger.owner))
            yield sift(rows, shape, self.ledger)
        if self.plain[0]:
            yield from self._table(Found(self.plain[0]), self.plain[1])

    def _sort_out(self, objects: Found, lines: Sequence[int]) -> None:
        """An object that holds a list of posts, and has no text and time of its own, is a wrapper.

        The comments inside a post are posts that answer it.
        """
        keys = [key for key in WRAPPED if key in objects.keys]
        nests = [key for key in objects.keys if type(key) is str and _COMMENTS.fullmatch(key)]
        cells = self._cells(objects) if keys or nests else {}
        chosen = columns.choose(cells, self.ledger.options.columns)
        timed, worded = (_rows(cells, chosen.get(name, [])) for name in ("time", "text"))
        named = [cells[header] for header in reversed(chosen.get("id", []))]
        ids = {row: post for found in named for row, post in zip(found.rows, found.values, strict=True)}
        for row, (value, line) in enumerate(zip(objects.values, lines, strict=True)):
            inside = [value[key] for key in keys if isinstance(value.get(key), list | dict)]
            if "revisions" in value and len(value) == 1:
                self._revise(value["revisions"], line)
            elif inside and (row not in timed or (row not in worded and any(inside))):
                self.add(inside, line)
            else:
                self.plain[0].append(value)
                self.plain[1].append(line)
                for key in nests:
                    self._add_comments(value.get(key), ids.get(row), line)

    def _add_comments(self, listed: object, parent: object, line: int) -> None:
        listed = listed.get("data") if isinstance(listed, dict) else listed
        for comment in Found([listed]).objects().values if isinstance(listed, list) else ():
            if "time" in columns.choose(map(str, comment), self.ledger.options.columns):
                self.add({"parent_uri": parent} | comment, line)  # any other header of a parent comes before this
            else:
                self.ledger.notice("comments with no time")

    def _revise(self, revisions: object, line: int) -> None:
        """`hearsay collect` writes such lines among its posts."""
        try:
            self.ledger.revisions.update(msgspec.json.decode(msgspec.json.encode(revisions), type=Revisions))
            self.ledger.notice("deletion events")
        except (ValueError, TypeError, RecursionError) as error:
            self.ledger.fault(line, f"its revisions are not as hearsay writes them: {str(error)[:120]}")

    def _cells(self, objects: Found, above: str = "") -> dict[str, Found]:
        """Each key, and as `author.name` each key inside one that a header could begin with."""
        cells: dict[str, Found] = {}
        keys = sorted((not columns.meanings(k), k) for k in objects.keys if type(k) is str and k.isprintable())
        for _, key in keys[: limits.JSON_KEYS]:
            header, found = above + key, objects.get(key)
            named = any(path.startswith(f"{header}.") for path in self.ledger.options.columns.values())
            known = header.count(".") < _LEVELS_OF_HEADERS - 1 and columns.kinds_in(columns.spelling(header))
            if found.objects().values and (named or known):
                cells |= self._cells(found, f"{header}.")
            if len(found.objects().values) < len(found.values) or not found.values:
                cells[header] = found
        return cells

    def _table(self, objects: Found, lines: Sequence[int]) -> Iterator[pl.DataFrame]:
        cells = self._cells(objects)
        chosen = columns.choose(cells, self.ledger.options.columns)
        timed = _rows(cells, chosen.get("time", []))
        for row in sorted({*objects.rows} - timed):
            keys = quoted(", ".join(map(str, objects.values[row])))
            self.ledger.fault(lines[row], f"it has no time among its fields ({keys})")
        if timed:
            if not self.ledger.live:
                columns.check(list(cells), self.ledger)
            wanted = columns.wanted(cells, self.ledger.options.columns)
            table = {h: cells[h].column(len(lines), joined=h in chosen.get("links", ())) for h in wanted}
            rows = pl.DataFrame(table | {LINE: pl.Series(lines, dtype=pl.Int64)})
            yield as_posts(rows[sorted(timed)], list(cells), "JSON", self.ledger)


def _rows(cells: dict[str, Found], headers: Iterable[str]) -> set[int]:
    return set().union(*(cells[header].rows for header in headers))


def parse(text: bytes) -> Any:
    """Python's parser also takes what Python and JavaScript write: NaN, and half of a surrogate pair."""
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        return json.loads(text.decode().removeprefix("\ufeff"), strict=False)
