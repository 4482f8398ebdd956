"""Table 1 and Algorithm 1 of Han & Ciravegna, "Rumour Detection on Social Media for Crisis Management" (2019).

docs/moments.md says how each ambiguous line was read.
"""

from itertools import pairwise
from math import sqrt
from typing import Annotated, NamedTuple

from msgspec import Meta, field

from hearsay.params.detectors import Detectors, HanParams
from hearsay.timeline.detectors.detector import Amount, Detector, Tally, spell_posts
from hearsay.timeline.windows import Window

STDEV_WINDOWS = 4


class Features(NamedTuple):
    ewm_mean: float
    theta: float
    psi: float


def features(s: list[float], params: HanParams) -> Features:
    """Table 1 for window i, from the latest values of EWM_MEAN, which end with s_i."""
    if len(s) == 1:
        return Features(s[0], 0, 0)
    d = [0.0] + [after - before for before, after in pairwise(s)]
    earlier = d[:-2][-params.span :]  # z_(i-1) is the mean of d_(i-2), d_(i-3)...
    z = sum(earlier) / len(earlier) if earlier else 0
    last = s[-STDEV_WINDOWS:]
    mean = sum(last) / len(last)
    std = sqrt(sum((value - mean) ** 2 for value in last) / (len(last) - 1))
    return Features(s[-1], s[-2] + std, params.blend * z + (1 - params.blend) * d[-1])


class Han(Detector, tag="han"):
    means: Annotated[list[Amount], Meta(max_length=200)] = field(default_factory=list)
    calibrated: Tally = 0  # windows so far, up to H
    total: Tally = 0  # posts in those windows
    diff_threshold: Amount = 0
    previous_count: Tally = 0
    previous_label: bool = False

    def step(self, window: Window, params: Detectors) -> str | None:
        self._pass_silence(window.gap, params.han)
        return self._label(window.posts, params.han)

    def _label(self, count: int, params: HanParams) -> str | None:
        s = (1 - params.alpha) * self.means[-1] + params.alpha * count if self.means else count
        self.means = [*self.means, s][-_remembered(params) :]
        ewm_mean, theta, psi = features(self.means, params)

        if self.calibrated < params.calibration:  # lines 3 to 7
            self.calibrated += 1
            self.total += count
            self.diff_threshold = max(self.diff_threshold, theta)
        threshold = min(self.total / self.calibrated, params.threshold_cap)

        why = None
        if len(self.means) > 1 and count > threshold and count > params.least_count:  # lines 8 to 10
            if self.previous_label:
                if ewm_mean >= theta or self.previous_count <= count:  # lines 12 and 13
                    why = "and the rise goes on"
            elif ewm_mean > theta and psi > self.diff_threshold:  # lines 15 and 16
                why = f"and the moving average rose by {psi:,.1f} where {self.diff_threshold:,.1f} is needed"
        self.previous_count, self.previous_label = count, why is not None
        return why and f"{spell_posts(count)}, {why}"

    def _pass_silence(self, gap: int, params: HanParams) -> None:
        """After calibration an empty window only shrinks EWM_MEAN, so any number of them take one step."""
        while gap and self.calibrated < params.calibration:
            self._label(0, params)
            gap -= 1
        if gap and self.means:
            kept = range(max(1, gap - _remembered(params)), gap + 1)
            self.means += [self.means[-1] * (1 - params.alpha) ** windows for windows in kept]
            self.previous_count, self.previous_label = 0, False


def _remembered(params: HanParams) -> int:
    return max(params.span + 3, STDEV_WINDOWS)
