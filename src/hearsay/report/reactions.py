"""The split of stances over time among the replies and quotes of a story."""

from typing import NamedTuple

import numpy as np
import polars as pl

from hearsay.posts.table import STANCES
from hearsay.report.bars import bars
from hearsay.result import Story, Thread

BINS = 24
# The chart covers the first of these that holds most reactions, so that one late reply cannot flatten it.
SPANS = np.array([15, 30, 60, 120, 240, 480, 720, 1440, 2880, 10_080, 43_200, 525_600]) * 60
MOST = 0.8
DISPUTED = 0.15  # twice the share of replies that the model reads as denials anywhere


class Strip(NamedTuple):
    stance: str
    total: int
    peak: int  # the top of its scale
    path: str


class StanceChart(NamedTuple):
    """`strips` is empty when no reaction has a stance."""

    reactions: int
    span: int
    strips: list[Strip]


class Reactions:
    def __init__(self, threaded: pl.DataFrame, threads: list[Thread]) -> None:
        self.stances = {(thread["event"], thread["id"]): thread["stance"] for thread in threads}
        replies = (
            threaded.filter(pl.col("depth") > 0).group_by("event", "thread").agg("id", pl.col("time").dt.epoch("s"))
        )
        self.replies = {(event, thread): (ids, times) for event, thread, ids, times in replies.iter_rows()}

    def dispute(self, story: Story) -> bool:
        """Whether denials are more than the few that any long thread draws. A lone post's denial is always that."""
        if story["verdict"] == "likely_false":
            return True
        denials = {post["id"] for post in story["evidence"] if post["stance"] == "deny"}
        replies = 0
        for thread in story["threads"]:
            stances = self.stances[story["event"], thread]
            denials.update(post for post, stance in stances.items() if stance == "deny")
            replies += len(stances) - 1
        return len(denials) >= max(1, DISPUTED * replies)

    def of(self, story: Story) -> StanceChart:
        keys = [key for thread in story["threads"] if (key := (story["event"], thread)) in self.replies]
        stances = np.array([self.stances[key].get(post) or "" for key in keys for post in self.replies[key][0]])
        if not any(stances):
            return StanceChart(len(stances), 0, [])
        first_seen = np.datetime64(story["first_seen"].removesuffix("Z"), "s").astype(int)
        delays = np.concatenate([self.replies[key][1] for key in keys]) - first_seen
        span = int(SPANS[np.searchsorted(SPANS[:-1], np.quantile(delays, MOST, method="lower"))])
        bins = np.clip(delays * BINS // span, 0, BINS - 1)
        counts = {stance: np.bincount(bins[stances == stance], minlength=BINS) for stance in STANCES}
        # Most replies are comments. On their scale, the three stances that matter would be invisible.
        peak = max(2, *(counts[stance].max() for stance in ("support", "deny", "query")))
        strips = [Strip(stance, int(row.sum()), int(max(peak, row.max())), bars(row)) for stance, row in counts.items()]
        return StanceChart(len(stances), span, strips)
