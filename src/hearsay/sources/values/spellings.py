"""Times in any spelling. Polars takes out each clock, and what is left is read once for all the times that share it.

dateutil would not do. It swaps a day and a month that do not fit, and reads GMT+0100 as an hour behind.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime

import polars as pl

from hearsay.sources.declarations import declared
from hearsay.zones import offset_of

LONGEST = 80

_WORDS = declared("values/words.yaml")
_MONTHS = {word: month for month, words in _WORDS["months"].items() for word in words.split()}
HALVES = {word: hours for half, hours in (("am", 0), ("pm", 12)) for word in _WORDS[half].split()}
_FILLERS = {*_WORDS["fillers"].split()}
_DIGITS = [chr(zero + digit) for zero in (0x660, 0x6F0, 0x966, 0x9E6) for digit in range(10)]  # Arabic to Bengali
_COMPACT = r"^([0-9]{4})([0-9]{2})([0-9]{2})(?:[T ]?([0-9]{2}):?([0-9]{2}):?([0-9]{2})?(Z?))?$"
_DOTTED_CLOCK = r"^([^:]*[0-9][.,]?\s[^0-9]{0,9}[0-9]{1,2})(?:\.| ?h ?)([0-9]{2})(?:\.([0-9]{2}))?([^0-9:]*)$"
_CLOCK = (
    r"^(?<before>|.*?[^0-9:+-])(?<h>[0-9]{1,2}):(?<m>[0-9]{2})(?::(?<s>[0-9]{2})(?:[.,][0-9]+)?)?(?<after>[^0-9].*|)$"
)
_ZONE = re.compile(
    r":?\s*(?P<half>[apAP]\.?\s?[mM]\b\.?|)\s*(?P<name>(?:[A-Z]{1,4}T|MSK|WIB|(?i:z|utc|gmt))\b)?"
    r"\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?(?:\s*[(\[][^()\[\]]*[)\]])?"
)
_MAIL = re.compile(r"(\w{3}, )?\d\d? \w{3} \d{2,4} ")
_REST = {"before": pl.String, "after": pl.String, **dict.fromkeys(("by_day", "by_month", "half", "offset"), pl.Int64)}


def read_spelt(times: pl.Series, given_zone: str | None) -> pl.DataFrame:
    """Seconds `by_day` and `by_month`, which differ only for a date such as 03/04/2026. They are UTC where `zoned`."""
    spelt = times.set(times.str.len_chars() > LONGEST, None).str.replace_many(_DIGITS, list("0123456789" * 4))
    spelt = spelt.str.replace(_COMPACT, "$1-$2-$3 $4:$5:$6$7").str.replace(_DOTTED_CLOCK, "$1:$2:$3$4")
    parts = spelt.str.extract_groups(_CLOCK).struct.unnest()
    parts = parts.with_columns(parts["before"].fill_null(spelt), pl.col("after").fill_null(""))
    rests = parts.select("before", "after").drop_nulls().unique().rows()
    known = pl.DataFrame([(a, b, *_read_rest(a, b, given_zone)) for a, b in rests], _REST, orient="row")
    parts = parts.join(known, on=["before", "after"], how="left", maintain_order="left")
    hour, minute, second = (pl.col(name).cast(pl.Int64).fill_null(0) for name in "hms")
    valid = (hour <= pl.when(pl.col("half").is_null()).then(23).otherwise(12)) & (minute < 60) & (second <= 60)
    clock = pl.coalesce(hour % 12 + pl.col("half"), hour) * 3600 + minute * 60 + second - pl.col("offset").fill_null(0)
    return parts.select(pl.col("by_day", "by_month") + pl.when(valid).then(clock), zoned=pl.col("offset").is_not_null())


def _read_rest(before: str, after: str, given_zone: str | None) -> tuple[int | None, ...]:
    """The midnight by day and by month, the hours that a word such as PM adds, and the zone's seconds from UTC."""
    zone, offset = _ZONE.match(after), None
    assert zone, "every part of it is optional"
    if zone["sign"]:
        offset = int(zone["sign"] + "1") * (int(zone["hours"]) * 3600 + int(zone["minutes"] or 0) * 60)
    elif zone["name"]:
        in_mail = bool(_MAIL.fullmatch(before)) and not zone["half"]
        if (offset := offset_of(zone["name"].upper(), given_zone, in_mail=in_mail)) is None:
            return None, None, None, None
    rest = re.sub(r"\b([apπμ])\.?\s?([mμ])\b", r"\1\2", f"{before} {zone['half']} {after[zone.end() :]}".lower())
    words = re.findall(r"[0-9]+|[^0-9\s.,:/·،\u200e\u200f–-]+", rest.replace(" a la", " la"))
    half = next((HALVES[word] for word in words if word in HALVES), None)
    words = [word for word in words if word not in HALVES and word not in _FILLERS]
    words = words[1:] if len(words) == 4 and words[0].isalpha() and before else words  # a weekday, in any language
    if len(words) != 3:
        return None, None, None, None
    year_first = words[0].isdigit() and len(words[0]) == 4
    first, second, year = words[::-1] if year_first else words
    by_day, by_month = _midnight(first, second, year), None if year_first else _midnight(second, first, year)
    if year_first or first in _MONTHS or second in _MONTHS:
        by_day = by_month = by_day or by_month
    elif re.search(r"\d\. ?\d", rest):  # no country puts the month first so
        by_month = by_day or by_month
    return by_day, by_month, half, offset


def _midnight(day: str, month: str, year: str) -> int | None:
    """Thailand counts its years from 543 BC, so its 69 is 2026."""
    with suppress(ValueError, OverflowError):
        number = int(year) + ((2000 if year < "55" else 2500 if year < "80" else 1900) if len(year) == 2 else 0)
        number -= 543 * (2500 <= number < 2600)
        return int(datetime(number, _MONTHS.get(month) or int(month), int(day), tzinfo=UTC).timestamp())
    return None


def with_centuries(times: pl.Series, *, recent: bool = False) -> pl.Series:
    """26/03/14 has its year first if its last number changes more often, or could be no year so far.

    East Asia writes it so. Elsewhere, if nothing shows it, the year is last, unless the times are `recent`
    and that would make them years older.
    """
    dates = times.str.extract(r"^[0-9]{2}[./-] ?[0-9]{1,2}[./-] ?[0-9]{1,2}(?-u:\b)", 0).drop_nulls().unique()
    if dates.is_empty():
        return times
    first, months, last = map(set, zip(*(map(int, re.findall(r"\d+", date)) for date in dates), strict=True))
    now = datetime.now(UTC).year % 100
    if min(first) < 10 or max(first) > now or max(months) > 12 or max(last) > 31:
        return times
    shown = max(last) > now or len(last) > len(first) + (max(last) > max(first))
    likely = recent and len(last) == len(first) and max(first) > max(last) + 5
    if shown or likely or times.str.contains(r"[\p{Han}\p{Hangul}]").any():
        return times.str.replace(r"^[0-9]{2}[./-]", "20$0")
    return times
