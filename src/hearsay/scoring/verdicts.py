"""Calibrated chances, and the verdicts that they have earned."""

from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

VERDICTS = ("not_rumour", "likely_true", "likely_false", "unverified")
UNDECIDED = len(VERDICTS)
NEVER = 2.0  # a threshold that no chance reaches

Chances = NDArray[np.float64]


class Calibration(msgspec.Struct, frozen=True):
    """What training events, held out in turn, showed for one situation. The last two follow VERDICTS.

    Large logits may be damped: they come mostly from events unlike those in training, where the model is often wrong.
    """

    rumour: tuple[float, ...] = (1, 0, 0)  # scale, damping and shift
    veracity: tuple[float, ...] = (1, 0)  # scale and damping
    thresholds: tuple[float, ...] = (NEVER,) * len(VERDICTS)
    precisions: tuple[float, ...] = (0,) * len(VERDICTS)

    def chances(self, rumour_logits: np.ndarray, veracity_logits: np.ndarray) -> Chances:
        """Columns: rumour, then VERACITIES."""
        return np.column_stack([shifted(rumour_logits, *self.rumour), tempered(veracity_logits, *self.veracity)])

    def verdicts(self, chances: Chances) -> NDArray[np.intp]:
        reached = support(chances) >= self.thresholds
        return np.where(reached.any(1), reached.argmax(1), UNDECIDED)


def support(chances: Chances) -> Chances:
    """How strongly the chances point to each verdict. All but the one that they favour get 0."""
    rumour, veracity = chances[:, :1], chances[:, 1:]
    # Calling an ordinary report true does no harm, so that verdict alone is not discounted by the chance of one.
    strength = np.column_stack([1 - rumour, veracity[:, :1], rumour * veracity[:, 1:]])
    favoured = np.where(rumour[:, 0] < 0.5, 0, 1 + veracity.argmax(1))
    return strength * (favoured[:, None] == np.arange(len(VERDICTS)))


def calibrated(
    calibrations: Sequence[Calibration], situations: NDArray[np.intp], rumour: np.ndarray, veracity: np.ndarray
) -> tuple[Chances, NDArray[np.intp]]:
    """From logits, the chances and the verdict of each row, by its situation."""
    chances, verdicts = np.empty((len(situations), 4)), np.empty(len(situations), np.intp)
    for situation in np.unique(situations):
        rows, calibration = situations == situation, calibrations[situation]
        chances[rows] = calibration.chances(rumour[rows], veracity[rows])
        verdicts[rows] = calibration.verdicts(chances[rows])
    return chances, verdicts


def sigmoid(logits: np.ndarray) -> Chances:
    return (1 + np.tanh(logits.astype(np.float64) / 2)) / 2


def shifted(logits: np.ndarray, scale: float, damping: float, shift: float) -> Chances:
    return sigmoid(scale * logits.astype(np.float64) / (1 + damping * np.abs(logits)) + shift)


def tempered(logits: np.ndarray, scale: float, damping: float) -> Chances:
    """A softmax that never changes which class is likeliest."""
    spread = logits.std(-1, keepdims=True, dtype=np.float64)
    odds = np.exp((logits - logits.max(-1, keepdims=True)) * scale / (1 + damping * spread))
    return odds / odds.sum(-1, keepdims=True)
