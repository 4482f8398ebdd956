"""JSON objects as rows: each is a platform's, a wrapper around others, or a row of a table."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from operator import attrgetter
from typing import Any

import msgspec
import polars as pl

from hearsay.readers import columns, limits
from hearsay.readers.ledger import Ledger, quoted
from hearsay.readers.markup import unescape
from hearsay.readers.platforms import SHAPES
from hearsay.readers.platforms.shapes import Found, Notice, Post, Shape
from hearsay.readers.streams import wrong_encoding
from hearsay.readers.tables import LINE, as_posts

# Where APIs and tools put their lists of posts.
WRAPPED = ("data", "posts", "statuses", "tweets", "feed", "thread", "ancestors", "descendants", "comments", "items", "results", "records", "rows")  # fmt: skip
TOO_DEEP = f"its JSON is nested about {limits.JSON_LEVELS:,} levels deep or more"
BLANK_LINES = "blank lines"

_NOT_TEXT = {"context": pl.Boolean, "author_verified": pl.Boolean, "badge": pl.Boolean, "author_followers": pl.Int64, "line": pl.Int64}  # fmt: skip


class Harvest:
    """Gathers objects, one by one, into batches."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.posts: dict[bool, list[Post]] = {False: [], True: []}  # by whether their text is escaped
        self.rows: dict[tuple[str, ...], tuple[list[Mapping[str, Any]], list[int]]] = {}  # by their time's key
        self.likely: Shape | None = None

    def add_lines(self, lines: Iterable[tuple[int, bytes | msgspec.Raw]]) -> None:
        """Most lines have the shape of the one before, and are parsed straight into its few fields."""
        shape, decode = None, None
        for line, text in lines:
            if self.likely is not shape:
                shape = self.likely
                decode = shape and _decoder(shape.fields).decode
            if shape and decode:
                try:
                    found = list(shape.read(decode(text)))
                except (ValueError, RecursionError):
                    pass
                else:
                    self.keep(found, line, shape.escaped)
                    continue
            self._add_text(bytes(text), line)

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
        if "time" in value and not any(isinstance(inner, dict | list) for inner in value.values()):
            return None  # the posts table itself, which is worth a short cut
        return shape_of(value)

    def _add_shaped(self, value: Mapping[str, Any], shape: Shape, line: int) -> None:
        try:
            found = list(shape.read(_convert(value, shape.fields) if shape.fields else value))
        except ValueError as error:
            self.ledger.fault(line, f"it is not as {shape.name} writes it: {str(error)[:120]}")
            return
        self.ledger.recognise(shape.name)
        self.keep(found, line, shape.escaped)
        if (
            shape.fields
            and not self.ledger.options.columns
            and (self.likely is None or type(found[0]) is Post if found else False)
        ):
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

    def keep(self, found: Iterable[Found], line: int, escaped: bool) -> None:
        for thing in found:
            if type(thing) is Post:
                thing.line = line
                self.posts[escaped].append(thing)
            elif isinstance(thing, Notice):
                self.ledger.notice(thing.what)
                if thing.deletes:
                    self.ledger.deleted.add(thing.deletes)
            else:
                self.add(thing.value, line)  # type: ignore[union-attr]

    def batches(self) -> Iterator[pl.DataFrame]:
        """What was gathered since the last call."""
        for escaped, posts in self.posts.items():
            if posts:
                yield posts_frame(posts, escaped)
        for rows, lines in self.rows.values():
            keys = list({key: None for row in rows for key in row if isinstance(key, str)})
            chosen = columns.choose(keys, self.ledger.options.columns)
            if not self.ledger.live:
                columns.check(keys, chosen, self.ledger)
            self.ledger.recognise(f"JSON with {columns.describe(chosen)}")
            cells = [texts(key, [row.get(key) for row in rows]) for found in chosen.values() for key in found]
            frame = pl.DataFrame({column.name: column for column in cells} | {LINE: pl.Series(lines, dtype=pl.Int64)})
            yield as_posts(frame, chosen, "JSON", self.ledger)
        self.posts, self.rows = {False: [], True: []}, {}


def shape_of(value: Mapping[str, Any]) -> Shape | None:
    return next((shape for shape in SHAPES if shape.recognises(value)), None)


def parse(text: bytes) -> Any:
    """Python's parser also takes what Python and JavaScript write: NaN, and half of a surrogate pair."""
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        return json.loads(text.decode().removeprefix("\ufeff"), strict=False)


def posts_frame(posts: Sequence[Post], escaped: bool) -> pl.DataFrame:
    filled = []
    for name in Post.__struct_fields__:
        values = list(map(attrgetter(name), posts))
        if name == "time" or values[0] is not None or values.count(None) < len(values):
            kind = _NOT_TEXT.get(name)
            filled.append(pl.Series(name, values, kind, strict=False) if kind else texts(name, values))
    rows = pl.DataFrame(filled)
    return rows.with_columns(unescape(pl.col("text"))) if escaped and "text" in rows.columns else rows


def texts(name: str, values: list[Any]) -> pl.Series:
    """Python's values as a column of text, with every digit of a whole number."""
    if set(map(type, values)) <= {str, type(None)}:
        try:
            return pl.Series(name, values, pl.String)
        except (TypeError, UnicodeEncodeError):
            pass
    return pl.Series(name, list(map(_text, values)), pl.String)


def _text(value: object) -> str | None:
    if isinstance(value, str):  # half of a surrogate pair becomes U+FFFD
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if value is None or isinstance(value, dict | list) or value != value:
        return None
    return value.isoformat() if isinstance(value, date) else str(value)


@cache
def _decoder(fields: Any) -> msgspec.json.Decoder:
    return msgspec.json.Decoder(fields, strict=False)


def _convert(value: Mapping[str, Any], fields: Any) -> Any:
    """Client libraries turn times into datetimes, which are turned back."""
    try:
        return msgspec.convert(value, fields, strict=False)
    except msgspec.ValidationError:
        return msgspec.convert(msgspec.to_builtins(value, enc_hook=str), fields, strict=False)
