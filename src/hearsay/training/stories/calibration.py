"""Calibration and the thresholds of verdicts, from predictions on training events that a member did not see."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize

from hearsay.params.verifier import Verdicts
from hearsay.training.stories.labels import UNKNOWN, Labels, evened
from hearsay.verifier.verdicts import NEVER, Calibration, Chances, shifted, support, tempered

_FEWEST = 20  # threads from which a scale is fitted
_THRESHOLDS = np.arange(0.30, 1, 0.01).round(2)


def calibrate(rumour_logits: np.ndarray, veracity_logits: np.ndarray, labels: Labels) -> Calibration:
    """Curves from logits to chances, with no verdict allowed yet."""
    known = labels.veracity != UNKNOWN
    scale, shift = _platt(rumour_logits, labels)
    [sharpness] = _temper(veracity_logits[known], labels.veracity[known])
    return Calibration(scale, shift, sharpness)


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


def _platt(logits: np.ndarray, labels: Labels) -> list[float]:
    """A scale and a shift. The next event is no likelier to resemble a large one, so those count for less."""
    return _fit(lambda *line: shifted(logits, *line), labels.rumour, [1, 0], labels.event)


def _temper(logits: np.ndarray, veracity: np.ndarray) -> list[float]:
    """The scale at which the likeliest class is right as often as it says."""
    return _fit(
        lambda scale: tempered(logits, scale).max(1), logits.argmax(1) == veracity, [1], np.zeros_like(veracity)
    )


def _fit(chances: Callable[..., Chances], happened: np.ndarray, start: list[float], groups: np.ndarray) -> list[float]:
    """The likeliest settings, of which the first is a scale. A slight penalty keeps them finite with no errors."""
    if len(happened) < _FEWEST:
        return start
    weights = evened(groups, 0.5)

    def loss(settings: np.ndarray) -> float:
        given = chances(*settings)
        surprise = -np.log(np.where(happened, given, 1 - given).clip(1e-12))
        return weights @ surprise + 0.02 * ((settings - start) ** 2).sum()

    bounds = [(0.05, None), (None, None)][: len(start)]
    return minimize(loss, start, method="L-BFGS-B", bounds=bounds).x.round(3).tolist()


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
