"""How many posts a window should hold, going by the windows before it."""

from math import copysign, log, sqrt
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from hearsay.params.detectors import AdaptiveParams
from hearsay.timeline.detectors.detector import Amount, Tally
from hearsay.timeline.windows import Window

LEAST_EXPECTED = 0.3
STEADY = 4  # a stream of this many posts a window does not fall silent by chance
DIPS = 3  # a gap in collection cuts into two windows, so it takes three to show that the level fell
JITTER_WEIGHT = 0.02
JITTER_ALLOWED = 0.4  # its estimate wanders this far on a stream that is no noisier than assumed

Signed = Annotated[float, Meta(ge=-1e30, le=1e30)]


class Rise(NamedTuple):
    """In standard deviations: above `expected`, the same with the last window, and above the last two windows."""

    expected: float
    size: float
    sustained: float
    step: float


def deviations(count: float, expected: float, noise: float) -> float:
    """The signed root of the negative binomial deviance, which is near normal for small and large counts alike."""
    expected, shape = max(expected, LEAST_EXPECTED), noise**-2
    deviance = 2 * (count * log(count / expected) - (count + shape) * log((count + shape) / (expected + shape)))
    return copysign(sqrt(max(deviance, 0)), count - expected)


class Volume(Struct, forbid_unknown_fields=True):
    level: Amount = 0
    windows: Amount = 0
    latest: tuple[Tally, Tally] = (0, 0)
    dips: Annotated[list[Tally], Meta(max_length=DIPS - 1)] = []
    last_size: Signed = 0
    change: Signed = 0
    jitter: Amount = 1  # the variance seen, over the variance assumed

    def observe(self, window: Window, params: AdaptiveParams) -> Rise:
        count = window.posts
        if not self.windows:  # collection began part of the way through this window
            self.level, self.windows, self.latest = 1 + (count - 1) / window.covered, window.covered, (0, count)
            return Rise(count, 0, 0, 0)
        if window.gap:
            self._pass_silence(window.gap, params)

        doubt = max(params.smoothing / 2, 1 / max(self.windows, 0.1))  # about the level itself
        spread = sqrt(max(1, self.jitter - JITTER_ALLOWED))
        size = deviations(count, self.level, params.noise) / sqrt(1 + doubt) / spread
        sustained = (size + min(self.last_size, size + 1)) / sqrt(2)
        rise = Rise(self.level, size, sustained, deviations(count, max(self.latest), params.noise) / spread)
        self._learn_jitter(count, params)
        self._learn_level(count, size, params)
        self.latest, self.last_size = (self.latest[1], count), size
        return rise

    def _pass_silence(self, gap: int, params: AdaptiveParams) -> None:
        """A sparse stream's silence lowers its level. A steady one's is a gap in collection, and says nothing."""
        if min(self.level, max(self.latest)) < STEADY:
            self.level *= min((1 - params.smoothing) ** gap, self.windows / (self.windows + gap))
            self.windows += gap
        self.latest = (self.latest[1] if gap == 1 else 0), 0
        self.last_size = 0

    def _learn_level(self, count: int, size: float, params: AdaptiveParams) -> None:
        """Neither a spike nor a dip may drag the level with it, and it drops at once when a burst is over."""
        self.windows += 1
        self.dips = [*self.dips, count] if size < -3 and count < self.level / 2 else []
        if len(self.dips) == DIPS:
            self.level, self.dips = max(self.dips), []
        elif not self.dips:
            self.level += max(params.smoothing, 1 / self.windows) * (min(count, 3 * self.level + 10) - self.level)

    def _learn_jitter(self, count: int, params: AdaptiveParams) -> None:
        """Noise makes one change undo the last, and a trend does not, so their product measures the noise alone."""
        before = self.latest[1]
        change = 0.0
        if before:
            mean = (count + before) / 2
            change = (count - before) / sqrt(mean + (params.noise * mean) ** 2)
        if before and self.latest[0]:
            limit = 6 * max(1, self.jitter)
            zigzag = min(max(-change * self.change, -limit), limit)
            self.jitter = max(0, self.jitter + JITTER_WEIGHT * (zigzag - self.jitter))
        self.change = change
