"""How well detectors find the onsets of stories, and constants for `adaptive` chosen without the event being scored."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple

import polars as pl
from msgspec.structs import replace

from hearsay.params.detectors import AdaptiveParams, Detectors
from hearsay.posts.table import conform
from hearsay.timeline.detectors.adaptive import Adaptive
from hearsay.timeline.detectors.novelty import Novelty, Vocabulary
from hearsay.timeline.detectors.samples import sample_windows
from hearsay.timeline.moments import DETECTORS, count_windows
from hearsay.timeline.windows import Window, window_index

LENGTH = 300
GRID = {"lively": (0.1, 0.2, 0.35, 0.6), "reports": (2, 2.5, 3, 3.5, 4)}
BUDGET = 300  # windows that may be flagged in PHEME-5


class Series(NamedTuple):
    """One stream's windows that hold a post, with what is new in each, which no constant in params.yaml changes."""

    indices: list[int]
    windows: list[Window]
    novelties: list[Novelty]

    @classmethod
    def of(cls, indices: list[int], windows: Iterable[Window]) -> "Series":
        vocabulary, bare, novelties = Vocabulary(), [], []
        for window in windows:
            novelties.append(vocabulary.observe(window.sample) if window.sample else Novelty())
            bare.append(window._replace(sample=None))
        return cls(indices, bare, novelties)

    def flagged(self, name: str, params: Detectors) -> set[int]:
        detector = DETECTORS[name]()
        if isinstance(detector, Adaptive):
            pairs = zip(self.windows, self.novelties, strict=True)
            reasons = [detector.judge(window, novelty, params.adaptive) for window, novelty in pairs]
        else:
            reasons = [detector.step(window, params) for window in self.windows]
        return {index for index, reason in zip(self.indices, reasons, strict=True) if reason}


class Score(NamedTuple):
    flagged: int
    found: int
    onsets: int


def series(posts: pl.DataFrame) -> Series:
    """One event's posts, of which only the ids, times and texts are seen, in 5-minute windows."""
    posts = conform(posts.select("id", "time", "text")).sort("time", "id")
    counted = count_windows(posts, LENGTH)
    rows = counted.select("count", (pl.col("index").diff() - 1).fill_null(0), "covered").iter_rows()
    windows = (Window._make((*row, sample)) for row, sample in zip(rows, sample_windows(posts, counted), strict=True))
    return Series.of(counted["index"].to_list(), windows)


def story_onsets(posts: pl.DataFrame) -> list[int]:
    """The window of each story's first source post."""
    return posts.drop_nulls("story").group_by("story").agg(window_index(LENGTH).min())["time"].sort().to_list()


def score(flagged: set[int], onsets: list[int]) -> Score:
    """An onset is found if its window or the next is flagged."""
    return Score(len(flagged), sum(onset in flagged or onset + 1 in flagged for onset in onsets), len(onsets))


def total(scores: Iterable[Score]) -> Score:
    return Score(*map(sum, zip(*scores, strict=True)))


def candidates(params: Detectors) -> Iterator[Detectors]:
    for values in product(*GRID.values()):
        yield replace(params, adaptive=replace(params.adaptive, **dict(zip(GRID, values, strict=True))))


def choose(scores: Mapping[AdaptiveParams, Mapping[str, Score]], budgets: Mapping[str, float]) -> AdaptiveParams:
    """The constants that find most onsets in the events of `budgets`, flagging no more windows than those allow."""

    def merit(constants: AdaptiveParams) -> tuple[float, int, int]:
        flagged, found, _ = total(scores[constants][event] for event in budgets)
        return -max(0, flagged - sum(budgets.values())), found, -flagged

    return max(scores, key=merit)
