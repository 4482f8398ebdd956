"""The default detector. It flags a clear rise, a new claim, or a lesser sign of either while the talk is moving."""

from typing import ClassVar

from msgspec import field

from hearsay.params.detectors import AdaptiveParams, Detectors
from hearsay.timeline.detectors.detector import Amount, Detector, Tally, spell_posts
from hearsay.timeline.detectors.novelty import ANSWERS, Novelty, Surge, Vocabulary
from hearsay.timeline.detectors.volume import Rise, Volume
from hearsay.timeline.windows import Window

FEWEST_POSTS = 8
LARGE = 500  # so many posts always hold something new, and are enough for a clear sign
FURTHER = 1.5  # standard deviations above the last windows, for a burst to count as rising again
MOVEMENT_WEIGHT = 0.1
MOST_SURPRISE = 4  # that one window adds to the movement
GROWTH = 1.5  # in fresh posts, for a lesser sign straight after a moment


class Adaptive(Detector, tag="adaptive"):
    reads_text: ClassVar[bool] = True

    volume: Volume = field(default_factory=Volume)
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    in_burst: bool = False  # a rise was flagged, and the count has not yet come back to its level
    movement: Amount = 0  # the recent mean surprise, which stays near 0 while the same things are being said
    fresh_shown: Tally = 0  # the fresh posts of the last window, if it was a moment

    def step(self, window: Window, params: Detectors) -> str | None:
        novelty = self.vocabulary.observe(window.texts) if window.texts else Novelty()
        return self.judge(window, novelty, params.adaptive)

    def judge(self, window: Window, novelty: Novelty, params: AdaptiveParams) -> str | None:
        """The part of a step that the constants decide."""
        rise = self.volume.observe(window, params)
        if window.gap:
            self.in_burst, self.fresh_shown = self.in_burst and window.gap == 1, 0
            self.movement *= (1 - MOVEMENT_WEIGHT) ** window.gap

        if self.in_burst:
            rose = rise.size > params.rise and rise.step > FURTHER
        else:
            rose = max(rise.size, rise.sustained) > params.rise
        claimed = novelty.claim.surprise > params.claim
        if not claimed:  # one new claim does not show that more are coming
            surprise = min(max(novelty.turn.surprise, 0), MOST_SURPRISE)
            self.movement += MOVEMENT_WEIGHT * (surprise - self.movement)
        says_more = novelty.fresh >= max(params.fresh_posts, GROWTH * self.fresh_shown)
        alert = says_more and self.movement >= params.moving and window.posts < LARGE

        reasons = []
        if rose or (alert and rise.size > params.small_rise and rise.step > 0):
            reasons.append(_spell_rise(window.posts, rise))
        if claimed:
            reasons.append(_spell_surge(novelty.claim))
        elif alert and novelty.turn.surprise > params.small_surprise:
            reasons.append(_spell_surge(novelty.turn))
        if reasons and not (rose or claimed):
            reasons.append("several posts say something new")

        flagged = bool(reasons) and window.posts >= FEWEST_POSTS
        self.in_burst = (rose and flagged) or (self.in_burst and rise.size > 0)
        self.fresh_shown = novelty.fresh if flagged else 0
        return "; ".join(reasons) if flagged else None


def _spell_rise(count: int, rise: Rise) -> str:
    expected = round(rise.expected)
    usual = {0: "almost none were", 1: "1 was"}.get(expected, f"{expected:,} were")
    return f"{spell_posts(count)} where {usual} expected"


def _spell_surge(surge: Surge) -> str:
    if surge.terms[0].startswith(ANSWERS):
        return f"{surge.share:.0%} of the posts turn to answer {surge.terms[0]}"
    said = ", ".join(f"“{term}”" for term in surge.terms if not term.startswith(ANSWERS))
    return f"{surge.share:.0%} of the posts turn to {said}"
