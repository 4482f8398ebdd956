"""Times in any spelling: a clock and its zone are taken out, and Polars parses the date that is left.

dateutil would not do. It swaps a day and a month that do not fit, and reads GMT+0100 as an hour behind.
"""

import polars as pl

from hearsay.zones import offset_of

LONGEST = 80

_CLOCK = (
    r"^(?<before>|.*?[^\d:+-])(?<h>\d{1,2}):(?<m>\d\d)(?::(?<s>\d\d)(?:[.,]\d+)?)?\s*(?:(?<half>[apAP])\.?\s?[mM]\b\.?)?"
    r"\s*(?<zone>(?:[A-Z]{1,4}T|MSK|WIB|(?i:z|utc|gmt))\b)?\s*(?:(?<sign>[+-])(?<oh>\d{1,2}):?(?<om>\d\d)?\b)?"
    r"(?:\s*[(\[][^()\[\]]*[)\]])?(?<after>.*)$"
)
_MAIL = r"^(\w{3}, )?\d\d? \w{3} \d{2,4} \d\d:\d\d(:\d\d)? [A-Z]+$"
_FILLER = r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bat\b|(\d)(?:st|nd|rd|th|t)\b"
_EITHER_ORDER = ("%Y %m %d", "%d %B %Y", "%B %d %Y", "%Y %B %d")


def read_spelt(times: pl.Series, given_zone: str | None) -> pl.DataFrame:
    """`by_day` and `by_month` differ only for a date such as 03/04/2026. They are UTC where `zoned`."""
    spelt = (
        times.set(times.str.len_chars() > LONGEST, None)
        .str.replace(r"^(\d{4})(\d\d)(\d\d)T?(\d\d)(\d\d)(\d\d)?(Z?)$", "$1-$2-$3 $4:$5:$6$7")
        .str.replace(r"^(\d{4})(\d\d)(\d\d)$|:(Z?)$", "$1 $2 $3$4")
    )
    parts = spelt.str.extract_groups(_CLOCK).struct.unnest().with_columns(spelt=spelt, mail=spelt.str.contains(_MAIL))
    hour, minute, second, hours, minutes = (pl.col(n).cast(pl.Int64, strict=False) for n in ("h", "m", "s", "oh", "om"))
    half, zone = pl.col("half").str.to_lowercase(), pl.col("zone").str.to_uppercase()
    valid = (hour <= pl.when(half.is_null()).then(23).otherwise(12)) & (minute < 60) & (second.fill_null(0) <= 60)
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    clock = pl.when(valid).then(hour * 3600 + minute * 60 + second.fill_null(0)).when(pl.col("h").is_null()).then(0)
    offset = (hours * 3600 + minutes.fill_null(0) * 60) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    for name, in_mail in parts.select(zone, "mail").drop_nulls().unique().iter_rows():
        named = pl.when(zone == name, mail=in_mail).then(pl.lit(offset_of(name, given_zone, in_mail=in_mail), pl.Int64))
        offset = pl.coalesce(offset, named)
    parts = parts.select(
        date=pl.coalesce(pl.col("before") + " " + pl.col("after"), "spelt"),
        since_midnight=pl.duration(seconds=clock - pl.when(zone.is_null()).then(offset.fill_null(0)).otherwise(offset)),
        zoned=offset.is_not_null(),
    )
    parts = parts.join(_dates(parts["date"].unique()), on="date", how="left", maintain_order="left")
    return parts.select(pl.col("by_day", "by_month") + pl.col("since_midnight"), "zoned")


def _dates(dates: pl.Series) -> pl.DataFrame:
    words = dates.str.to_lowercase().str.replace_all(_FILLER, "$1 ").str.replace(r"sept\b", "sep")
    words = words.str.extract_all(r"\d+|[^\W\d]+").list.join(" ")
    long = words.str.contains(r"\d{4}")

    def parsed(*layouts: str) -> pl.Expr:
        years = [(long & words.str.contains(r"^\d{4} " if way[1] == "Y" else r" \d{4}$"), way) for way in layouts]
        years += [(~long, way.replace("Y", "y")) for way in layouts if way[1] != "Y"]
        return pl.coalesce(
            words.set(~fits, None).str.to_datetime(way, time_unit="us", strict=False) for fits, way in years
        )

    by_day = pl.coalesce(parsed(*_EITHER_ORDER), parsed("%d %m %Y"))
    dotted = pl.when(pl.col("date").str.contains(".", literal=True)).then(by_day)  # no country puts the month first so
    return dates.to_frame("date").with_columns(
        by_day=by_day, by_month=pl.coalesce(dotted, parsed(*_EITHER_ORDER), parsed("%m %d %Y"))
    )
