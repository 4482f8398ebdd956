"""A cache that is read with `[]`. A post needs dozens of look-ups, and those of `lru_cache` cost more."""

from collections.abc import Callable
from typing import TypeVar

MOST = 50_000

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """It starts afresh when it is full."""

    def __init__(self, compute: Callable[[Key], Value], most: int = MOST) -> None:
        self._compute, self._most = compute, most

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._compute(key)
        return value
