"""One time, however it is spelt. This is the slow path, for what Polars' fixed formats leave over."""

import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

LONGEST = 80

_CLOCK = re.compile(
    r"(?<![\d:+-])(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\b\.?)?\s*"
    r"(z\b|utc|gmt)?\s*(?:([+-])(\d{1,2}):?(\d\d)?\b)?(?:\s*[(\[][^()\[\]]*[)\]])?"
)
_FILLER = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bat\b|(?<=\d)(?:st|nd|rd|th|t)\b")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)?(z?))?")
_NAMED = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%Y %b %d")


class Readings(NamedTuple):
    """The two differ only for a date such as 03/04/2026. Where `zoned`, they are UTC."""

    day_first: datetime | None = None
    month_first: datetime | None = None
    zoned: bool = False


def read_time(spelt: str) -> Readings:
    if len(spelt) > LONGEST:
        return Readings()
    text = spelt.lower()
    if compact := _COMPACT.fullmatch(text):
        text = "{}-{}-{} {}:{}:{}{}".format(*compact.groups("00")[:6], compact[7] or "")
    since_midnight, zoned = timedelta(), False
    if clock := _CLOCK.search(text):
        hours, minutes, seconds = (int(part or 0) for part in clock.group(1, 2, 3))
        half, utc, sign, offset_hours, offset_minutes = clock.group(4, 5, 6, 7, 8)
        if hours > (12 if half else 23) or minutes > 59 or seconds > 60:
            return Readings()
        if half:
            hours = hours % 12 + (12 if half == "p" else 0)
        offset = timedelta(hours=int(offset_hours or 0), minutes=int(offset_minutes or 0))
        since_midnight = timedelta(hours=hours, minutes=minutes, seconds=seconds) + (offset if sign == "-" else -offset)
        text, zoned = f"{text[: clock.start()]} {text[clock.end() :]}", bool(utc or sign)
    day_first, month_first = (day and day + since_midnight for day in _read_date(text))
    return Readings(day_first, month_first, zoned)


@lru_cache(maxsize=4096)
def _read_date(text: str) -> tuple[datetime | None, datetime | None]:
    parts = re.findall(r"\d+|[^\W\d]+", _FILLER.sub(" ", text).replace("sept ", "sep "))
    if len(parts) != 3:
        return None, None
    if not all(part.isdecimal() for part in parts):
        named = next(filter(None, (_parsed(" ".join(parts), layout) for layout in _NAMED)), None)
        return named, named
    first, second, third = parts
    if len(first) == 4:
        return (_day(first, second, third),) * 2
    day_first, month_first = _day(third, second, first), _day(third, first, second)
    if "." in text and day_first:  # no country writes the month first with dots
        return day_first, day_first
    return day_first, month_first


def _day(year: str, month: str, day: str) -> datetime | None:
    return _parsed(f"{year} {month} {day}", "%y %m %d" if len(year) == 2 else "%Y %m %d")


def _parsed(text: str, layout: str) -> datetime | None:
    try:
        day = datetime.strptime(text, layout)
    except ValueError:
        return None
    return day if 1 < day.year < datetime.max.year else None
