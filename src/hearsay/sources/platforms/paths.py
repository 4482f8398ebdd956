"""What lies at a path in many JSON objects at once. A step is taken for all of them together, which is fast."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from itertools import chain, compress, repeat
from operator import attrgetter, is_not
from typing import Any

import polars as pl
from msgspec import Struct

_MISSING = {"nan", "NaN", "NaT", "<NA>"}  # as floats, NumPy and pandas print theirs
_OBJECTS = (dict, Struct)
_WHOLE: dict[type, Any] = {str: pl.String, int: pl.Int64, bool: pl.Boolean}


class Found:
    """Values, each with the row of the object that held it. A list counts as its items, and null as nothing.

    An object is a dict, or a Struct that the parser made of the keys that are wanted.
    """

    def __init__(self, values: Sequence[Any], rows: Sequence[int] | None = None) -> None:
        rows, kinds = range(len(values)) if rows is None else rows, set(map(type, values))
        if any(issubclass(kind, list | tuple) for kind in kinds):
            lists = values if kinds == {list} else [v if isinstance(v, list | tuple) else (v,) for v in values]
            if set(lengths := list(map(len, lists))) != {1}:
                rows = list(chain.from_iterable(map(repeat, rows, lengths)))
            kinds = set(map(type, values := list(chain.from_iterable(lists))))
        if type(None) in kinds:
            kept = list(map(is_not, values, repeat(None))) if len(kinds) > 1 else []
            values, rows = list(compress(values, kept)), list(compress(rows, kept))
        self.values, self.rows, self.kinds = values, rows, kinds - {type(None)}
        self.steps: dict[str, Found] = {}

    def where(self, kept: Iterable[bool]) -> "Found":
        kept = list(kept)
        return self if all(kept) else Found(list(compress(self.values, kept)), list(compress(self.rows, kept)))

    def objects(self) -> "Found":
        are_objects = [issubclass(kind, _OBJECTS) for kind in self.kinds]
        if not any(are_objects):
            return NOTHING
        return self if all(are_objects) else self.where(map(isinstance, self.values, repeat(_OBJECTS)))

    @cached_property
    def keys(self) -> dict[Any, str | None]:
        """The objects' keys, each with its field if they are Structs."""
        objects = self.objects().values
        if objects and isinstance(objects[0], Struct):
            return dict(zip(objects[0].__struct_encode_fields__, objects[0].__struct_fields__, strict=True))
        return dict.fromkeys(set().union(*objects))

    def _under(self, key: str) -> list[Any]:
        objects, field = self.objects().values, self.keys[key]
        return list(map(attrgetter(field), objects) if field else map(dict.get, objects, repeat(key)))

    def get(self, key: str) -> "Found":
        if key not in self.steps and key in self.keys:
            values = self._under(key)
            absent = values[0] is values[-1] is None and values.count(None) == len(values)
            self.steps[key] = NOTHING if absent else Found(values, self.objects().rows)
        return self.steps.get(key, NOTHING)

    def at(self, path: str) -> "Found":
        """`a.b` is b inside a. A step `type=quoted` keeps the objects of that type, and a last dot all objects."""
        found = self
        for step in path.split("."):
            key, equals, wanted = step.partition("=")
            if equals and found.get(key).kinds == {str} and wanted not in found.get(key).values:
                return NOTHING
            if equals and found.get(key).values:
                found = found.objects().where(map(wanted.__eq__, map(str, found._under(key))))
            elif (found := found.get(key) if key else found.objects()) is NOTHING:
                break
        return found

    def column(self, length: int, *, joined: bool = False, typed: bool = False) -> pl.Series:
        """Each row's first value as text, with every digit of a whole number; or else all of them, with spaces.

        With `typed`, whole numbers and truth values stay as they are.
        """
        values: Any = self.values
        if self.rows != range(length):
            values = [None] * length
            for row, value in zip(reversed(self.rows), reversed(self.values), strict=True):
                values[row] = f"{_text(value)} {_text(values[row])}" if joined and values[row] is not None else value
        if len(self.kinds) == 1 and (kind := _WHOLE.get(*self.kinds)):
            with suppress(TypeError, UnicodeEncodeError, OverflowError):
                cells = pl.Series(
                    values if kind != pl.String or all(self.values) else [v or None for v in values], dtype=kind
                )
                return cells if typed or kind == pl.String else cells.cast(pl.String)
        return pl.Series(list(map(_text, values)), dtype=pl.String)


NOTHING = Found([])


def _text(value: object) -> str | None:
    if isinstance(value, str):  # half of a surrogate pair becomes U+FFFD
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or isinstance(value, Collection | Struct):
        return None
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    text = value.isoformat() if isinstance(value, date) else str(value)
    return None if text in _MISSING else text
