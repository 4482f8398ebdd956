"""The moments of an input that is all there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl

from hearsay.durations import seconds, spell
from hearsay.params import Params
from hearsay.posts.table import SCHEMA
from hearsay.result import Moment, Result
from hearsay.timeline.moments import Track, check_choices, close_windows, count_windows, moment_of
from hearsay.timeline.summaries.rankers import summarise
from hearsay.timeline.windows import SECOND, choose_length, window_index, without_strays

OVERALL_POSTS = 50_000  # an overall summary of more posts than this is made from an even sample


class Detected(NamedTuple):
    """`timeline` has event, start, count and flagged for each window with a post, but for stray dates."""

    window: int
    moments: list[Moment]
    timeline: pl.DataFrame
    overall: list[Moment]

    def result(self) -> Result:
        return {"window": spell(self.window), "moments": self.moments, "overall": self.overall}


def detect_in(posts: pl.DataFrame, params: Params) -> Detected:
    """For a posts table in memory, in order of event, time and id."""
    return detect([posts], posts.filter(~pl.col("context")).select("event", "time"), params)


def detect(pieces: Iterable[pl.DataFrame], times: pl.DataFrame, params: Params) -> Detected:
    """`pieces` are the posts in order of event, time and id, and `times` has the event and time of each that counts."""
    check_choices(params)
    length = seconds(params.moments.window) if params.moments.window else choose_length(times)
    totals = dict(times.group_by("event").len().iter_rows())
    tracks: dict[str | None, Track] = {}
    quiet = _QuietEvents(totals)
    moments: list[Moment] = []
    windows = [close_windows(tracks, SCHEMA.to_frame(), length, params)[1]] if not totals else []
    for posts in _whole_windows(pieces, length):
        found, closed = close_windows(tracks, posts, length, params)
        moments += found
        windows.append(closed)
        quiet.keep(posts, closed, {moment["event"] for moment in found})
    timeline = _timeline(pl.concat(windows), length)
    return Detected(length, moments, timeline, quiet.summarise(timeline, length, params))


def _whole_windows(pieces: Iterable[pl.DataFrame], length: int) -> Iterator[pl.DataFrame]:
    """The same posts, cut only between windows."""
    held: list[pl.DataFrame] = []
    for piece in pieces:
        posts = piece.filter(~pl.col("context")) if piece["context"].any() else piece
        if posts.is_empty():
            continue
        if held:
            event, index = held[-1].tail(1).select("event", window_index(length)).row(0)
            rest = count_windows(posts, length).row(0, named=True)
            going_on = rest["count"] if (rest["event"], rest["index"]) == (event, index) else 0
            held.append(posts.head(going_on))
            if going_on == len(posts):
                continue
            yield pl.concat(held, rechunk=False)
            posts = posts.slice(going_on)
        held = [posts]
    if held:
        yield pl.concat(held, rechunk=False)


def _timeline(windows: pl.DataFrame, length: int) -> pl.DataFrame:
    windows = windows.with_columns(time=(pl.col("index") * (length * SECOND)).cast(SCHEMA["time"]))
    believed = pl.concat([without_strays(windows), windows.filter("flagged")]).unique(["event", "index"])
    return believed.sort("event", "index").select("event", pl.col("time").alias("start"), "count", "flagged")


class _QuietEvents:
    """Keeps a bounded sample of each event until it has a moment."""

    def __init__(self, totals: dict[str | None, int]) -> None:
        self.strides = {event: -(-total // OVERALL_POSTS) for event, total in totals.items()}
        self.passed: dict[str | None, int] = defaultdict(int)
        self.samples: dict[str | None, list[pl.DataFrame]] = {event: [] for event in totals}

    def keep(self, posts: pl.DataFrame, windows: pl.DataFrame, with_moments: set[str | None]) -> None:
        for event in with_moments:
            self.samples.pop(event, None)
        row = 0
        for event, count in windows.group_by("event", maintain_order=True).agg(pl.col("count").sum()).iter_rows():
            if event in self.samples:
                stride = self.strides[event]
                self.samples[event].append(posts.slice(row, count).gather_every(stride, -self.passed[event] % stride))
                self.passed[event] += count
            row += count

    def summarise(self, timeline: pl.DataFrame, length: int, params: Params) -> list[Moment]:
        start = pl.col("start").dt.epoch("s")
        spans = timeline.group_by("event", maintain_order=True).agg(
            pl.col("count").sum(), first=start.min(), end=start.max() + length
        )
        overall = []
        for event, count, first, end in spans.iter_rows():
            if event in self.samples:
                posts = pl.concat(self.samples[event])
                posts = posts.filter(pl.col("time").dt.epoch("s").is_between(first, end, closed="left"))
                stride = self.strides[event]
                covers = "all the posts" if stride == 1 else f"one post in {stride}"
                reason = f"No window stood out, so this summarises {covers}"
                summary = summarise(posts, params.moments.ranker, params.moments.top, params, [])
                overall.append(moment_of(event, (first, end), count, reason, summary))
        return overall
