"""Calibration and the thresholds of verdicts, from predictions on training events that a member did not see."""

from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize

from hearsay.params.verifier import Verdicts
from hearsay.scoring.situations import SITUATIONS, Situation
from hearsay.scoring.verdicts import NEVER, Calibration, Chances, shifted, support, tempered
from hearsay.training.verifier.labels import UNKNOWN, Labels

Curve = tuple[float, ...]

_FEWEST = 20  # tellings with a veracity, from which curves are fitted
_THRESHOLDS = np.arange(0.30, 1, 0.01).round(2)


def by_situation(
    rumour: np.ndarray, veracity: np.ndarray, situations: np.ndarray, labels: Labels, rule: Verdicts | None
) -> tuple[Calibration, ...]:
    """From the logits and the situation of each view of each thread: [view, thread]."""
    thread = np.broadcast_to(np.arange(situations.shape[1]), situations.shape)
    # Situations that differ in replies or authors share their curves, so that one more reply cannot make chances jump.
    company = (situations & Situation.COMPANY) > 0
    alone, together = (calibrate(rumour[rows], veracity[rows], labels.at(thread[rows])) for rows in (~company, company))

    def for_situation(situation: Situation) -> Calibration:
        if Situation.COMPANY not in situation:
            return alone  # there, thresholds that met the rule were right only 64% of the time on the next event
        if rule is None:
            return together
        own = situations == situation
        return allow_verdicts(together, together.chances(rumour[own], veracity[own]), labels.at(thread[own]), rule)

    return tuple(map(for_situation, SITUATIONS))


def calibrate(rumour_logits: np.ndarray, veracity_logits: np.ndarray, labels: Labels) -> Calibration:
    """Curves from logits to chances, with no verdict allowed yet."""
    known = labels.veracity != UNKNOWN
    if len(set(labels.telling[known])) < _FEWEST:
        return Calibration()
    of_rumour = _fit(partial(shifted, rumour_logits), labels.rumour, Calibration().rumour)
    return Calibration(of_rumour, _temper(veracity_logits[known], labels.veracity[known]))


def allow_verdicts(calibration: Calibration, chances: Chances, labels: Labels, rule: Verdicts) -> Calibration:
    """With a threshold for each verdict that meets the rule on these threads."""
    known = labels.veracity != UNKNOWN
    # A rumour of unknown veracity can only show `not_rumour` to be wrong. `likely_true` on a non-rumour is no error.
    counted = (np.ones_like(known), known, known | ~labels.rumour, known | ~labels.rumour)
    right = (~labels.rumour, *(labels.veracity == place for place in range(3)))
    found = [
        _threshold(strength[rows], is_right[rows], labels.at(rows), rule)
        for strength, rows, is_right in zip(support(chances).T, counted, right, strict=True)
    ]
    thresholds, precisions = zip(*found, strict=True)
    return replace(calibration, thresholds=thresholds, precisions=precisions)


def _temper(logits: np.ndarray, veracity: np.ndarray) -> Curve:
    """The curve by which the likeliest class is right as often as it says."""
    return _fit(lambda *curve: tempered(logits, *curve).max(1), logits.argmax(1) == veracity, Calibration().veracity)


def _fit(chances: Callable[..., Chances], happened: np.ndarray, start: Curve) -> Curve:
    """The likeliest curve. A slight penalty keeps it finite where there are no errors."""

    def loss(curve: np.ndarray) -> float:
        given = chances(*curve)
        surprise = -np.log(np.where(happened, given, 1 - given).clip(1e-12))
        return surprise.sum() + 0.02 * ((curve - start) ** 2).sum()

    bounds = [(0.05, None), (0, None), (None, None)][: len(start)]
    return tuple(minimize(loss, start, method="L-BFGS-B", bounds=bounds).x.round(3).tolist())


def _threshold(strength: np.ndarray, right: np.ndarray, labels: Labels, rule: Verdicts) -> tuple[float, float]:
    """The lowest threshold above which a verdict meets the rule, and how often it is right there."""
    for threshold in _THRESHOLDS:
        given = strength >= threshold
        stories, events = labels.story[given], labels.event[given]
        if len(set(stories)) < rule.stories or len(set(events)) < rule.events:
            break
        precision = right[given].mean()
        # Threads of one story are right or wrong together, and so, less often, are those of one event.
        error = max(_standard_error(right[given] - precision, groups) for groups in (stories, events))
        if precision - error >= rule.precision:
            return float(threshold), round(float(precision), 3)
    return NEVER, 0


def _standard_error(residuals: np.ndarray, groups: np.ndarray) -> float:
    """The cluster-robust standard error of a mean."""
    count = len(set(groups))
    return float(np.sqrt((np.bincount(groups, residuals) ** 2).sum() * count / max(count - 1, 1)) / len(residuals))
