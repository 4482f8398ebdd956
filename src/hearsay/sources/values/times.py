"""A column of times as UTC instants, to the second."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import polars as pl

from hearsay.errors import InputError
from hearsay.posts.table import SCHEMA
from hearsay.sources.ledger import Ledger, ReadOptions, quoted
from hearsay.sources.values.spellings import read_spelt, with_centuries
from hearsay.zones import zone_named, zone_stated

_TWITTER = "%b %d %H:%M:%S +0000 %Y"  # after the weekday
# What Polars parses fastest: each spelling, its format, and whether it names a zone.
_FAST = (
    (r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", "%Y-%m-%dT%H:%M:%SZ", True),
    (r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", "%Y-%m-%dT%H:%M:%S.%3fZ", True),
    (r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d| UTC)", "%+", True),
    (r"\w{3} \w{3} \d\d \d\d:\d\d:\d\d \+0000 \d{4}", _TWITTER, True),
    (r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", "%Y-%m-%d %H:%M:%S", False),
    (r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?", "%Y-%m-%dT%H:%M:%S%.f", False),
)
_NUMBER = r"^\d+([.,]\d*)?$|^\d[.,]\d{8,}[eE]\+?\d+$"  # 1.77E+12 has lost its hours
_COMPACT_DATE = r"^20\d\d[01]\d[0-3]\d(\d{4}|\d{6})?$"
_EXCEL_DAYS = (36_526, 54_789)  # 2000 to 2050, counted from the end of 1899
EXCEL_EPOCH = 25_569
_SECONDS = (-2_208_988_800, 7_258_118_400)  # 1900 to 2200: anything else stands for a missing time
_MICROSECONDS = 1_000_000
_UNKNOWN_ZONE = "?"


def read_times(batches: Iterable[pl.DataFrame], ledger: Ledger) -> Iterator[pl.DataFrame]:
    """One file's batches, without the rows that have no usable time. A `timezone` column has the zone of local times.

    Batches with dates such as 03/04/2026 wait until a row anywhere in the file shows which number is the day.
    """
    day_first = ledger.options.day_first
    shown_by: dict[bool, tuple[str, int]] = {}
    waiting: list[tuple[pl.DataFrame, str | None, pl.Series, pl.Series]] = []
    for rows, zone in (part for batch in batches for part in _by_zone(batch, ledger.options.timezone)):
        by_day, by_month = instants(rows["time"], zone, ledger)
        if by_day is by_month:
            yield _with_times(rows, by_day, zone, ledger)
            continue
        waiting.append((rows, zone, by_day, by_month))
        if ledger.options.day_first is None:
            for order, only in ((True, by_month.is_null()), (False, by_day.is_null())):
                if len(showing := rows.filter(only, by_day.ne_missing(by_month))):
                    day_first = order
                    shown_by.setdefault(order, showing.select("time", "line").row(0))
            if len(shown_by) > 1:
                found = " and ".join(f"{quoted(time)} on line {line}" for time, line in shown_by.values())
                raise InputError(f"{ledger.where()} has both {found}. Mend one, or pass --day-first or --month-first.")
        while waiting and day_first is not None:
            rows, zone, by_day, by_month = waiting.pop(0)
            yield _with_times(rows, by_day if day_first else by_month, zone, ledger)
    for rows, _, by_day, by_month in waiting:
        time, line = rows.filter(by_day != by_month).select("time", "line").row(0)
        raise InputError(
            f"{ledger.where(line)}: {quoted(time)} is ambiguous, and no other row shows whether the day or the month "
            "comes first. Pass --day-first or --month-first."
        )


def _by_zone(rows: pl.DataFrame, given: str | None) -> list[tuple[pl.DataFrame, str | None]]:
    if "timezone" not in rows.columns:
        return [(rows, None)]
    zones = {name: zone_stated(name) or given or _UNKNOWN_ZONE for name in rows["timezone"].drop_nulls().unique()}
    parts = rows.with_columns(pl.col("timezone").replace(zones)).partition_by("timezone")
    return [(part.drop("timezone"), part["timezone"][0]) for part in parts]


def read_stamps(times: pl.Series) -> pl.Series:
    """Times to the microsecond. They only put versions in order, so their zone and their order of day do not matter."""
    if times.dtype == pl.Datetime:
        return times
    if re.fullmatch(r"[\d.]+", str(times.first(ignore_nulls=True))):
        seconds = _in_seconds(times.cast(pl.Float64, strict=False))
        stamps = (seconds * _MICROSECONDS).round().cast(pl.Int64, strict=False)
        return stamps.set(~stamps.is_between(0, _SECONDS[1] * _MICROSECONDS), None).cast(SCHEMA["time"])
    stamps = _parsed(times := times.cast(pl.String), _FAST[1][1]).cast(SCHEMA["time"])
    if stamps.null_count() > times.null_count():
        stamps = stamps.fill_null(_parsed(times, "%+").cast(stamps.dtype))
    if stamps.null_count() > times.null_count():
        spelt = read_spelt(times.set(stamps.is_not_null(), None), None).select("by_day", "by_month")
        stamps = stamps.fill_null((max(spelt, key=pl.Series.count) * _MICROSECONDS).cast(stamps.dtype))
    return stamps


def _parsed(times: pl.Series, layout: str) -> pl.Series:
    times = times.str.slice(4) if layout == _TWITTER else times
    return times.str.to_datetime(layout, time_unit="us", strict=False, cache=False)


def _are_usable(seconds: pl.Series) -> bool:
    ends: Any = seconds.min(), seconds.max()
    return seconds.count() == len(seconds) > 0 and _SECONDS[0] <= ends[0] and ends[1] < _SECONDS[1]


def _with_times(rows: pl.DataFrame, seconds: pl.Series, zone: str | None, ledger: Ledger) -> pl.DataFrame:
    times = (seconds * _MICROSECONDS).cast(SCHEMA["time"]).alias("time")
    timed = rows.clone().replace_column(rows.get_column_index("time"), times)
    if _are_usable(seconds):
        return timed
    usable = seconds.is_between(*_SECONDS, closed="left").fill_null(False)
    spelt = pl.col("time").cast(pl.String).str.slice(0, 60)
    unsettled = pl.when(spelt.str.contains(r"[\dM] [A-Z]{2,4}T\b") | (zone == _UNKNOWN_ZONE))
    remedy = unsettled.then(pl.lit(", or --timezone must say which zone that is")).otherwise(pl.lit(""))
    reason = pl.format("time '{}' is not a date{}", spelt, remedy).fill_null("it has no time")
    ledger.fault_rows(rows.filter(~usable), reason)
    return timed.filter(usable)


def instants(times: pl.Series, zone: str | None, ledger: Ledger) -> tuple[pl.Series, pl.Series]:
    """Epoch seconds, read with the day first and with the month first. They are one object unless they differ."""
    if times.dtype == pl.Datetime:
        seconds = times.dt.epoch("s")
        return (seconds if times.dtype.time_zone else _from_local(seconds, zone, ledger),) * 2  # type: ignore[attr-defined]
    first, seconds = next((time for time in times.head(20) if time), ""), pl.Series(dtype=pl.Int64)
    if re.fullmatch(r"\d{10}", first):
        seconds = times.cast(pl.Int64, strict=False)
    for layout, zoned in [spelling[1:] for spelling in _FAST if re.fullmatch(spelling[0], first)][:1]:
        seconds = _parsed(times, layout).dt.epoch("s")
        seconds = seconds if zoned else _from_local(seconds, zone, ledger)
    if _are_usable(seconds):
        return seconds, seconds
    seconds = seconds.set(~seconds.is_between(*_SECONDS), None).extend_constant(None, len(times) - len(seconds))
    times = times.set(seconds.is_not_null(), None).str.strip_chars()
    seconds = seconds.fill_null(_from_numbers(times, zone, ledger))
    if (left := times.filter(seconds.is_null()).drop_nulls().unique()).is_empty():
        return seconds, seconds
    whole = with_centuries(left) if ledger.options.day_first is None else left
    spelt = read_spelt(whole, ledger.options.timezone if zone in (None, _UNKNOWN_ZONE) else zone)
    known, places = spelt["zoned"], times.replace_strict(left, pl.int_range(len(left), eager=True), default=None)
    by_day, by_month = (
        seconds.fill_null(read.zip_with(known, _from_local(read.set(known, None), zone, ledger)).gather(places))
        for read in spelt.select("by_day", "by_month")
    )
    return by_day, by_day if by_day.equals(by_month) else by_month


def _from_numbers(times: pl.Series, zone: str | None, ledger: Ledger) -> pl.Series:
    """Epoch times in any unit, told apart by size, or Excel's days if most of the column is of that size."""
    numbers = times.set(~times.str.contains(_NUMBER) | times.str.contains(_COMPACT_DATE), None)
    values = numbers.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    if values.is_between(*_EXCEL_DAYS).sum() * 2 > values.count():
        days = values.set(values > 2 * _EXCEL_DAYS[1], None) - EXCEL_EPOCH
        return _from_local((days * 86_400).round().cast(pl.Int64), zone, ledger)
    return _in_seconds(values).floor().cast(pl.Int64, strict=False)


def _in_seconds(epochs: pl.Series) -> pl.Series:
    value = pl.first()
    unit = pl.when(value < 1e11).then(1).when(value < 1e14).then(1e3).when(value < 1e17).then(1e6).otherwise(1e9)
    return epochs.to_frame().select(value / unit).to_series()


def _from_local(seconds: pl.Series, zone: str | None, ledger: Ledger) -> pl.Series:
    """In the hour that a change of clocks repeats or skips, a time has the offset from before the change."""
    if zone == _UNKNOWN_ZONE or not seconds.count():
        return seconds.clear(len(seconds))
    if zone is None:
        zone = ledger.options.timezone or "UTC"
        ledger.notes.add(f"Times with no zone were read as {zone}. --timezone changes that.")
    if (offset := zone_named(zone).utcoffset(None)) is not None:
        return seconds - int(offset.total_seconds())
    local = pl.from_epoch(seconds.set(~seconds.is_between(*_SECONDS), None))
    exact, earlier = (
        time.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null").dt.epoch("s")
        for time in (local, local - timedelta(hours=1))
    )
    return exact.fill_null(earlier + 3600)


def read_option(name: str, time: str | datetime, options: ReadOptions) -> datetime:
    """The time of --since or --until, which is read as the posts' times are."""
    alone, rows = Ledger(options), pl.DataFrame({"time": [str(time)], "line": [1]})
    with suppress(InputError):
        if len(times := next(read_times([rows], alone))["time"]) and not re.fullmatch(r"\d{1,7}", str(time)):
            return times[0]
    raise InputError(f"--{name} {quoted(str(time))} is not a time. Write it as 2026-03-14 or '2026-03-14 09:30'.")
