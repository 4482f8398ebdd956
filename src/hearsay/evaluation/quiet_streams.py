"""False alarms on a stream where nothing happens, and events planted in it.

Three days of 5-minute windows, with counts from Poisson(level x (1 + 0.5 sin(2 pi t / day)) x lognormal(0, 0.1)) and
texts from one fixed pool.
"""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
import polars as pl

from hearsay.evaluation.onsets import Series
from hearsay.timeline.detectors.samples import SAMPLE, sample_windows
from hearsay.timeline.windows import Sample, Window

LEVELS = (10, 100, 10_000)
TRICKLES = (0.3, 1)
DAY = 288
WINDOWS = 3 * DAY
WARM_UP = 48
HOUR = 12
PLANTED = range(WARM_UP + 2, WINDOWS - HOUR, 31)  # meets every part of the daily cycle
CLAIM_SHARE = 0.2
SECOND_BURST_LEVEL = 1_000
SECOND_BURST_STEP = 1.6


class Alarms(NamedTuple):
    """Shares: of the planted events, of the windows in the rest of their hours, and of all windows but their starts."""

    found: float
    on_decays: float
    false: float


def simulate(
    level: float, pool: pl.DataFrame, seed: int, plant: str | None = None, claims: Sequence[pl.DataFrame] = ()
) -> Series:
    """What is planted is one of these.

    A "rise" is threefold, and decays over an hour. A "claim" is an hour of posts drawn from one of `claims`.
    """
    random = np.random.default_rng([seed, int(level)])
    rates = _rates(level, random)
    planted: dict[int, int] = {}
    for start in PLANTED:
        if plant == "rise":
            rates[start : start + HOUR] *= np.linspace(3, 1, HOUR, endpoint=False)
        elif plant == "claim":
            planted |= dict.fromkeys(range(start, start + HOUR), int(random.integers(len(claims))))

    counts = random.poisson(rates)
    sizes, firsts = counts.clip(max=SAMPLE), np.cumsum([len(pool), *map(len, claims)])
    rows = []
    for index, size in enumerate(sizes.tolist()):
        claimed = random.binomial(size, CLAIM_SHARE) if index in planted else 0
        rows.append(random.integers(len(pool), size=size - claimed))
        if claimed:
            rows.append(firsts[planted[index]] + random.integers(len(claims[planted[index]]), size=claimed))
    windows = pl.DataFrame({"first_row": sizes.cumsum() - sizes, "count": sizes}).filter(sizes > 0)
    return _series(counts, sample_windows(pl.concat([pool, *claims], rechunk=True)[np.concatenate(rows)], windows))


def second_bursts(seed: int) -> Series:
    """Times alone. Each planted window's rate steps up from the last, three to nine windows into a burst's decay."""
    random = np.random.default_rng([seed, SECOND_BURST_LEVEL])
    factors = np.ones(WINDOWS)
    for start in PLANTED:
        first, peak, lifetime = start - random.integers(3, 10), random.uniform(3, 10), random.uniform(3, HOUR)
        factors[first:] += (peak - 1) * np.exp(-np.arange(WINDOWS - first) / lifetime)
        step = SECOND_BURST_STEP * factors[start - 1] - factors[start]
        factors[start:] += step * np.exp(-np.arange(WINDOWS - start) / lifetime)
    return _series(random.poisson(factors * _rates(SECOND_BURST_LEVEL, random)), repeat(None))


def _rates(level: float, random: np.random.Generator) -> np.ndarray:
    return level * (1 + 0.5 * np.sin(2 * np.pi * np.arange(WINDOWS) / DAY)) * random.lognormal(0, 0.1, WINDOWS)


def _series(counts: np.ndarray, samples: Iterable[Sample | None]) -> Series:
    indices = np.flatnonzero(counts)
    gaps = np.diff(indices, prepend=indices[0] - 1) - 1
    rows = zip(counts[indices].tolist(), gaps.tolist(), samples, strict=False)
    return Series.of(indices.tolist(), (Window(count, gap, sample=sample) for count, gap, sample in rows))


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
