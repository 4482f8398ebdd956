"""False alarms on a stream where nothing happens, and events planted in it.

Three days of 5-minute windows, with counts from Poisson(level x (1 + 0.5 sin(2 pi t / day)) x lognormal(0, 0.1)) and
texts from one fixed pool.
"""

from typing import NamedTuple

import numpy as np

from hearsay.evaluation.onsets import Series
from hearsay.timeline.detectors.novelty import SAMPLE
from hearsay.timeline.windows import Texts, Window

LEVELS = (10, 100, 10_000)
DAY = 288
WINDOWS = 3 * DAY
WARM_UP = 48
HOUR = 12
PLANTED = range(WARM_UP + 2, WINDOWS - HOUR, 31)  # meets every part of the daily cycle
CLAIM_SHARE = 0.2


class Alarms(NamedTuple):
    """Shares: of the planted events, of the windows in the rest of their hours, and of all windows but their starts."""

    found: float
    on_decays: float
    false: float


def simulate(level: int, pool: Texts, seed: int, plant: str | None = None, claims: Texts | None = None) -> Series:
    """`plant` is "rise", for threefold rises that decay over an hour, or "claim", for an hour of one of `claims`."""
    random = np.random.default_rng([seed, level])
    time = np.arange(WINDOWS)
    rates = level * (1 + 0.5 * np.sin(2 * np.pi * time / DAY)) * random.lognormal(0, 0.1, WINDOWS)
    told: dict[int, list[str]] = {}
    for start in PLANTED:
        if plant == "rise":
            rates[start : start + HOUR] *= np.linspace(3, 1, HOUR, endpoint=False)
        elif plant == "claim" and claims:
            told |= dict.fromkeys(range(start, start + HOUR), claims.terms[random.integers(len(claims.terms))])
    counts = random.poisson(rates)
    indices = np.flatnonzero(counts).tolist()

    def window(index: int, gap: int) -> Window:
        size = min(counts[index], SAMPLE)
        claimed = random.binomial(size, CLAIM_SHARE) if index in told else 0
        drawn = random.integers(len(pool.terms), size=size - claimed).tolist()
        terms = [pool.terms[row] for row in drawn] + [told.get(index, [])] * claimed
        standalone = [pool.standalone[row] for row in drawn] + [True] * claimed
        return Window(int(counts[index]), gap, texts=Texts(terms, standalone))

    return Series.of(indices, map(window, indices, (np.diff(indices, prepend=indices[0] - 1) - 1).tolist()))


def false_alarms(flagged: set[int]) -> float:
    """The share of a quiet stream's windows that are flagged after its first four hours."""
    return sum(index >= WARM_UP for index in flagged) / (WINDOWS - WARM_UP)


def planted_alarms(flagged: set[int]) -> Alarms:
    """An event is found if its first or second window is flagged."""
    starts = {start + offset for start in PLANTED for offset in (0, 1)}
    decays = {start + offset for start in PLANTED for offset in range(2, HOUR)}
    others = set(range(WARM_UP, WINDOWS)) - starts
    found = sum(start in flagged or start + 1 in flagged for start in PLANTED)
    return Alarms(found / len(PLANTED), len(flagged & decays) / len(decays), len(flagged & others) / len(others))
