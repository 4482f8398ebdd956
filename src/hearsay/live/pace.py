"""How far a stream has come, by its posts' own dates. Those may be wrong, so none counts beyond the clock."""

from collections.abc import Iterable
from typing import NamedTuple

from hearsay.durations import UNITS
from hearsay.live.state import BEFORE_TIME, Feed
from hearsay.sources import MADE
from hearsay.timeline.windows import SEVERAL

NEAR_WINDOWS = 12  # a stream at most this far behind the clock, or a minute, is near the present
WRONG_ZONE = UNITS["d"]  # a post that is further ahead of the clock says nothing of when it was written


class Pace(NamedTuple):
    """Times are seconds from the epoch."""

    length: int
    lateness: int

    def open_at(self, time: float) -> int:
        """The first window that is still open."""
        return int((time - self.lateness) // self.length)

    def follow(self, feed: Feed, posts: Iterable[tuple[int, int, str]], now: int, is_live: bool) -> set[int]:
        """Move the feed by each post's row, time and id, in order of arrival. Returns the rows that are late."""
        late: list[int] = []
        has_moved = False
        for row, time, post in posts:
            in_a_row = feed.behind
            if time // self.length >= feed.first_open:
                feed.behind = 0
            elif self._goes_back(feed, time):
                del late[max(0, len(late) - in_a_row) :]
            else:
                late.append(row)
                continue
            if time <= now:
                feed.heard = now
            elif feed.heard is not None and now - feed.heard < self.lateness:
                continue  # it would take a backlog to the present, while that is still being read
            if feed.head is not None and time <= min(now, feed.head + self.length + self.lateness):
                if feed.ahead:
                    feed.ahead, has_moved = [], True
                if time > feed.head:
                    self._move(feed, time)
                    has_moved = True
            elif time <= now + WRONG_ZONE:
                has_moved |= self._jump(feed, min(time, now), post) or time <= now or feed.head is None
        if has_moved and is_live:
            self._set_lag(feed, now)
        return set(late)

    def _move(self, feed: Feed, time: int) -> None:
        if feed.head is not None and time > feed.head + self.lateness:
            feed.leapt_from = feed.head
        feed.head, feed.first_open = time, max(feed.first_open, self.open_at(time))

    def _jump(self, feed: Feed, time: int, post: str) -> bool:
        """A jump in time takes several posts in a row."""
        if post.startswith(MADE) or all(post != other for _, other in feed.ahead):
            feed.ahead = sorted([*feed.ahead, (time, post)])
        if len(feed.ahead) < SEVERAL:
            return False
        head = feed.ahead[0][0]
        while feed.ahead and feed.ahead[0][0] <= head + self.length + self.lateness:
            head = feed.ahead.pop(0)[0]
        self._move(feed, head)
        return True

    def _goes_back(self, feed: Feed, time: int) -> bool:
        """A long step is taken back when several posts in a row go on from before it, in windows not yet judged.

        One is enough after a leap of more than a day, since no post of a stream is merely that late.
        """
        unjudged = feed.track.last + 1 if feed.track else BEFORE_TIME
        if feed.leapt_from is None or time // self.length < (
            first_open := max(unjudged, self.open_at(feed.leapt_from))
        ):
            feed.behind = 0
            return False
        feed.behind = 0 if (feed.head or 0) - time > WRONG_ZONE else (feed.behind + 1) % SEVERAL
        if not feed.behind:
            feed.head, feed.first_open, feed.leapt_from = feed.leapt_from, first_open, None
        return not feed.behind

    def _set_lag(self, feed: Feed, now: int) -> None:
        """An unconfirmed post may keep a stream near the present, but one stray cannot bring an archive there."""
        times = [] if feed.head is None else [feed.head]
        if feed.head is None or feed.lag is not None:
            times += [time for time, _ in feed.ahead]
        near = max(NEAR_WINDOWS * self.length, UNITS["m"])
        lags = [now - time for time in times if now - time <= near]
        feed.lag = max(0, min(lags)) if lags else None
