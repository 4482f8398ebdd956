import json
import random
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hearsay.errors import InputError
from hearsay.live import state as limits
from hearsay.live.stream import Stream, advance
from hearsay.params import load
from hearsay.posts.revisions import FOREVER, Revisions
from hearsay.sources import read_lines, read_objects
from hearsay.timeline.batch import detect_in
from hearsay.timeline.moments import DETECTORS

START = int(datetime(2026, 3, 2, tzinfo=UTC).timestamp())
YEAR_2099 = int(datetime(2099, 1, 1, tzinfo=UTC).timestamp())
EVERY = load(None, {"moments.detector": "every", "moments.ranker": "textrank"})
WORDS = ["bridge", "river", "school", "closed", "flood", "police", "road", "north", "dam", "safe", "power", "boat"]


def arriving(rows):
    return read_lines(b"".join(json.dumps(row).encode() + b"\n" for row in rows)).posts


def at(*offsets):
    return arriving({"id": str(offset), "time": START + offset, "text": f"post {offset}"} for offset in offsets)


def deleting(*posts):
    return Revisions(posts=dict.fromkeys(posts, (FOREVER, True)))


def counts(moments):
    return [(moment["start"][11:16], moment["count"]) for moment in moments]


@st.composite
def streams(draw):
    """Posts in order of arrival, each less than a minute late, some of them twice or with no id."""
    chance = random.Random(draw(st.integers(0, 1000)))
    with_ids = draw(st.booleans())
    rows = []
    for event in draw(st.sampled_from([[None], ["a", "b"]])):
        window = 0
        for gap, count in draw(
            st.lists(
                st.tuples(st.sampled_from([1, 1, 1, 2, 30, 5000]), st.sampled_from([1, 3, 12, 60])),
                min_size=2,
                max_size=8,
            )
        ):
            window += gap
            words = chance.sample(WORDS, 3)
            for post in range(count):
                time = START + window * 300 + chance.choice([0, 1, 150, 299])
                row = {"event": event, "time": time, "text": " ".join(chance.choices(words, k=2))}
                rows += [row | {"id": f"{window}-{post}"}] * chance.choice([1, 1, 1, 2]) if with_ids else [row]
    rows.sort(key=lambda row: row["time"] + chance.uniform(0, 60))
    cuts = sorted(draw(st.lists(st.integers(0, len(rows)), max_size=5)))
    return rows, [rows[start:end] for start, end in zip([0, *cuts], [*cuts, len(rows)], strict=True)]


def key(moment):
    return moment["event"] or "", moment["start"]


@pytest.mark.parametrize("detector", DETECTORS)
@settings(max_examples=12)
@given(streams())
def test_any_cutting_gives_the_batchs_moments_and_later_posts_change_none(detector, stream):
    rows, pieces = stream
    params = load(None, {"moments.detector": detector, "moments.window": "5m"})
    batch = detect_in(read_objects(rows).posts, params).moments
    state, found = None, []
    for piece in pieces:
        state, moments, late = advance(json.loads(json.dumps(state, sort_keys=True)), arriving(piece), params)
        found += moments
        assert late == 0
        assert all(moment in batch for moment in moments)
    assert sorted(found + Stream(params, state).finish(), key=key) == batch


def test_a_window_closes_a_minute_after_its_end_and_later_posts_for_it_are_counted():
    stream = Stream(EVERY)
    assert stream.push(at(10, 20, 30, 359, 299)) == []
    assert counts(stream.push(at(360, 298))) == [("00:00", 4)]
    assert stream.late == 1


@pytest.mark.parametrize("stray", [-START, YEAR_2099 - START, 3600])
@pytest.mark.parametrize("place", [0, 4])
def test_one_stray_date_closes_nothing_however_often_it_comes(stray, place):
    stream = Stream(EVERY)
    offsets = [10, 20, 30, 40, 50, 60]
    offsets[place:place] = [stray] * 3
    moments = [moment for offset in [*offsets, 400] for moment in stream.push(at(offset))]
    assert [moment["count"] for moment in moments if moment["start"] == "2026-03-02T00:00:00Z"] == [6]


def test_strays_that_are_not_in_a_row_confirm_nothing():
    stream = Stream(EVERY)
    far = YEAR_2099 - START
    assert stream.push(at(10, 20, 30, far, 40, far + 1, 50, far + 2, 60)) == []
    assert stream.late == 0


def test_a_jump_counts_once_three_posts_confirm_it_but_never_into_the_future():
    stream, far = Stream(EVERY), YEAR_2099 - START
    assert stream.push(at(10, 20, 30, far, far + 1, far + 2), now=START + 10**6) == []
    assert stream.push(at(9000, 9001)) == []
    assert counts(stream.push(at(9002))) == [("00:00", 3)]


def fed(stream, offsets, size, now):
    """The moments of posts that come `size` at a time, with the clock at `now`."""
    posts = arriving({"id": str(n), "time": START + offset, "text": "rain"} for n, offset in enumerate(offsets))
    return [moment for piece in posts.iter_slices(size) for moment in stream.push(piece, START + now)]


@pytest.mark.parametrize("strays", [[365], [365] * 3, [7200] * 3, [366 * 86_400] * 3])
@pytest.mark.parametrize("place", [0, 5])
@pytest.mark.parametrize("size", [1, 100])
def test_no_posts_own_date_closes_a_window_that_the_clock_has_not_left(strays, place, size):
    stream, offsets = Stream(EVERY), list(range(10, 20))
    offsets[place:place] = strays
    assert fed(stream, offsets, size, now=20) == []
    assert (stream.late, stream.early) == (0, len(strays))
    assert counts(stream.tick(START + 361)) == [("00:00", 10)]


def test_with_no_now_the_service_goes_by_its_own_clock(monkeypatch):
    monkeypatch.setattr("hearsay.live.stream.time", lambda: START + 40)
    state, moments, _ = advance(None, at(10, 20, 30, 385), EVERY)
    assert (moments, advance(state, at(31, 32), EVERY)[1:]) == ([], ([], 0))


def test_a_stream_whose_clock_runs_ahead_is_closed_by_ours():
    stream = Stream(EVERY)
    assert stream.push(at(7210, 7220, 7230), START + 30) == []
    assert counts(stream.push(at(14_800, 14_801, 14_802), START + 7600)) == [("02:00", 3)]


@pytest.mark.parametrize("strays", [[370], [366 * 86_400] * 3])
def test_in_an_archive_a_leap_is_taken_back_when_the_stream_goes_on_from_before_it(strays):
    stream = Stream(EVERY)
    moments = fed(stream, [10, 11, 12, *strays, *range(13, 20), 300, 361], 100, now=10**9)
    assert (counts(moments), stream.late) == ([("00:00", 10)], 0)


def test_an_archive_recovers_from_wrong_dates_that_have_closed_a_window():
    stream = Stream(EVERY)
    moments = fed(stream, [10, 11, 12, *[366 * 86_400] * 3, *range(300, 310), 660], 1, now=10**9)
    assert (counts(moments), stream.late) == ([("00:00", 3), ("00:05", 10)], 0)


@pytest.mark.parametrize("size", [1, 4, 100])
def test_posts_dated_after_the_clock_do_not_hurry_a_backlog(size):
    stream, run = Stream(EVERY), list(range(50_000, 50_006))
    moments = fed(stream, [10, 11, 12, *run, 13, 14, *run, 300, *run, 301, 660], size, now=40_000)
    assert (counts(moments), stream.late) == ([("00:00", 5), ("00:05", 2)], 0)


def test_the_clock_closes_a_quiet_window_near_the_present_and_allows_for_a_slow_feed():
    stream = Stream(EVERY)
    stream.push(at(280, 290), now=START + 290 + 180)
    assert stream.tick(START + 180 + 359) == []
    assert counts(stream.tick(START + 180 + 360)) == [("00:00", 2)]


def test_the_clock_closes_nothing_of_an_archive_even_with_a_stray_from_today():
    stream, today = Stream(EVERY), 400 * 86_400
    stream.push(at(10, 20, 30, today), now=START + today)
    assert stream.tick(START + today + 10_000) == []


def test_now_closes_a_quiet_window_but_not_that_of_a_replay():
    def clock(offset):
        return datetime.fromtimestamp(START + offset, UTC)

    state, moments, _ = advance(None, at(10, 20), EVERY, clock(400 * 86_400))
    assert moments == []
    state, moments, _ = advance(state, at(), EVERY, clock(3600))
    assert counts(moments) == [("00:00", 2)]
    _, moments, late = advance(state, at(30, 900), EVERY, clock(3600))
    assert (counts(moments), late) == ([("00:15", 1)], 1)


def test_a_deletion_removes_a_waiting_post():
    stream = Stream(EVERY)
    stream.push(at(10, 20))
    stream.revise(at(), deleting("10"))
    assert [line["id"] for line in stream.finish()[0]["summary"]] == ["20"]


def test_a_deleted_text_leaves_the_state_and_no_later_repost_brings_it_back():
    secret = {"id": "s", "time": START + 5000, "text": "zebulon has absconded"}
    rows = [{"id": str(n), "time": START + 300 * n, "text": "rain"} for n in range(16)]
    rows += [secret, *({"id": f"r{n}", "time": START + 5001, "repost_of": "s"} for n in range(20))]
    state, moments, _ = advance(None, arriving([*rows, {"id": "z", "time": START + 5200}]), load())
    assert moments[-1]["summary"][0]["text"] == secret["text"]
    state, _, _ = advance(state, at(), load(), revisions=deleting("s"))
    assert "zebulon" not in json.dumps(state)
    repost = {"id": "t", "time": START + 5300, "repost_of": "s", "text": f"RT @ann: {secret['text']}"}
    assert "zebulon" not in json.dumps(advance(json.loads(json.dumps(state)), arriving([repost, secret]), load()))


def test_the_state_does_not_grow_with_the_stream():
    state, sizes, params = None, [], load()
    for hour in range(12):
        state, _, _ = advance(state, at(*range(hour * 3600, hour * 3600 + 3600, 900)).with_columns(text=None), params)
        sizes.append(len(json.dumps(state)))
    assert sizes[-1] < 1.2 * sizes[1]


def test_a_state_keeps_its_window_and_refuses_other_options():
    state, _, _ = advance(None, at(10), load(None, {"moments.window": "1m"}))
    assert advance(state, at(), load())[0]["window"] == "1m"
    for options in {"moments.window": "5m"}, {"moments.detector": "han"}:
        with pytest.raises(InputError, match="Keep the same options"):
            advance(state, at(), load(None, options))


def test_too_many_events_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_EVENTS", 2)
    with pytest.raises(InputError, match="may have 2 events"):
        advance(None, arriving({"event": str(event), "time": START} for event in range(3)), EVERY)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for name in (
            list(value)[:8]
            if isinstance(value, dict)
            else range(min(len(value), 1 if isinstance(value and value[0], list) else 10))
        ):
            yield from places(value[name], (*path, name))


@pytest.mark.parametrize("detector", DETECTORS)
def test_a_damaged_state_is_refused_or_harmless(detector):
    params = load(None, {"moments.detector": detector, "moments.ranker": "textrank", "moments.top": 1})
    good, _, _ = advance(None, at(10, 20, 30, 310, 320, 400, 700, 9000), params)
    more = at(710, 1000, 1300)
    refused = 0
    for path in places(json.loads(json.dumps(good))):
        if detector != "adaptive" and "detector" not in path[1:]:
            continue
        for wrong in [None, -(10**11), 10**11, 10**30, 0, float("nan"), "x", []]:
            state = parent = {"": json.loads(json.dumps(good))}
            *above, last = ("", *path)
            for name in above:
                parent = parent[name]
            parent[last] = wrong
            try:
                json.dumps(advance(state[""], more, params), allow_nan=False)
            except InputError:
                refused += 1
    assert refused >= (100 if detector == "adaptive" else 8)


def test_an_edit_in_a_later_piece_wins_in_an_open_window():
    first = {"id": "a", "time": START, "text": "forty people are hurt"}
    state, _, _ = advance(None, arriving([first]), EVERY)
    state, _, _ = advance(state, arriving([first | {"text": "four hurt", "updated": START + 9}]), EVERY)
    state, _, _ = advance(state, arriving([first]), EVERY)
    assert [line["text"] for line in Stream(EVERY, state).finish()[0]["summary"]] == ["four hurt"]
