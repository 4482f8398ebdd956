"""Calibration and the thresholds of verdicts, from predictions on training events that a member did not see."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize

from hearsay.params.verifier import Verdicts
from hearsay.training.story_labels import UNKNOWN, Labels, evened
from hearsay.verifier.verdicts import NEVER, Calibration, Chances, sigmoid, support, tempered

_FEWEST = 20  # threads from which a scale is fitted
_STANDARD_ERRORS = 1.28  # one-sided 90%
_THRESHOLDS = np.arange(0.30, 1, 0.01).round(2)

Pair = tuple[float, float]


def calibrate(rumour_logits: np.ndarray, veracity_logits: np.ndarray, labels: Labels) -> Calibration:
    """Curves from logits to chances, with no verdict allowed yet."""
    known = labels.veracity != UNKNOWN
    return Calibration(*_platt(rumour_logits, labels), *_temper(veracity_logits[known], labels.veracity[known]))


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


def _platt(logits: np.ndarray, labels: Labels) -> Pair:
    """A scale and a shift. The next event is no likelier to resemble a large one, so those count for less."""
    if len(logits) < _FEWEST:
        return 1, 0
    return _fit(lambda scale, shift: sigmoid(scale * logits + shift), labels.rumour, evened(labels.event, 0.5), (-5, 5))


def _temper(logits: np.ndarray, veracity: np.ndarray) -> Pair:
    """The scale and damping at which the likeliest class is right as often as it says."""
    if len(logits) < _FEWEST:
        return 1, 0
    return _fit(lambda *curve: tempered(logits, *curve).max(1), logits.argmax(1) == veracity, 1, (0, 5))


def _fit(chances: Callable[[float, float], np.ndarray], happened: np.ndarray, weights: Any, bounds: Pair) -> Pair:
    """A scale, and a second number within `bounds`. A slight penalty keeps them modest where there are no errors."""

    def loss(pair: np.ndarray) -> float:
        given = chances(*pair)
        surprise = -np.log(np.where(happened, given, 1 - given).clip(1e-12))
        return (weights * surprise).sum() + 0.02 * ((pair - (1, 0)) ** 2).sum()

    scale, second = minimize(loss, (1, 0), method="L-BFGS-B", bounds=((0.05, 50), bounds)).x
    return round(float(scale), 3), round(float(second), 3)


def _threshold(strength: np.ndarray, right: np.ndarray, labels: Labels, rule: Verdicts) -> Pair:
    """The lowest threshold above which a verdict meets the rule, and how often it is right there."""
    for threshold in _THRESHOLDS:
        given = strength >= threshold
        stories, events = labels.story[given], labels.event[given]
        if len(set(stories)) < rule.stories or len(set(events)) < rule.events:
            break
        precision = right[given].mean()
        # Threads of one story are right or wrong together, and so, less often, are those of one event.
        error = max(_standard_error(right[given] - precision, groups) for groups in (stories, events))
        if precision - _STANDARD_ERRORS * error >= rule.precision:
            return float(threshold), round(float(precision), 3)
    return NEVER, 0


def _standard_error(residuals: np.ndarray, groups: np.ndarray) -> float:
    """The cluster-robust standard error of a mean."""
    count = len(set(groups))
    return float(np.sqrt((np.bincount(groups, residuals) ** 2).sum() * count / max(count - 1, 1)) / len(residuals))
