"""In plain words: why a telling has its verdict, and what moved its score."""

import re
from collections import defaultdict

import numpy as np

from hearsay.scoring.priorities import DISCOUNTS
from hearsay.scoring.signals import SIGNALS
from hearsay.scoring.situations import Situation
from hearsay.scoring.verdicts import UNDECIDED, Calibration, Chances
from hearsay.stories.layout import Floats

_FINDINGS = (
    "It does not read like a rumour about breaking news.",
    "It reads like a rumour, and is told and received as true ones are.",
    "It reads like a rumour, and is told and received as false ones are.",
    "It reads like a rumour, and is told and received like those that are never settled.",
)
_LACKING = {
    Situation.REPLIES: "few replies or none",
    Situation.AUTHORS: "no author data",
    Situation.COMPANY: "few other claims beside it",
}
_NOTABLE_PULL, _NOTABLE_DISCOUNT = 0.02, 0.35
_SIGNALS_SHOWN = 4

# For each signal, what is said of more of it than usual and of less. Some signals share their words.
_FINDING = [[re.sub(r"\{(.*?)\|(.*?)\}", side, signal.words) for side in (r"\1", r"\2")] for signal in SIGNALS]


def reason(verdict: int, rumour: float | None, situation: int, calibration: Calibration) -> str:
    if verdict != UNDECIDED:
        right = calibration.precisions[verdict]
        return f"{_FINDINGS[verdict]} On unseen events this verdict was right {right:.0%} of the time on such input."
    if rumour is None:
        return "This model saw no threads that were not rumours, so its verdicts could not be checked."
    # Which way it leans is left unsaid: that would be read as a verdict.
    found = "It reads like a rumour" if rumour >= 0.5 else "It is probably not a rumour about breaking news"
    lacking = [words for part, words in _LACKING.items() if not situation & part.value]
    return f"{found}, but the signs are too weak for a verdict." + f" It has {', and '.join(lacking)}." * bool(lacking)


def in_words(rumour: float | None, unusual: Floats, doubt: Floats, taken: Chances) -> list[str]:
    """What moved one telling's score. The veracity head is a sum, so `doubt` is each signal's exact part in it."""
    said = []
    if rumour is not None:
        said.append(f"Its wording, and that of the posts around it, put the chance of a rumour at {rumour:.0%}.")
    pulls: dict[str, float] = defaultdict(float)
    for place in np.argsort(-np.abs(doubt))[: 2 * _SIGNALS_SHOWN].tolist():
        pulls[_FINDING[place][int(unusual[place] < 0)]] += doubt[place]
    for finding, pull in sorted(pulls.items(), key=lambda item: -abs(item[1]))[:_SIGNALS_SHOWN]:
        if abs(pull) >= _NOTABLE_PULL:
            said.append(f"{finding}, which counts {'against it' if pull > 0 else 'in its favour'}.")
    lowering = (discount for discount, share in zip(DISCOUNTS, taken, strict=True) if share >= _NOTABLE_DISCOUNT)
    return said + [f"{discount}, which lowers its priority." for discount in lowering]
