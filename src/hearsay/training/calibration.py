"""Calibration and the thresholds of verdicts, from predictions on training events that a member did not see."""

import numpy as np
from scipy.optimize import minimize, minimize_scalar

from hearsay.params.verifier import Verdicts
from hearsay.training.story_labels import UNKNOWN, Labels
from hearsay.verifier.verdicts import NEVER, Calibration, sigmoid, softmax, support

_FEWEST = 20  # threads from which a scale is fitted
_STANDARD_ERRORS = 1.28  # one-sided 90%
_THRESHOLDS = np.arange(0.30, 1, 0.01).round(2)


def calibrate(rumour_logits: np.ndarray, veracity_logits: np.ndarray, labels: Labels, rule: Verdicts) -> Calibration:
    """For the threads of one situation."""
    known = labels.veracity != UNKNOWN
    scale, shift = _platt(rumour_logits, labels.rumour)
    sharpness = _sharpness(veracity_logits[known], labels.veracity[known])
    strengths = support(Calibration(scale, shift, sharpness).chances(rumour_logits, veracity_logits))
    # A rumour of unknown veracity can only show `not_rumour` to be wrong. `likely_true` on a non-rumour is no error.
    counted = (np.ones_like(known), known, known | ~labels.rumour, known | ~labels.rumour)
    right = (~labels.rumour, *(labels.veracity == place for place in range(3)))
    found = [
        _threshold(strength[rows], is_right[rows], labels.at(rows), rule)
        for strength, rows, is_right in zip(strengths.T, counted, right, strict=True)
    ]
    thresholds, precisions = zip(*found, strict=True)
    return Calibration(scale, shift, sharpness, thresholds, precisions)


def _platt(logits: np.ndarray, happened: np.ndarray) -> tuple[float, float]:
    if len(logits) < _FEWEST:
        return 1, 0

    def loss(line: np.ndarray) -> float:
        # The penalty keeps the line finite where the classes are apart.
        return _log_loss(sigmoid(line[0] * logits + line[1]), happened) + ((line - (1, 0)) ** 2).sum()

    scale, shift = minimize(loss, (1, 0), method="Nelder-Mead", bounds=((0.05, None), (None, None))).x
    return round(float(scale), 3), round(float(shift), 3)


def _sharpness(logits: np.ndarray, veracity: np.ndarray) -> float:
    """The scale at which the likeliest class is right as often as it says. It never changes which class that is."""
    if len(logits) < _FEWEST:
        return 1
    right = logits.argmax(1) == veracity
    best = minimize_scalar(lambda scale: _log_loss(softmax(scale * logits).max(1), right), bounds=(0.05, 5))
    return round(float(best.x), 3)


def _log_loss(chances: np.ndarray, happened: np.ndarray) -> float:
    return float(-np.log(np.where(happened, chances, 1 - chances).clip(1e-12)).sum())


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
        if precision - _STANDARD_ERRORS * error >= rule.precision:
            return float(threshold), round(float(precision), 3)
    return NEVER, 0


def _standard_error(residuals: np.ndarray, groups: np.ndarray) -> float:
    """The cluster-robust standard error of a mean."""
    count = len(set(groups))
    return float(np.sqrt((np.bincount(groups, residuals) ** 2).sum() * count / max(count - 1, 1)) / len(residuals))
