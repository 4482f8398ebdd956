"""Steps from one window to the next, which show in a busy stream whatever an earlier burst did to its level."""

from math import log, sqrt
from typing import Annotated

from msgspec import Meta, Struct

from hearsay.params.detectors import AdaptiveParams
from hearsay.timeline.detectors.detector import Amount, Tally
from hearsay.timeline.windows import Window

BUSY = 100  # with fewer posts, chance hides any step that is not a rise above the level too
REMEMBERED = 3
PEAK_MEMORY = 0.95
DECAYED = 0.8  # of the peak
LEAST_NOISE = 0.04
NOISE_WEIGHT = 0.03
OUTLIER = 5  # times the variance: the most that one change may teach


class Steps(Struct, forbid_unknown_fields=True):
    latest: Annotated[list[Annotated[int, Meta(ge=1, le=10**15)]], Meta(max_length=REMEMBERED)] = []
    peak: Amount = 0
    variance: Amount = 0.01  # of the log of the rate, beyond what chance gives a count
    changes: Tally = 0

    def observe(self, window: Window, level: float, in_burst: bool, params: AdaptiveParams) -> float | None:
        """The count that this window stepped up from, if it did."""
        if window.gap:
            self.latest = []
        before = self._stepped_from(window.posts, level, in_burst, params) if len(self.latest) > 1 else None
        if self.latest and not in_burst:
            self._learn(window.posts, self.latest[-1])
        self.latest = [*self.latest, window.posts][-REMEMBERED:]
        self.peak = max(window.posts, PEAK_MEMORY * self.peak)
        return before if window.posts >= BUSY else None

    def _stepped_from(self, count: int, level: float, in_burst: bool, params: AdaptiveParams) -> float | None:
        last, most = self.latest[-1], max(self.latest)
        windows, needed = 1, params.step
        if 2 * last < min(most, level):  # a gap in collection, whose end is no news
            before: float = most
        elif (in_burst and last < most) or max(self.latest[-2:]) < DECAYED * max(self.peak, level):
            before, needed = last, params.step_in_decay  # it should have gone on falling
        elif in_burst or last > 2 * min(self.latest):
            before = last
        else:
            before, windows = sum(self.latest) / len(self.latest), len(self.latest)
        variance = max(self.variance, LEAST_NOISE**2)
        spread = sqrt(1 / count + variance + (1 / before + variance) / windows)
        return before if log(count / before) > needed * spread else None

    def _learn(self, count: int, last: int) -> None:
        by_chance = (1 / count + 1 / last) / 2
        seen = min(log(count / last) ** 2 / 2, OUTLIER * (max(self.variance, LEAST_NOISE**2) + by_chance))
        self.changes += 1
        weight = max(NOISE_WEIGHT, 1 / (self.changes + 5))
        self.variance = max(0, self.variance + weight * (seen - by_chance - self.variance))
