from datetime import UTC, datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearsay import params as settings
from hearsay.errors import InputError
from hearsay.sources import read
from hearsay.timeline import batch
from hearsay.timeline.batch import detect, detect_in

START = int(datetime(2026, 3, 2, tzinfo=UTC).timestamp())
BURSTY = [12] * 30 + [80, 200, 90] + [12] * 5


def rows(counts, length=300, event=None):
    return [
        {"id": f"{window}-{post}", "time": START + window * length + post * length // count, "event": event}
        | {"text": f"water at gauge {post % 7} is high"}
        for window, count in enumerate(counts)
        for post in range(count)
    ]


def options(**given):
    return settings.load(None, {f"moments.{name}": value for name, value in given.items()})


def test_a_moment_has_its_window_count_reason_and_summary():
    moment = detect_in(read(rows(BURSTY)).posts, options(window="5m")).moments[0]
    assert (moment["start"], moment["end"], moment["count"]) == ("2026-03-02T02:30:00Z", "2026-03-02T02:35:00Z", 80)
    assert moment["reason"] == "80 posts where 12 were expected"
    assert moment["summary"][0]["id"].startswith("30-")


def test_windows_start_at_multiples_of_their_length_also_before_the_epoch():
    posts = read([{"time": "1969-12-31T23:58:00Z"}, {"time": "1970-01-01T00:07:00Z"}]).posts
    starts = [moment["start"] for moment in detect_in(posts, options(window="7m", detector="every")).moments]
    assert starts == ["1969-12-31T23:53:00Z", "1970-01-01T00:07:00Z"]


def test_events_are_streams_of_their_own_and_context_counts_in_none():
    context = [{"id": f"c{post}", "time": START + 1500, "event": "flat", "context": True} for post in range(99)]
    detected = detect_in(
        read(rows(BURSTY, event="flood") + rows([12] * 38, event="flat") + context).posts, options(window="5m")
    )
    assert {moment["event"] for moment in detected.moments} == {"flood"}
    assert [(overall["event"], overall["count"]) for overall in detected.overall] == [("flat", 12 * 38)]
    assert detected.timeline.filter(event="flood")["count"].to_list() == BURSTY


@given(st.lists(st.integers(0, 900), max_size=8).map(sorted))
def test_the_pieces_that_posts_come_in_change_nothing(cuts):
    posts, params = read(rows(BURSTY, event="a") + rows([9] * 12, event="b")).posts, options(window="5m")
    pieces = [posts[start:end] for start, end in zip([0, *cuts], [*cuts, len(posts)], strict=True)]
    assert detect(pieces, posts.select("event", "time"), params).result() == detect_in(posts, params).result()


@pytest.mark.parametrize("detector", ["adaptive", "han", "hsieh", "zubiaga"])
@pytest.mark.parametrize("stray", ["1970-01-01T00:00:00Z", "2026-02-01T00:00:00Z", "2099-01-01T00:00:00Z"])
def test_a_stray_date_changes_nothing(detector, stray):
    clean = detect_in(read(rows(BURSTY)).posts, options(detector=detector))
    strayed = detect_in(
        read([*rows(BURSTY), {"id": "x", "time": stray, "text": "hello"}]).posts, options(detector=detector)
    )
    assert clean.moments
    assert strayed.result() == clean.result()
    assert strayed.timeline.equals(clean.timeline)


@pytest.mark.parametrize(
    ("counts", "length", "window"),
    [
        ([1200] * 8, 300, "1m"),
        ([40] * 50, 300, "5m"),
        ([25] * 100, 3600, "1h"),
        ([30] * 60, 86_400, "1d"),
        ([3], 300, "5m"),
    ],
)
def test_the_window_suits_the_rate(counts, length, window):
    assert detect_in(read(rows(counts, length)).posts, options()).result()["window"] == window


@pytest.mark.parametrize("name", ["wildfire", None])
def test_an_event_has_the_same_window_and_moments_beside_a_busier_one(name):
    slow = rows([25] * 30 + [200] + [25] * 5, 6 * 3600, name)
    alone = detect_in(read(slow).posts, options()).result()
    beside = detect_in(read(slow + rows([90] * 40, event="shooting")).posts, options()).result()
    assert [moment["count"] for moment in alone["moments"]] == [200]
    assert beside["moments"] == alone["moments"]
    assert (beside["window"], beside["windows"]) == ("5m", {name or "": "6h", "shooting": "5m"})


def test_a_flat_input_gets_an_overall_summary_that_ignores_strays():
    detected = detect_in(
        read([*rows([5] * 4), {"id": "x", "time": "1970-01-01T00:00:00Z", "text": "old"}]).posts, options()
    )
    (overall,) = detected.overall
    assert detected.moments == []
    assert (overall["start"], overall["end"], overall["count"]) == ("2026-03-02T00:00:00Z", "2026-03-02T00:20:00Z", 20)
    assert sum(line["copies"] for line in overall["summary"]) == 20


def test_a_huge_flat_input_is_summarised_from_a_sample_and_says_so(monkeypatch):
    monkeypatch.setattr(batch, "OVERALL_POSTS", 100)
    (overall,) = detect_in(read(rows([30] * 10)).posts, options()).overall
    assert overall["count"] == 300
    assert overall["reason"].endswith("one post in 3")
    assert sum(line["copies"] for line in overall["summary"]) == 100


def test_times_alone_give_moments_with_empty_summaries():
    moments = detect_in(read(pl.DataFrame(rows(BURSTY)).select("time")).posts, options(window="5m")).moments
    assert [(moment["count"], moment["summary"]) for moment in moments] == [(80, []), (200, [])]


@pytest.mark.parametrize("option", ["detector", "ranker"])
def test_an_unknown_name_is_refused_though_nothing_would_be_flagged(option):
    with pytest.raises(InputError, match=f"no {option} 'hann'. Choose from"):
        detect_in(read(rows([1])).posts, options(**{option: "hann"}))
