"""The moments of an input that is all there."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl

from hearsay.durations import seconds, spell
from hearsay.params import Params
from hearsay.posts.table import SCHEMA
from hearsay.result import Moment, Result
from hearsay.timeline.detectors.adaptive import NEW_IN_A_TRICKLE
from hearsay.timeline.moments import Track, check_choices, close_windows, count_windows, moment_of
from hearsay.timeline.summaries.rankers import summarise_windows
from hearsay.timeline.windows import (
    SECOND,
    USUAL_LENGTH,
    choose_lengths,
    length_by_event,
    window_index,
    without_strays,
)

OVERALL_POSTS = 50_000  # an overall summary of more posts than this is made from an even sample


class Detected(NamedTuple):
    """`timeline` has event, start, count and flagged for each window with a post, but for stray dates."""

    windows: dict[str | None, str]
    usual_window: str  # for an input with no posts
    moments: list[Moment]
    timeline: pl.DataFrame
    overall: list[Moment]

    def result(self) -> Result:
        """`window` is the largest event's."""
        sizes = self.timeline.group_by("event").agg(pl.col("count").sum()).sort(-pl.col("count"), "event")
        return {
            "window": self.windows[sizes["event"][0]] if len(sizes) else self.usual_window,
            "windows": {event or "": window for event, window in self.windows.items()},
            "moments": self.moments,
            "overall": self.overall,
        }


def detect_in(posts: pl.DataFrame, params: Params) -> Detected:
    """For a posts table in memory, in order of event, time and id."""
    return detect([posts], posts.filter(~pl.col("context")).select("event", "time"), params)


def detect(pieces: Iterable[pl.DataFrame], times: pl.DataFrame, params: Params) -> Detected:
    """`pieces` are the posts in order of event, time and id, and `times` has the event and time of each that counts."""
    check_choices(params)
    totals = dict(times.group_by("event").len().sort("event").iter_rows())
    given = params.moments.window
    lengths = dict.fromkeys(totals, seconds(given)) if given else choose_lengths(times)
    length = length_by_event(lengths)
    tracks: dict[str | None, Track] = {}
    quiet = _QuietEvents(totals)
    moments: list[Moment] = []
    windows = [close_windows(tracks, SCHEMA.to_frame(), length, params)[1]] if not totals else []
    for posts in _whole_windows(pieces, length):
        found, closed = close_windows(tracks, posts, length, params)
        moments += found
        windows.append(closed)
        quiet.keep(posts, closed, {moment["event"] for moment in found if moment["reason"] != NEW_IN_A_TRICKLE})
    timeline = _timeline(pl.concat(windows), length)
    spelt = {event: spell(each) for event, each in lengths.items()}
    usual = spell(seconds(given) if given else USUAL_LENGTH)
    return Detected(spelt, usual, moments, timeline, quiet.summarise(timeline, length, params))


def _whole_windows(pieces: Iterable[pl.DataFrame], length: pl.Expr) -> Iterator[pl.DataFrame]:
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


def _timeline(windows: pl.DataFrame, length: pl.Expr) -> pl.DataFrame:
    windows = windows.with_columns(time=(pl.col("index") * (length * SECOND)).cast(SCHEMA["time"]))
    believed = pl.concat([without_strays(windows), windows.filter("flagged")]).unique(["event", "index"])
    return believed.sort("event", "index").select("event", pl.col("time").alias("start"), "count", "flagged")


class _QuietEvents:
    """Keeps a bounded sample of each event until it has a moment of more than a few posts."""

    def __init__(self, totals: dict[str | None, int]) -> None:
        self.strides = {event: -(-total // OVERALL_POSTS) for event, total in totals.items()}
        self.passed = dict.fromkeys(totals, 0)
        self.samples: list[pl.DataFrame] = []

    def keep(self, posts: pl.DataFrame, windows: pl.DataFrame, with_moments: set[str | None]) -> None:
        for event in with_moments:
            self.passed.pop(event, None)
        rows: list[int] = []
        row = 0
        for event, count in windows.group_by("event", maintain_order=True).agg(pl.col("count").sum()).iter_rows():
            if event in self.passed:
                stride = self.strides[event]
                rows += range(row + -self.passed[event] % stride, row + count, stride)
                self.passed[event] += count
            row += count
        self.samples.append(posts[rows])

    def summarise(self, timeline: pl.DataFrame, length: pl.Expr, params: Params) -> list[Moment]:
        if not self.passed:
            return []
        start = pl.col("start").dt.epoch("s")
        quiet = pl.Series("event", list(self.passed), pl.String).to_frame()
        spans = (
            timeline.join(quiet, on="event", how="semi", nulls_equal=True)
            .group_by("event")
            .agg(pl.col("count").sum(), first=start.min(), end=start.max())
            .with_columns(end=pl.col("end") + length)
        )
        posts = (
            pl.concat(self.samples)
            .join(spans, on="event", nulls_equal=True, maintain_order="left")
            .filter(pl.col("time").dt.epoch("s").is_between("first", "end", closed="left"))
            .with_row_index("row")
        )
        events = posts.group_by("event", maintain_order=True).agg(
            pl.col("count", "first", "end", "row").first(), pl.len()
        )
        summaries = summarise_windows(
            posts, events.select("row", "len").rows(), params, {place: [] for place in range(len(events))}
        )
        overall, flagged = [], set(timeline.filter("flagged")["event"])
        for (event, count, first, end, *_), summary in zip(events.iter_rows(), summaries, strict=True):
            covers = "all the posts" if self.strides[event] == 1 else f"one post in {self.strides[event]}"
            stood_out = "Only single posts" if event in flagged else "No window"
            reason = f"{stood_out} stood out, so this summarises {covers}"
            overall.append(moment_of(event, (first, end), count, reason, summary))
        return overall
