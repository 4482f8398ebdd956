"""Durations as users write them: 30s, 5m, 6h, 30d."""

import re

from hearsay.errors import InputError

MINUTE, HOUR, DAY = 60, 3_600, 86_400
UNITS = {"d": DAY, "h": HOUR, "m": MINUTE, "s": 1}
LONGEST = 3_660 * DAY


def seconds(duration: str) -> int:
    written = re.fullmatch(r"\s*([0-9]{1,9})\s*([dhms])\s*", str(duration))
    length = int(written[1]) * UNITS[written[2]] if written else 0
    if not 0 < length <= LONGEST:
        raise InputError(f"{duration!r} is not a duration from 1s to {spell(LONGEST)}. Write one like 30s, 5m or 6h.")
    return length


def spell(length: int) -> str:
    """A number of seconds in the largest unit that divides it."""
    return next(f"{length // size}{unit}" for unit, size in UNITS.items() if length % size == 0)
