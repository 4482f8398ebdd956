"""Each event's timeline: its posts as bars, and where its episodes lie among them."""

from datetime import UTC, datetime, tzinfo
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.durations import DAY, HOUR, MINUTE, seconds
from hearsay.posts.table import spell_time
from hearsay.report.bars import bars
from hearsay.report.episodes import Episode, group_episodes
from hearsay.report.wording import utc_offset
from hearsay.result import Moment, Result

MOST_BARS = 240
MOST_TICKS = 14
MOST_MARKS = 300
# Replies trickle in for weeks. Up to this share of the posts may fall off each end of a chart.
TAIL = 0.02
TICK_STEPS = (
    [MINUTE * n for n in (1, 2, 5, 15, 30)] + [HOUR * n for n in (1, 2, 3, 6, 12)] + [DAY * 2**n for n in range(22)]
)


class Mark(NamedTuple):
    """An episode on its chart. `left` and `width` are percentages, and the largest episode has `size_rank` 0."""

    episode: Episode
    anchor: str
    number: int
    size_rank: int
    left: float
    width: float
    clearance: float  # from the nearest larger episode, which says if there is room for its number


class Tick(NamedTuple):
    left: float
    label: str
    major: bool  # a narrow screen has room for only these


class Chart(NamedTuple):
    event: str | None
    posts: int
    period: tuple[str, str]
    outside: int  # posts before or after the period
    bar_seconds: int
    bar_count: int
    peak: int
    path: str
    flagged_path: str
    ticks: list[Tick]
    episodes: int
    marks: list[Mark]
    overall: Moment | None


def charts(timeline: pl.DataFrame, result: Result, zone: tzinfo = UTC) -> list[Chart]:
    """One for each event, the largest first."""
    episodes: dict[str | None, list[Episode]] = {}
    for episode in group_episodes(result["moments"]):
        episodes.setdefault(episode.event, []).append(episode)
    overall = {moment["event"]: moment for moment in result.get("overall", [])}
    events = sorted(timeline.sort("event", "start").partition_by("event"), key=lambda windows: -windows["count"].sum())
    return [
        _chart(
            number, windows, seconds(result["windows"][event or ""]), episodes.get(event, []), overall.get(event), zone
        )
        for number, windows in enumerate(events)
        for event in windows["event"].head(1)
    ]


def _chart(
    number: int, windows: pl.DataFrame, window: int, episodes: list[Episode], overall: Moment | None, zone: tzinfo
) -> Chart:
    starts, counts = windows["start"].dt.epoch("s").to_numpy(), windows["count"].cast(pl.Int64).to_numpy()
    flagged = windows["flagged"].to_numpy()
    first, last = _extent(starts, counts)
    step = window * ((last - first) // window // MOST_BARS + 1)
    bar_count = (last - first) // step + 1
    end = first + bar_count * step
    inside = (starts >= first) & (starts < end)
    heights, flagged_heights = (
        np.bincount((starts[rows] - first) // step, counts[rows], bar_count).astype(np.int64)
        for rows in (inside, inside & flagged)
    )
    return Chart(
        event=windows["event"][0],
        posts=int(counts.sum()),
        period=(spell_time(first), spell_time(end)),
        outside=int(counts[~inside].sum()),
        bar_seconds=step,
        bar_count=bar_count,
        peak=int(heights.max()),
        path=bars(heights),
        flagged_path=bars(heights * (flagged_heights > 0)),
        ticks=_ticks(first, end, zone),
        episodes=len(episodes),
        marks=_marks(number, episodes, first, end),
        overall=overall,
    )


def _extent(starts: NDArray[np.int64], counts: NDArray[np.int64]) -> tuple[int, int]:
    """The first and last window to draw. A long tail may take only a quarter as much room as the rest."""
    share = counts.cumsum() / counts.sum()
    core = starts[(share > TAIL) & (share - counts / counts.sum() < 1 - TAIL)]
    margin = max(np.ptp(core) // 4, 6 * HOUR)
    shown = starts[(starts >= core[0] - margin) & (starts <= core[-1] + margin)]
    return int(shown[0]), int(shown[-1])


def _marks(chart: int, episodes: list[Episode], first: int, end: int) -> list[Mark]:
    """The largest episodes, in time order."""
    largest = sorted(range(len(episodes)), key=lambda place: -episodes[place].posts)[:MOST_MARKS]
    marks: list[Mark] = []
    for size_rank, place in enumerate(largest):
        episode = episodes[place]
        left, right = (
            _percent(datetime.fromisoformat(t).timestamp(), first, end) for t in (episode.start, episode.end)
        )
        clearance = min((abs(mark.left + mark.width / 2 - (left + right) / 2) for mark in marks), default=100)
        anchor = f"episode-{chart}-{place + 1}"
        marks.append(Mark(episode, anchor, place + 1, size_rank, left, round(right - left, 2), clearance))
    return sorted(marks, key=lambda mark: mark.number)


def _ticks(first: int, end: int, zone: tzinfo) -> list[Tick]:
    """At round times of the reader's clock. Midnight is labelled with its day."""
    step = next(step for step in TICK_STEPS if (end - first) / step <= MOST_TICKS)
    major = step if (end - first) / step <= MOST_TICKS / 2 else 2 * step
    day_spelling = "%d %b" if end - first < 365 * DAY else "%b %Y"
    ticks = []
    for clock in range(first + _offset(first, zone) + step - 1, end + _offset(end, zone) + step - 1, step):
        clock -= clock % step
        shown = datetime.fromisoformat(spell_time(clock))
        label = f"{shown:%H:%M}" if clock % DAY else shown.strftime(day_spelling).lstrip("0")
        time = clock - _offset(clock - _offset(first, zone), zone)
        ticks.append(Tick(_percent(time, first, end), label, clock % major == 0))
    return ticks


def _offset(time: int, zone: tzinfo) -> int:
    return utc_offset(spell_time(time), zone)


def _percent(time: float, first: int, end: int) -> float:
    return round(100 * (time - first) / (end - first), 2)
