"""Calibration and the thresholds of verdicts, from predictions on training events that the network had not seen."""

from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize

from hearsay.params.verifier import Verdicts
from hearsay.posts.table import VERACITIES
from hearsay.scoring.verdicts import NEVER, Calibration, Chances, shifted, support, tempered
from hearsay.training.verifier.labels import UNKNOWN, Labels

Curve = tuple[float, ...]

_FEWEST = 20  # threads with a veracity, from which curves are fitted
_THRESHOLDS = np.arange(0.30, 1, 0.01).round(2)
_ENOUGH_IN_EVENT = 30  # threads with a verdict, from which an event's own precision counts


def calibrate(
    rumour: np.ndarray, veracity: np.ndarray, suspect: np.ndarray, labels: Labels, rule: Verdicts
) -> Calibration:
    """Curves from these logits to chances, and a threshold for each verdict that meets the rule."""
    known, is_rumour = labels.veracity != UNKNOWN, labels.rumour == 1
    if known.sum() < _FEWEST:
        return Calibration()
    is_right = veracity[known].argmax(1) == labels.veracity[known]
    curves = Calibration(
        _fit(partial(shifted, rumour), is_rumour, Calibration().rumour),
        _fit(lambda *curve: tempered(veracity[known], *curve).max(1), is_right, Calibration().veracity),
    )
    if is_rumour.all():  # with no other threads to be wrong about, no verdict can be checked
        return curves
    strengths = support(curves.chances(rumour, veracity), suspect).T
    # A rumour of unknown veracity can only show `not_rumour` to be wrong. `likely_true` on a non-rumour is no error.
    counted = (np.ones_like(known), known, known | ~is_rumour, known | ~is_rumour)
    right = (~is_rumour, *(labels.veracity == place for place in range(len(VERACITIES))))
    of_false = strengths[0][labels.veracity == VERACITIES.index("false")]
    clearing = np.quantile(of_false, 1 - rule.wrongly_cleared, method="higher") if len(of_false) else NEVER
    thresholds = (
        _threshold(strength[rows], is_right[rows], labels.at(rows), rule, above)
        for strength, rows, is_right, above in zip(strengths, counted, right, (clearing, 0, 0, 0), strict=True)
    )
    return replace(curves, thresholds=tuple(thresholds))


def _fit(chances: Callable[..., Chances], happened: np.ndarray, start: Curve) -> Curve:
    """The likeliest curve. A slight penalty keeps it finite where there are no errors."""

    def loss(curve: np.ndarray) -> float:
        given = chances(*curve)
        surprise = -np.log(np.where(happened, given, 1 - given).clip(1e-12))
        return surprise.sum() + 0.02 * ((curve - start) ** 2).sum()

    bounds = [(0.05, None), (0, None), (None, None)][: len(start)]
    return tuple(minimize(loss, start, method="L-BFGS-B", bounds=bounds).x.round(3).tolist())


def _threshold(strength: np.ndarray, right: np.ndarray, labels: Labels, rule: Verdicts, above: float) -> float:
    """The lowest one from which a verdict meets the rule."""
    for threshold in _THRESHOLDS[above < _THRESHOLDS]:
        given = strength >= threshold
        stories, events = labels.story[given], labels.event[given]
        is_rare = right[given].sum() < rule.recall * right.sum()
        if is_rare or len(set(stories)) < rule.stories or len(set(events)) < rule.events:
            break
        precision, sizes = right[given].mean(), np.bincount(events)
        # Threads of one story are right or wrong together, and so, less often, are those of one event.
        error = max(_standard_error(right[given] - precision, groups) for groups in (stories, events))
        falls_short = (np.bincount(events, right[given]) < rule.event_precision * sizes) & (sizes >= _ENOUGH_IN_EVENT)
        if precision - 2 * error >= rule.precision and not falls_short.any():
            return float(threshold)
    return NEVER


def _standard_error(residuals: np.ndarray, groups: np.ndarray) -> float:
    """The cluster-robust standard error of a mean."""
    count = len(set(groups))
    return float(np.sqrt((np.bincount(groups, residuals) ** 2).sum() * count / max(count - 1, 1)) / len(residuals))
