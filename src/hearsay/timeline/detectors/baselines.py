"""The two detectors that Han & Ciravegna compare theirs with, as they describe them, and one that flags everything."""

from bisect import bisect_left
from math import sqrt
from typing import Annotated

from msgspec import Meta, field

from hearsay.params.detectors import Detectors
from hearsay.timeline.detectors.detector import Amount, Detector, Tally, spell_posts
from hearsay.timeline.windows import Window

Histogram = Annotated[list[Tally], Meta(min_length=1, max_length=100_000)]


class Hsieh(Detector, tag="hsieh"):
    """Hsieh et al. 2012: a moving threshold, from the mean and deviation of the counts up to this one."""

    windows: Tally = 0
    total: Tally = 0
    squares: Amount = 0

    def step(self, window: Window, params: Detectors) -> str | None:
        self.windows += window.gap + 1
        self.total += window.posts
        self.squares += window.posts**2
        mean = self.total / self.windows
        deviation = sqrt(max(self.squares / self.windows - mean**2, 0))
        threshold = params.hsieh.alpha * (mean + params.hsieh.beta * deviation)
        if self.windows > 1 and window.posts > threshold:
            return f"{spell_posts(window.posts)}, above the moving threshold of {threshold:,.1f}"
        return None


class Zubiaga(Detector, tag="zubiaga"):
    """Zubiaga et al. 2012: a count that is higher than most of the earlier ones."""

    # The counts so far in rising order, and how many windows had each. To fill these takes five billion posts.
    counts: Histogram = field(default_factory=lambda: [0])
    windows: Histogram = field(default_factory=lambda: [0])

    def __post_init__(self) -> None:
        if len(self.counts) != len(self.windows):
            raise ValueError("each count needs its number of windows")

    def step(self, window: Window, params: Detectors) -> str | None:
        self.windows[0] += window.gap
        place = bisect_left(self.counts, window.posts)
        earlier, lower = sum(self.windows), sum(self.windows[:place])
        if self.counts[place : place + 1] != [window.posts]:
            self.counts.insert(place, window.posts)
            self.windows.insert(place, 0)
        self.windows[place] += 1
        if earlier and lower / earlier > params.zubiaga.share:
            return f"{spell_posts(window.posts)}, more than in {lower / earlier:.0%} of the earlier windows"
        return None


class Every(Detector, tag="every"):
    def step(self, window: Window, params: Detectors) -> str | None:
        return f"{spell_posts(window.posts)}, and every window is shown"
