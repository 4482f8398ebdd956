"""The default detector. It flags a rise, a step, a claim, reports in a conversation, or a new post in a trickle."""

from typing import ClassVar

from msgspec import field

from hearsay.params.detectors import AdaptiveParams, Detectors
from hearsay.timeline.detectors.detector import Amount, Detector, Tally, spell_posts
from hearsay.timeline.detectors.novelty import Novelty, Vocabulary
from hearsay.timeline.detectors.steps import Steps
from hearsay.timeline.detectors.trickle import Trickle
from hearsay.timeline.detectors.volume import Rise, Volume
from hearsay.timeline.windows import FEWEST_POSTS, Window

TRICKLE = 1  # a stream that expects fewer posts a window
LARGE = 500  # so many posts always hold something new, and are enough for a clear sign
FURTHER = 1.5  # standard deviations above the last windows, for a burst to count as rising again
CLEAR_RISE = 4  # standard deviations that need no new report
FIRST_WINDOWS = 12
CONVERSATION = 0.5  # the share of replies
MOVEMENT_WEIGHT = 0.1
MOST_SURPRISE = 4  # that one window adds to the movement
REPORT_MEMORY = 0.8  # what an unshown report counts for after one more window
NEW_IN_A_TRICKLE = "A post says something new in a quiet stream"


class Adaptive(Detector, tag="adaptive"):
    reads_text: ClassVar[bool] = True

    volume: Volume = field(default_factory=Volume)
    steps: Steps = field(default_factory=Steps)
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    trickle: Trickle = field(default_factory=Trickle)
    in_burst: bool = False  # a rise was flagged, and the count has not yet come back to its level
    shown: Tally = 0  # the count when a rise was last flagged
    movement: Amount = 0  # the recent mean surprise at who is being answered. It stays near 0 while that is steady
    reports: Amount = 0  # the new ones since the last moment
    just_flagged: bool = False

    def step(self, window: Window, params: Detectors) -> str | None:
        novelty = self.vocabulary.observe(window.sample) if window.sample else Novelty()
        return self.judge(window, novelty, params.adaptive)

    def judge(self, window: Window, novelty: Novelty, params: AdaptiveParams) -> str | None:
        """The part of a step that the constants decide."""
        if window.gap:
            self.in_burst, self.reports, self.just_flagged = self.in_burst and window.gap == 1, 0, False
            self.movement *= (1 - MOVEMENT_WEIGHT) ** window.gap
        self.movement += MOVEMENT_WEIGHT * (min(novelty.turn, MOST_SURPRISE) - self.movement)
        # Nothing is a surprise without a past, so a conversation starts as lively.
        is_starting = 0 < self.volume.windows < FIRST_WINDOWS and novelty.replies >= CONVERSATION
        is_lively = (is_starting or self.movement >= params.lively) and window.posts < LARGE
        reports = self.reports + novelty.reports

        last = self.volume.latest[1]
        rise = self.volume.observe(window, params)
        before = self.steps.observe(window, rise.expected, self.in_burst, params)
        # Replies come in clumps, so a lively conversation often swells a little with nothing new to say.
        needed = CLEAR_RISE if is_lively and not novelty.reports else params.rise
        rose = not self.in_burst and max(rise.size, rise.sustained) > needed
        if self.in_burst and rise.size > needed and rise.step > FURTHER:
            before, rose = last, not last
        elif self.in_burst and not before and window.posts >= 2 * self.shown and rise.step > 0:
            before = self.shown  # a steady climb never jumps

        reasons = []
        if rose:
            reasons.append(_spell_rise(window.posts, rise))
        elif before:
            reasons.append(f"{spell_posts(window.posts)}, up from {before:,.0f}")
        if novelty.claim and novelty.claim.surprises[0].nats > params.claim and window.posts >= FEWEST_POSTS:
            reasons.append(novelty.claim.spell())
        if is_lively and novelty.reports and reports >= params.reports and not self.just_flagged:
            reasons.append("several posts report something new" if reasons else "Several posts report something new")

        self.just_flagged = bool(reasons) and window.posts >= FEWEST_POSTS
        if self.just_flagged and (rose or before):
            self.in_burst, self.shown = True, window.posts
        elif rise.size <= 0:
            self.in_burst = False
        self.reports = 0 if self.just_flagged else novelty.reports + REPORT_MEMORY * self.reports
        is_trickle = rise.expected < TRICKLE and self.volume.windows > FIRST_WINDOWS
        if self.trickle.observe(novelty.unheard * is_trickle, window.gap + 1):
            return NEW_IN_A_TRICKLE
        return "; ".join(reasons) if self.just_flagged else None


def _spell_rise(count: int, rise: Rise) -> str:
    expected = round(rise.expected)
    usual = {0: "almost none were", 1: "1 was"}.get(expected, f"{expected:,} were")
    return f"{spell_posts(count)} where {usual} expected"
