"""The two detectors that Han & Ciravegna compare theirs with, as they describe them, and one that flags everything."""

from math import sqrt
from typing import Annotated

from msgspec import Meta

from hearsay.detection.detector import Amount, Detector, Tally, spell_posts
from hearsay.detection.windows import Window
from hearsay.params.detectors import Detectors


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

    # How many windows had each count. So many different counts take five billion posts.
    windows: Annotated[dict[Tally, Tally], Meta(max_length=100_000)] = {}

    def step(self, window: Window, params: Detectors) -> str | None:
        self.windows[0] = self.windows.get(0, 0) + window.gap
        earlier = sum(self.windows.values())
        lower = sum(windows for count, windows in self.windows.items() if count < window.posts)
        self.windows[window.posts] = self.windows.get(window.posts, 0) + 1
        if earlier and lower / earlier > params.zubiaga.share:
            return f"{spell_posts(window.posts)}, more than in {lower / earlier:.0%} of the earlier windows"
        return None


class Every(Detector, tag="every"):
    def step(self, window: Window, params: Detectors) -> str | None:
        return f"{spell_posts(window.posts)}, and every window is shown"
