"""JSON objects as rows: each is a platform's, a wrapper around others, or a row of a table."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cache
from itertools import repeat
from operator import attrgetter
from typing import Any

import msgspec
import polars as pl

from hearsay.sources import limits
from hearsay.sources.formats import columns
from hearsay.sources.formats.cells import tidy
from hearsay.sources.formats.tables import LINE, as_posts
from hearsay.sources.ledger import Ledger, quoted
from hearsay.sources.platforms import SHAPES
from hearsay.sources.platforms.shapes import Finish, Found, Notice, Post, Shape
from hearsay.sources.streams import wrong_encoding

# Where APIs and tools put their lists of posts.
_WRAPPED = "data posts statuses tweets feed thread ancestors descendants comments items results records rows"
WRAPPED = _WRAPPED.split()
ADDED = ("event", "stance", "rumour", "veracity", "story")  # what a user may add to a platform's object
TOO_DEEP = f"its JSON is nested about {limits.JSON_LEVELS:,} levels deep or more"
BLANK_LINES = "blank lines"

_MISSING = {"nan", "NaN", "NaT", "<NA>"}  # as floats, NumPy and pandas print theirs
_NOT_TEXT = {
    "context": pl.Boolean,
    "author_verified": pl.Boolean,
    "badge": pl.Boolean,
    "author_followers": pl.Int64,
    "seen_us": pl.Int64,
    "line": pl.Int64,
}


class Harvest:
    """Gathers objects, one by one, into batches."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.posts: defaultdict[Finish | None, list[Post]] = defaultdict(list)
        self.rows: dict[tuple[str, ...], tuple[list[Mapping[str, Any]], list[int]]] = {}  # by their time's key
        self.likely: Shape | None = None

    def add_lines(self, lines: Iterable[tuple[int, bytes | msgspec.Raw]]) -> None:
        """Most lines have the shape of the one before, and are parsed straight into its few fields."""
        shape = read = decode = keep = None
        for line, text in lines:
            if shape and read and decode and keep:
                try:
                    found = read(decode(text))
                    if len(found) == 1 and type(post := found[0]) is Post:
                        post.line = line
                        keep(post)
                    else:
                        self._keep(found, line, shape)
                    continue
                except (ValueError, RecursionError):
                    pass
            self._add_text(bytes(text), line)
            if shape := self.likely:
                read, decode, keep = shape.read, _decoder(shape.fields).decode, self.posts[shape.finish].append

    def _add_text(self, text: bytes, line: int) -> None:
        if not text.strip():
            self.ledger.notice(BLANK_LINES)
            return
        try:
            value = parse(text)
        except UnicodeDecodeError as error:
            if error.reason == "unexpected end of data":
                self.ledger.fault(line, "it is cut off")
            elif self.ledger.live:
                self.ledger.fault(line, wrong_encoding(self.ledger))
            else:
                raise
        except ValueError:
            self.ledger.fault(line, "it is cut off, or is not JSON")
        except RecursionError:
            self.ledger.fault(line, TOO_DEEP)
        else:
            self.add(value, line)

    def add(self, value: object, line: int) -> None:
        try:
            self._add(value, line)
        except RecursionError:
            self.ledger.fault(line, TOO_DEEP)

    def _add(self, value: object, line: int) -> None:
        if isinstance(value, list):
            for inner in value:
                self._add(inner, line)
        elif not isinstance(value, dict):
            self.ledger.fault(line, f"{quoted(str(value))} is not an object")
        elif shape := self._shape(value):
            self._add_shaped(value, shape, line)
        else:
            self._add_plain(value, line)

    def _shape(self, value: Mapping[str, Any]) -> Shape | None:
        named = self.ledger.options.columns
        if named and all(header in value for header in named.values()):
            return None
        if "time" in value and not any(map(isinstance, value.values(), repeat((dict, list)))):
            return None  # the posts table itself, which is worth a short cut
        return shape_of(value)

    def _add_shaped(self, value: Mapping[str, Any], shape: Shape, line: int) -> None:
        try:
            found = shape.read(_convert(value, shape.fields) if shape.fields else value)
        except ValueError as error:
            self.ledger.fault(line, f"it is not as {shape.name} writes it: {str(error)[:120]}")
            return
        self.ledger.recognise(shape.name)
        if added := {name: value[name] for name in ADDED if name in value}:
            for place, post in enumerate(thing for thing in found if isinstance(thing, Post)):
                post.added = added if place == 0 else {"event": added.get("event")}
        self._keep(found, line, shape)
        if shape.fields and not self.ledger.options.columns and not shape.rare:
            self.likely = shape

    def _add_plain(self, value: Mapping[str, Any], line: int) -> None:
        chosen = columns.choose(map(str, value), self.ledger.options.columns)
        if "text" not in chosen and (
            inside := [value[key] for key in WRAPPED if isinstance(value.get(key), list | dict)]
        ):
            self._add(inside, line)
        elif "time" in chosen:
            rows, lines = self.rows.setdefault(tuple(chosen["time"]), ([], []))
            rows.append(value)
            lines.append(line)
        else:
            self.ledger.fault(line, f"it has no time among its fields ({quoted(', '.join(map(str, value)))})")

    def _keep(self, found: Iterable[Found], line: int, shape: Shape) -> None:
        for thing in found:
            if type(thing) is Post:
                thing.line = line
                self.posts[shape.finish].append(thing)
            elif isinstance(thing, Notice):
                self.ledger.notice(thing.what)
                if thing.deletes:
                    self.ledger.revisions.record("posts", thing.deletes)
            else:
                self.add(thing.value, line)  # type: ignore[union-attr]

    def batches(self) -> Iterator[pl.DataFrame]:
        for finish, posts in self.posts.items():
            if posts:
                yield finish(posts_frame(posts)) if finish else posts_frame(posts)
        for rows, lines in self.rows.values():
            keys = list({key: None for row in rows for key in row if isinstance(key, str)})
            chosen = columns.choose(keys, self.ledger.options.columns)
            if not self.ledger.live:
                columns.check(keys, chosen, self.ledger)
            self.ledger.recognise(f"JSON with {columns.describe(chosen)}")
            cells = [texts(key, [row.get(key) for row in rows]) for found in chosen.values() for key in found]
            frame = pl.DataFrame({column.name: column for column in cells} | {LINE: pl.Series(lines, dtype=pl.Int64)})
            yield as_posts(frame, chosen, "JSON", self.ledger)


def shape_of(value: Mapping[str, Any]) -> Shape | None:
    return next((shape for shape in SHAPES if shape.recognises(value)), None)


def parse(text: bytes) -> Any:
    """Python's parser also takes what Python and JavaScript write: NaN, and half of a surrogate pair."""
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        return json.loads(text.decode().removeprefix("\ufeff"), strict=False)


def posts_frame(posts: Sequence[Post]) -> pl.DataFrame:
    """The fields that any of the posts has."""
    filled = []
    for name in Post.__struct_fields__:
        values = list(map(attrgetter(name), posts))
        if name not in ("id", "time") and values[0] is None and values.count(None) == len(values):
            continue
        if name == "added":
            filled += [texts(key, [added and added.get(key) for added in values]) for key in ADDED]
        elif name in _NOT_TEXT:
            filled.append(pl.Series(name, values, _NOT_TEXT[name], strict=False))
        else:
            filled.append(texts(name, values))
    return tidy(pl.DataFrame(filled), ADDED)


def texts(name: str, values: Sequence[Any]) -> pl.Series:
    """Python's values as a column of text, with every digit of a whole number."""
    if isinstance(next((value for value in values if value is not None), ""), str):
        with suppress(TypeError, UnicodeEncodeError):
            return pl.Series(name, values, pl.String)
    return pl.Series(name, list(map(_text, values)), pl.String)


def _text(value: object) -> str | None:
    if isinstance(value, str):  # half of a surrogate pair becomes U+FFFD
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or isinstance(value, Collection):
        return None
    text = value.isoformat() if isinstance(value, date) else str(value)
    return None if text in _MISSING else text


@cache
def _decoder(fields: Any) -> msgspec.json.Decoder:
    """It fails on an object that a user has added to, which then takes the slow path."""
    bare = msgspec.defstruct("Bare", [(name, type(None), None) for name in ADDED], bases=(fields,))
    return msgspec.json.Decoder(bare, strict=False)


def _convert(value: Mapping[str, Any], fields: Any) -> Any:
    """Client libraries turn times into datetimes, which are turned back."""
    try:
        return msgspec.convert(value, fields, strict=False)
    except msgspec.ValidationError:
        return msgspec.convert(msgspec.to_builtins(value, enc_hook=str), fields, strict=False)
