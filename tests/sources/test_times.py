from datetime import UTC, datetime

import polars as pl
import pytest

from hearsay.errors import InputError
from hearsay.sources import ReadOptions, read, streams

INSTANT = datetime(2026, 3, 14, 16, 10, tzinfo=UTC)
ZONED = [
    "2026-03-14T16:10:00Z",
    "2026-03-14T16:10:00.783Z",
    "2026-03-14T16:10:00.78349200Z",
    "2026-03-14T21:40:00+05:30",
    "2026-03-14 11:10:00-0500",
    "2026-03-14 17:10:00+01",
    "2026-03-14T16:10Z",
    "2026-03-14 16:10:00 UTC",
    "20260314T161000Z",
    "Sat Mar 14 16:10:00 +0000 2026",
    "Sat, 14 Mar 2026 17:10:00 +0100",
    "Sat Mar 14 2026 17:10:00 GMT+0100 (Central European Standard Time)",
    "1773504600",
    "1773504600.25",
    "1773504600000",
    "1773504600000000",
    "1.7735046000e9",
]
LOCAL = [
    "2026-03-14 16:10:00",
    "2026-03-14T16:10:00.5",
    "2026/03/14 16:10",
    "14/03/2026 16:10",
    "3/14/26 4:10 PM",
    "14.03.2026 16:10:00",
    "14-Mar-2026 16:10",
    "March 14th, 2026 at 4:10 p.m.",
    "4:10 PM · Mar 14, 2026",
    "20260314161000",
    "46095.673611111",
    "46095,673611111",
]


def times(*spelt, **options):
    return read([{"id": str(n), "time": time} for n, time in enumerate(spelt)], ReadOptions(**options))


@pytest.mark.parametrize("spelt", ZONED)
def test_a_time_with_a_zone_ignores_the_option(spelt):
    reading = times(spelt, timezone="Asia/Tokyo")
    assert reading.posts["time"].to_list() == [INSTANT]
    assert "notes" not in reading.tally


@pytest.mark.parametrize("spelt", LOCAL)
def test_a_time_with_no_zone_is_utc_and_the_tally_says_so(spelt):
    reading = times(spelt)
    assert reading.posts["time"].to_list() == [INSTANT]
    assert reading.tally["notes"] == ["Times with no zone were read as UTC. --timezone changes that."]
    assert times(spelt, timezone="America/New_York").posts["time"].to_list() == [INSTANT.replace(hour=20)]


def test_spellings_may_be_mixed_in_one_column():
    assert times(*ZONED, *LOCAL[:4]).posts["time"].to_list() == [INSTANT] * (len(ZONED) + 4)


def test_typed_times_are_read_as_they_are():
    frame = pl.DataFrame({"time": [INSTANT]}).with_columns(pl.col("time").dt.convert_time_zone("Asia/Tokyo"))
    for source in (frame, frame.to_dicts(), frame.select(pl.col("time").dt.epoch("ms"))):
        assert read(source).posts["time"].to_list() == [INSTANT]


def test_no_post_is_lost_when_the_clocks_change():
    posts = times("2026-03-29 02:30:00", "2026-10-25 02:30:00", timezone="Europe/Paris").posts
    assert posts["time"].dt.strftime("%R").to_list() == ["01:30", "00:30"]


def test_a_zone_may_be_an_offset_but_not_a_typo():
    assert times("2026-03-14 21:40:00", timezone="+05:30").posts["time"].to_list() == [INSTANT]
    with pytest.raises(InputError, match="--timezone Europe/Pariss is not a time zone"):
        times(ZONED[0], timezone="Europe/Pariss")


@pytest.mark.parametrize(("settling", "month"), [("13/04/2026", 4), ("04/13/2026", 3)])
def test_day_and_month_are_settled_by_the_whole_column(read_text, monkeypatch, settling, month):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 32)
    posts = read_text("id,time\n" + "".join(f"a{n},03/04/2026\n" for n in range(9)) + f"b,{settling}\n").posts
    assert posts["time"].dt.month().to_list() == [month] * 9 + [4]


def test_an_unsettled_date_is_refused_until_the_option_settles_it():
    with pytest.raises(InputError, match=r"'03/04/2026' is ambiguous.*--day-first or --month-first"):
        times("04/04/2026", "03/04/2026")
    assert times("03/04/2026", day_first=True).posts["time"][0].month == 4
    assert times("03/04/2026", day_first=False).posts["time"][0].month == 3


def test_a_column_with_both_orders_is_refused():
    with pytest.raises(InputError, match="'13/04/2026' on line 1 and '04/14/2026' on line 2"):
        times("13/04/2026", "04/14/2026")


@pytest.mark.parametrize(
    "spelt",
    [
        "n/a",
        "16:10",
        "2026-02-30",
        "2026-03-14 25:00",
        "2026-03-14 16:10 EST",
        "1.77E+12",
        "0001-01-01T00:00:00Z",
        "9" * 30,
        True,
    ],
)
def test_what_is_not_a_whole_time_is_rejected_and_never_guessed(spelt):
    tally = times(ZONED[0], spelt).tally
    assert (tally["kept"], tally["rejected"], tally["problems"][0]["line"]) == (1, 1, 2)


@pytest.mark.parametrize(
    ("spelt", "zone"),
    [
        ("2026-03-14 17:10:00 CET", None),
        ("2026-03-14 17:10:00 CET", "Asia/Tokyo"),
        ("2026-03-14 13:10:00 BRT", "America/Sao_Paulo"),
        ("Sat, 14 Mar 2026 11:10:00 EST", None),
        ("14 Mar 2026 08:10 PST", "Asia/Manila"),
        ("2026-03-15 00:10 PST", "Asia/Manila"),
        ("3/14/2026 11:10 AM EST", "America/New_York"),
        ("2026-03-14 21:40 IST", "Asia/Kolkata"),
        ("2026-03-14 20:10 GST", "Asia/Dubai"),
        ("Sat Mar 14 16:10:00 UTC 2026", "Asia/Dubai"),
    ],
)
def test_a_zones_abbreviation_is_read_where_it_has_one_meaning(spelt, zone):
    assert times(spelt, timezone=zone).posts["time"].to_list() == [INSTANT]


@pytest.mark.parametrize("zone", [None, "Europe/Paris", "America/Sao_Paulo"])
def test_an_abbreviation_that_the_given_zone_does_not_use_is_not_taken_for_it(zone):
    with pytest.raises(InputError, match="--timezone must say which zone"):
        times("2026-03-14 10:10 CST", timezone=zone)


def test_a_post_dated_1970_is_kept_and_changes_no_other_time():
    assert times("1773504600", "0", "1773504600").posts["time"].to_list() == [
        datetime(1970, 1, 1, tzinfo=UTC),
        INSTANT,
        INSTANT,
    ]
