"""The default detector: a window's count against its moving average."""

from math import sqrt

from hearsay.detection.detector import Amount, Detector, spell_posts
from hearsay.detection.windows import Window
from hearsay.params.detectors import Detectors


class Adaptive(Detector, tag="adaptive"):
    level: Amount | None = None

    def step(self, window: Window, params: Detectors) -> str | None:
        if self.level is None:
            self.level = window.posts / window.covered
            return None
        expected = self.level * (1 - params.adaptive.smoothing) ** window.gap
        self.level = expected + params.adaptive.smoothing * (window.posts - expected)
        if window.posts - expected > params.adaptive.rise * sqrt(1 + expected + (0.1 * expected) ** 2):
            return f"{spell_posts(window.posts)} where {expected:,.0f} were expected"
        return None
