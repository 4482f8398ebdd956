"""A stream's open windows, and when they close. What a closed one yields is decided as in a batch."""

from collections.abc import Mapping
from datetime import datetime
from time import time
from typing import Any

import msgspec
import numpy as np
import polars as pl

from hearsay.durations import seconds, spell
from hearsay.errors import InputError
from hearsay.live import state as stored
from hearsay.live.migrations import restore_state
from hearsay.live.pace import Pace
from hearsay.live.state import AFRESH, FORMAT, OPEN_COLUMNS, Feed, State
from hearsay.params import Params
from hearsay.posts.revisions import Revisions
from hearsay.posts.table import KEY
from hearsay.result import Moment
from hearsay.sources import MADE, without_duplicates
from hearsay.timeline.moments import DETECTORS, check_choices, close_windows
from hearsay.timeline.windows import LONG_SILENCE, USUAL_LENGTH, window_index

USUAL_LATENESS = 60
REMEMBERED_DELETIONS = 200_000
CARRIED_DELETIONS = 10_000  # in a state that travels with each request
END_OF_TIME = 10**12


class Stream:
    """Times are seconds from the epoch. `late`, `early` and `duplicates` count posts, and `closed` windows."""

    def __init__(self, params: Params, state: object = None, remembered: int = REMEMBERED_DELETIONS) -> None:
        check_choices(params)
        self.params, self._remembered = params, remembered
        before = None if state is None else restore_state(state)
        self.length = seconds(params.moments.window or (before.window if before else spell(USUAL_LENGTH)))
        self.lateness = seconds(params.live.lateness) if params.live.lateness else min(USUAL_LATENESS, self.length)
        self.late = self.early = self.duplicates = self.closed = 0
        self._pace = Pace(self.length, self.lateness)
        self._feeds = {feed.event: feed for feed in before.feeds} if before else {}
        self._open = [stored.from_rows(before.open if before else [], OPEN_COLUMNS).select(OPEN_COLUMNS)]
        self._shown = stored.from_rows(before.shown if before else [], OPEN_COLUMNS).select(OPEN_COLUMNS)
        self._revisions = before.revisions if before else Revisions()
        self._earliest = self._survey(self._open[0])
        if before:
            self._check(before)

    def revise(self, posts: pl.DataFrame, revisions: Revisions) -> pl.DataFrame:
        """Forget what a batch deletes. Returns its posts without the copies and reposts of any that have gone."""
        if revisions:
            self._revisions.update(revisions, self._remembered)
            if revisions.accounts:  # a later repost names the post, and not its author
                held = pl.concat([self._gather(), self._shown])
                for post in held["id"].filter(Revisions(accounts=revisions.accounts).removes(held)):
                    self._revisions.record("posts", post)
            self._open = [revisions.apply(self._gather())]
            self._earliest = self._survey(self._open[0])
            self._shown = revisions.apply(self._shown)
            texts = set(self._shown.select("event", "text").iter_rows())
            for event, feed in self._feeds.items():
                if feed.track:
                    feed.track.shown = [text for text in feed.track.shown if (event, text) in texts]
        return self._revisions.apply(posts)

    def push(self, posts: pl.DataFrame, now: float | None = None) -> list[Moment]:
        """Take posts in order of arrival, and return the moments of the windows that they close.

        `now` is the time by the clock, which is this machine's if none is given.
        """
        posts = posts.filter(~pl.col("context")).select(OPEN_COLUMNS)
        clock = int(time() if now is None else now)
        rows: dict[str | None, list[int]] = {}
        for row, event in enumerate(posts["event"].to_list()):
            rows.setdefault(event, []).append(row)
        times, ids = posts["time"].dt.epoch("s").to_list(), posts["id"].to_list()
        on_time = np.ones(len(posts), bool)
        for event, own in rows.items():
            feed = self._feeds.get(event) or self._begin(event)
            late = self._pace.follow(feed, ((row, times[row], ids[row]) for row in own), clock, now is not None)
            on_time[list(late)] = False
            if earliest := [times[row] for row in own if row not in late]:
                self._earliest[event] = min(min(earliest) // self.length, self._earliest.get(event, END_OF_TIME))

        self.late += int((~on_time).sum())
        self.early += sum(map((clock + self.lateness).__lt__, times))
        if on_time.any():
            self._open.append(posts if on_time.all() else posts.filter(on_time))
        if len(self._open) > 100:
            self._earliest = self._survey(self._gather())
        return self._close({event: self._feeds[event].first_open for event in rows})

    def tick(self, now: float) -> list[Moment]:
        """No post is waiting. Time goes on for each stream near the present, from where its latest post left it."""
        lags = {event: self._feeds[event].lag for event in self._earliest}
        return self._close({event: self._pace.open_at(now - lag) for event, lag in lags.items() if lag is not None})

    def close_until(self, reached: float) -> list[Moment]:
        """Every stream has `reached` this time."""
        return self._close(dict.fromkeys(self._earliest, self._pace.open_at(reached)))

    def finish(self) -> list[Moment]:
        return self._close(dict.fromkeys(self._earliest, END_OF_TIME))

    def state(self) -> dict[str, Any]:
        """Its keys are sorted, or a detector's terms would stand in the order of a post's words."""
        rows: list[Any] = [[list(row) for row in stored.to_rows(posts)] for posts in (self._gather(), self._shown)]
        feeds, detector = list(self._feeds.values()), self.params.moments.detector
        state = State(FORMAT, spell(self.length), detector, feeds, rows[0], rows[1], self._revisions)
        return msgspec.to_builtins(state) | {"feeds": msgspec.to_builtins(feeds, str_keys=True, order="deterministic")}

    def _begin(self, event: str | None) -> Feed:
        if len(self._feeds) == stored.MOST_EVENTS:
            raise InputError(f"A stream may have {stored.MOST_EVENTS:,} events. Split it, or drop its event column.")
        return self._feeds.setdefault(event, Feed(event))

    def _close(self, first_open: Mapping[str | None, int]) -> list[Moment]:
        """Close each event's windows before the given one."""
        due = {event: index for event, index in first_open.items() if self._earliest.get(event, index) < index}
        if not due:
            return []
        posts = self._gather().sort("event", "time", "id")
        ends = pl.DataFrame(list(due.items()), {"event": pl.String, "end": pl.Int64}, orient="row")
        with_ends = posts.select("event", "time").join(ends, "event", "left", nulls_equal=True, maintain_order="left")
        closing = with_ends.select((window_index(self.length) < pl.col("end")).fill_null(False)).to_series()

        tracks = {event: track for event in due if (track := self._feeds[event].track)}
        moments, windows = close_windows(tracks, posts.filter(closing), self.length, self.params)
        for event, track in tracks.items():
            feed = self._feeds[event]
            feed.track, feed.first_open = track, max(feed.first_open, track.last + 1)
        self.closed += len(windows)
        self._keep_shown(moments, posts)
        self._open = [posts.filter(~closing)]
        self._earliest = self._survey(self._open[0])
        return moments

    def _keep_shown(self, moments: list[Moment], posts: pl.DataFrame) -> None:
        if latest := {moment["event"]: moment["summary"] for moment in moments}:
            lines = [(event, line["id"]) for event, summary in latest.items() for line in summary]
            shown = posts.join(
                pl.DataFrame(lines, dict.fromkeys(KEY, pl.String), orient="row"), KEY, "semi", nulls_equal=True
            )
            others = pl.Series([event not in latest for event in self._shown["event"]], dtype=pl.Boolean)
            self._shown = pl.concat([self._shown.filter(others), shown])

    def _gather(self) -> pl.DataFrame:
        """The open posts as one table, without duplicates. Equal posts with no ids are numbered across pieces too."""
        if len(self._open) > 1:
            posts = pl.concat(self._open, rechunk=True)
            if (made := posts["id"].str.starts_with(MADE)).any():
                posts = posts.with_columns(pl.col("id").str.replace(rf"^({MADE}-?\d+-\d+)-\d+$", "$1"), made=made)
            self._open = [without_duplicates(posts)]
            self.duplicates += len(posts) - len(self._open[0])
        return self._open[0]

    def _survey(self, posts: pl.DataFrame) -> dict[str | None, int]:
        """Each event's earliest open window."""
        windows = posts.select("event", window_index(self.length)).unique().sort("time", descending=True)
        if len(posts) > stored.MOST_OPEN_POSTS or len(windows) > stored.MOST_OPEN_WINDOWS:
            raise InputError(
                f"A stream may have {stored.MOST_OPEN_POSTS:,} posts waiting, in {stored.MOST_OPEN_WINDOWS:,} windows. "
                "Send its posts in order of time, or shorten the window or the lateness."
            )
        return dict(windows.iter_rows())

    def _check(self, state: State) -> None:
        detector = self.params.moments.detector
        if (seconds(state.window), state.detector) != (self.length, detector):
            raise InputError(
                f"The state is for the detector {state.detector[:20]!r} with a window of {state.window.strip()}, not "
                f"{detector!r} with {spell(self.length)}. Keep the same options, or start again without a state."
            )
        known = all(feed.track is None or isinstance(feed.track.detector, DETECTORS[detector]) for feed in state.feeds)
        still_open = all(
            event in self._feeds and index >= self._feeds[event].first_open for event, index in self._earliest.items()
        )
        if not (known and still_open):
            raise InputError(f"The state is damaged: its parts do not agree. {AFRESH}")


def advance(
    state: object, posts: pl.DataFrame, params: Params, now: datetime | None = None, revisions: Revisions | None = None
) -> tuple[dict[str, Any], list[Moment], int]:
    """One piece of a stream: the next state, the moments of the windows that closed, and how many posts were late.

    `now` closes the windows that are over by then, unless it comes with posts so old that they must be a replay.
    """
    stream = Stream(params, state, CARRIED_DELETIONS)
    clock = now.timestamp() if now else None
    moments = stream.push(stream.revise(posts, revisions or Revisions()), clock)
    if clock is not None and (posts.is_empty() or (posts["time"].dt.epoch("s") > clock - LONG_SILENCE).any()):
        moments += stream.close_until(clock)
    return stream.state(), moments, stream.late
