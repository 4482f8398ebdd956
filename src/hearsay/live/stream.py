"""A stream's open windows, and when they close. What a closed one yields is decided as in a batch."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec
import polars as pl

from hearsay.durations import seconds, spell
from hearsay.errors import InputError
from hearsay.folder import FORMAT
from hearsay.live import state as stored
from hearsay.live.state import AFRESH, OPEN_COLUMNS, Feed, State
from hearsay.params import Params
from hearsay.result import Moment
from hearsay.sources import MADE, without_duplicates
from hearsay.sources.merging import deleted_rows
from hearsay.timeline.moments import DETECTORS, check_choices, close_windows
from hearsay.timeline.windows import LONG_SILENCE, SEVERAL, USUAL_LENGTH, window_index

USUAL_LATENESS = 60
NEAR_WINDOWS = 12  # a stream at most this far behind the clock, or a minute, is near the present
END_OF_TIME = 10**12


class Stream:
    """Times are seconds from the epoch. `late` and `duplicates` count posts, and `closed` windows."""

    def __init__(self, params: Params, state: object = None) -> None:
        check_choices(params)
        self.params = params
        before = None if state is None else stored.restore(state, State, "The state")
        self.length = seconds(params.moments.window or (before.window if before else spell(USUAL_LENGTH)))
        self.lateness = seconds(params.live.lateness) if params.live.lateness else min(USUAL_LATENESS, self.length)
        self.late = self.duplicates = self.closed = 0
        self._feeds = {feed.event: feed for feed in before.feeds} if before else {}
        self._open = [stored.from_rows(before.open if before else [], OPEN_COLUMNS)]
        self._earliest = self._survey(self._open[0])
        if before:
            self._check(before)

    def push(self, posts: pl.DataFrame, now: float | None = None, deleted: Sequence[str] = ()) -> list[Moment]:
        """Take posts in order of arrival, and return the moments of the windows that they close."""
        posts = posts.filter(~pl.col("context")).select(OPEN_COLUMNS)
        heads = {}
        on_time = []
        arrivals = zip(
            posts["event"].to_list(), posts["time"].dt.epoch("s").to_list(), posts["id"].to_list(), strict=True
        )
        for event, time, post in arrivals:
            feed = self._feeds.get(event) or self._begin(event)
            if event not in heads:
                heads[event] = feed.head, feed.ahead
            index = time // self.length
            on_time.append(index >= feed.first_open)
            if on_time[-1]:
                self._follow(feed, time, post, now)
                if index < self._earliest.get(event, END_OF_TIME):
                    self._earliest[event] = index
        for event, before in heads.items():
            if now is not None and before != (self._feeds[event].head, self._feeds[event].ahead):
                self._set_lag(self._feeds[event], now)

        self.late += on_time.count(False)
        if any(on_time):
            self._open.append(posts if all(on_time) else posts.filter(pl.Series(on_time)))
        if deleted:
            self._open = [without_deleted(self._gather(), deleted)]
        elif len(self._open) > 100:
            self._earliest = self._survey(self._gather())
        return self._close({event: self._feeds[event].first_open for event in heads})

    def tick(self, now: float) -> list[Moment]:
        """No post is waiting. Time goes on for each stream near the present, from where its latest post left it."""
        lags = {event: self._feeds[event].lag for event in self._earliest}
        return self._close({event: self._open_at(now - lag) for event, lag in lags.items() if lag is not None})

    def close_until(self, time: float) -> list[Moment]:
        """Every stream has reached `time`."""
        return self._close(dict.fromkeys(self._earliest, self._open_at(time)))

    def finish(self) -> list[Moment]:
        return self._close(dict.fromkeys(self._earliest, END_OF_TIME))

    def state(self) -> dict[str, Any]:
        rows = [list(row) for row in stored.to_rows(self._gather())]
        state = State(FORMAT, spell(self.length), self.params.moments.detector, list(self._feeds.values()), rows)  # type: ignore[arg-type]
        return msgspec.to_builtins(state)

    def _open_at(self, time: float) -> int:
        return int((time - self.lateness) // self.length)

    def _begin(self, event: str | None) -> Feed:
        if len(self._feeds) == stored.MOST_EVENTS:
            raise InputError(f"A stream may have {stored.MOST_EVENTS:,} events. Split it, or drop its event column.")
        return self._feeds.setdefault(event, Feed(event))

    def _follow(self, feed: Feed, time: int, post: str, now: float | None) -> None:
        """Move the head to this post, unless it is a jump in time: that takes several posts in a row."""
        head, reach = feed.head, self.length + self.lateness
        if head is not None and time <= head + reach:
            if feed.ahead:
                feed.ahead = []
            if time <= head:
                return
            head = time
        else:
            into_the_future = now is not None and head is not None and head <= now + reach < time
            if into_the_future or ((time, post) in feed.ahead and not post.startswith(MADE)):
                return
            feed.ahead = sorted([*feed.ahead, (time, post)])
            if len(feed.ahead) < SEVERAL:
                return
            head = feed.ahead[0][0]
            while feed.ahead and feed.ahead[0][0] <= head + reach:
                head = feed.ahead.pop(0)[0]
        feed.head = head
        feed.first_open = max(feed.first_open, self._open_at(head))

    def _set_lag(self, feed: Feed, now: float) -> None:
        """An unconfirmed post may keep a stream near the present, but one stray cannot bring an archive there."""
        times = [] if feed.head is None else [feed.head]
        if feed.head is None or feed.lag is not None:
            times += [time for time, _ in feed.ahead]
        near = max(NEAR_WINDOWS * self.length, USUAL_LATENESS)
        lags = [now - time for time in times if -self.length - self.lateness <= now - time <= near]
        feed.lag = max(0, min(lags)) if lags else None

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
        self._open = [posts.filter(~closing)]
        self._earliest = self._survey(self._open[0])
        return moments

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


def without_deleted(posts: pl.DataFrame, deleted: Sequence[str]) -> pl.DataFrame:
    return posts.filter(~deleted_rows(posts, deleted))


def advance(
    state: object, posts: pl.DataFrame, params: Params, now: datetime | None = None, deleted: Sequence[str] = ()
) -> tuple[dict[str, Any], list[Moment], int]:
    """One piece of a stream: the next state, the moments of the windows that closed, and how many posts were late.

    `now` closes the windows that are over by then, unless it comes with posts so old that they must be a replay.
    """
    stream = Stream(params, state)
    time = now.timestamp() if now else None
    moments = stream.push(posts, time, deleted)
    if time is not None and (posts.is_empty() or (posts["time"].dt.epoch("s") > time - LONG_SILENCE).any()):
        moments += stream.close_until(time)
    return stream.state(), moments, stream.late
