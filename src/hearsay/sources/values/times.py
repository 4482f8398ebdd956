"""A column of times as UTC instants, to the second."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime

import polars as pl

from hearsay.errors import InputError
from hearsay.posts.table import SCHEMA
from hearsay.sources.ledger import Ledger, ReadOptions, quoted
from hearsay.sources.values.spellings import read_spelt
from hearsay.zones import zone_named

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
_EXCEL_EPOCH = 25_569
_SECONDS = (-2_208_988_800, 7_258_118_400)  # 1900 to 2200: anything else stands for a missing time
_MICROSECONDS = 1_000_000


def read_times(batches: Iterable[pl.DataFrame], ledger: Ledger) -> Iterator[pl.DataFrame]:
    """One file's batches, without the rows that have no usable time.

    Batches with dates such as 03/04/2026 wait until a row anywhere in the file shows which number is the day.
    """
    day_first = ledger.options.day_first
    shown_by: dict[bool, tuple[str, int]] = {}
    waiting: list[tuple[pl.DataFrame, pl.Series, pl.Series]] = []
    for rows in batches:
        by_day, by_month = _instants(rows["time"], ledger)
        if by_day is by_month:
            yield _with_times(rows, by_day, ledger)
            continue
        waiting.append((rows, by_day, by_month))
        if ledger.options.day_first is None:
            for order, only in ((True, by_month.is_null()), (False, by_day.is_null())):
                if len(showing := rows.filter(only, by_day.ne_missing(by_month))):
                    day_first = order
                    shown_by.setdefault(order, showing.select("time", "line").row(0))
            if len(shown_by) > 1:
                found = " and ".join(f"{quoted(time)} on line {line}" for time, line in shown_by.values())
                raise InputError(f"{ledger.where()} has both {found}. Mend one, or pass --day-first or --month-first.")
        while waiting and day_first is not None:
            rows, by_day, by_month = waiting.pop(0)
            yield _with_times(rows, by_day if day_first else by_month, ledger)
    for rows, by_day, by_month in waiting:
        time, line = rows.filter(by_day != by_month).select("time", "line").row(0)
        raise InputError(
            f"{ledger.where(line)}: {quoted(time)} is ambiguous, and no other row shows whether the day or the month "
            "comes first. Pass --day-first or --month-first."
        )


def read_stamps(times: pl.Series) -> pl.Series:
    """Times that a platform wrote, to the microsecond. Any other spelling is null."""
    if times.dtype == pl.Datetime:
        return times
    if re.fullmatch(r"[\d.]+", str(times.first(ignore_nulls=True))):
        seconds = _in_seconds(times.cast(pl.Float64, strict=False))
        stamps = (seconds * _MICROSECONDS).round().cast(pl.Int64, strict=False)
        return stamps.set(~stamps.is_between(0, _SECONDS[1] * _MICROSECONDS), None).cast(SCHEMA["time"])
    stamps = _parsed(times := times.cast(pl.String), _FAST[1][1]).cast(SCHEMA["time"])
    for layout in ("%+", _TWITTER):
        if stamps.null_count() > times.null_count():
            stamps = stamps.fill_null(_parsed(times, layout).cast(SCHEMA["time"]))
    return stamps


def _parsed(times: pl.Series, layout: str) -> pl.Series:
    times = times.str.slice(4) if layout == _TWITTER else times
    return times.str.to_datetime(layout, time_unit="us", strict=False, cache=False)


def _with_times(rows: pl.DataFrame, seconds: pl.Series, ledger: Ledger) -> pl.DataFrame:
    timed = rows.clone().replace_column(
        rows.get_column_index("time"), (seconds * _MICROSECONDS).cast(SCHEMA["time"]).alias("time")
    )
    if not seconds.has_nulls() and _SECONDS[0] <= seconds.min() and seconds.max() < _SECONDS[1]:  # type: ignore[operator]
        return timed
    usable = seconds.is_between(*_SECONDS, closed="left").fill_null(False)
    spelt = pl.col("time").cast(pl.String).str.slice(0, 60)
    unsettled = pl.format("time '{}' is not a date, or --timezone must say which zone that is", spelt)
    reason = pl.when(spelt.str.contains(r"[\dM] [A-Z]{2,4}T\b")).then(unsettled)
    ledger.fault_rows(
        rows.filter(~usable), pl.coalesce(reason, pl.format("time '{}' is not a date", spelt), pl.lit("it has no time"))
    )
    return timed.filter(usable)


def _instants(times: pl.Series, ledger: Ledger) -> tuple[pl.Series, pl.Series]:
    """Epoch seconds, read with the day first and with the month first. They are one object unless they differ."""
    if times.dtype == pl.Datetime:
        seconds = _seconds(times, ledger, zoned=times.dtype.time_zone is not None)  # type: ignore[attr-defined]
        return seconds, seconds
    first = next((time for time in times.head(20) if time), "")
    if re.fullmatch(r"\d{10}", first):
        seconds = times.cast(pl.Int64, strict=False)
        if not seconds.has_nulls() and seconds.max() < _SECONDS[1]:  # type: ignore[operator]
            return seconds, seconds
    for shape, layout, zoned in _FAST:
        if re.fullmatch(shape, first):
            seconds = _seconds(_parsed(times, layout), ledger, zoned=zoned)
            if not seconds.has_nulls() and seconds.min() >= _SECONDS[0]:  # type: ignore[operator]
                return seconds, seconds
    return _mixed_instants(times.str.strip_chars(), ledger)


def _mixed_instants(times: pl.Series, ledger: Ledger) -> tuple[pl.Series, pl.Series]:
    seconds = _from_numbers(times, ledger)
    for shape, layout, zoned in _FAST:
        if seconds.has_nulls() and (fits := times.str.contains(f"^{shape}$") & seconds.is_null()).any():
            parsed = _parsed(times.set(~fits, None), layout)
            seconds = seconds.fill_null(_seconds(parsed, ledger, zoned=zoned))
    left = times.filter(seconds.is_null()).drop_nulls().unique()
    if left.is_empty():
        return seconds, seconds
    spelt, readings = read_spelt(left, ledger.options.timezone), []
    for parsed in (spelt["by_day"], spelt["by_month"]):
        local = _seconds(parsed.set(spelt["zoned"], None), ledger, zoned=False)
        read = local.fill_null(_seconds(parsed, ledger, zoned=True))
        readings.append(seconds.fill_null(times.replace_strict(left, read, default=None, return_dtype=pl.Int64)))
    by_day, by_month = readings
    return by_day, by_day if by_day.equals(by_month) else by_month


def _from_numbers(times: pl.Series, ledger: Ledger) -> pl.Series:
    """Epoch times in any unit, told apart by size, or Excel's days if most of the column is of that size."""
    numbers = times.set(~times.str.contains(_NUMBER) | times.str.contains(_COMPACT_DATE), None)
    values = numbers.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    if values.is_between(*_EXCEL_DAYS).sum() * 2 > values.count():
        days = values.set(values > 2 * _EXCEL_DAYS[1], None) - _EXCEL_EPOCH
        parsed = ((days * 86_400).round().cast(pl.Int64) * _MICROSECONDS).cast(pl.Datetime("us"))
        return _seconds(parsed, ledger, zoned=False)
    return _in_seconds(values).floor().cast(pl.Int64, strict=False)


def _in_seconds(epochs: pl.Series) -> pl.Series:
    value = pl.first()
    unit = pl.when(value < 1e11).then(1).when(value < 1e14).then(1e3).when(value < 1e17).then(1e6).otherwise(1e9)
    return epochs.to_frame().select(value / unit).to_series()


def _seconds(times: pl.Series, ledger: Ledger, *, zoned: bool) -> pl.Series:
    if not zoned and times.count():
        zone = ledger.options.timezone
        ledger.notes.add(f"Times with no zone were read as {zone or 'UTC'}. --timezone changes that.")
        if zone:
            times = _from_zone(times, zone)
    return times.dt.epoch("s")


def _from_zone(times: pl.Series, zone: str) -> pl.Series:
    """In the hour that a change of clocks repeats or skips, a time has the offset from before the change."""
    if (offset := zone_named(zone).utcoffset(None)) is not None:
        return times - offset
    time = pl.first()
    exact, earlier = (
        shifted.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
        for shifted in (time, time - pl.duration(hours=1))
    )
    return times.to_frame().select(exact.fill_null(earlier + pl.duration(hours=1))).to_series()


def read_option(name: str, time: str | datetime, options: ReadOptions) -> datetime:
    """The time of --since or --until, which is read as the posts' times are."""
    alone, rows = Ledger(options), pl.DataFrame({"time": [str(time)], "line": [1]})
    with suppress(InputError):
        if len(times := next(read_times([rows], alone))["time"]) and not re.fullmatch(r"\d{1,7}", str(time)):
            return times[0]
    raise InputError(f"--{name} {quoted(str(time))} is not a time. Write it as 2026-03-14 or '2026-03-14 09:30'.")
