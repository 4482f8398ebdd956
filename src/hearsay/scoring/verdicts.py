"""Calibrated chances, and the verdicts that they have earned."""

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

VERDICTS = ("not_rumour", "likely_true", "likely_false", "unverified")
NEVER = 2.0  # a threshold that no chance reaches
FEWEST_THREADS = 10  # in an event. Verdicts are checked on whole events, so a thread by itself gets none

Chances = NDArray[np.float64]


class Calibration(msgspec.Struct, frozen=True):
    """What training events showed when they were held out.

    Large logits may be damped: they come mostly from events unlike those in training, where the model is often wrong.
    """

    rumour: tuple[float, ...] = (1, 0, 0)  # scale, damping and shift
    veracity: tuple[float, ...] = (1, 0)  # scale and damping
    thresholds: tuple[float, ...] = (NEVER,) * len(VERDICTS)

    def chances(self, rumour_logits: np.ndarray, veracity_logits: np.ndarray) -> Chances:
        """Columns: rumour, then VERACITIES."""
        return np.column_stack([shifted(rumour_logits, *self.rumour), tempered(veracity_logits, *self.veracity)])

    def verdicts(self, chances: Chances, suspect: np.ndarray, event_size: np.ndarray) -> pl.Series:
        reached = (support(chances, suspect) >= self.thresholds) & (event_size >= FEWEST_THREADS)[:, None]
        return pl.Series([*VERDICTS, "undecided"]).gather(np.where(reached.any(1), reached.argmax(1), len(VERDICTS)))


def support(chances: Chances, suspect: np.ndarray) -> Chances:
    """How strongly the chances point to each verdict. All but the one that they favour get 0."""
    rumour, veracity = chances[:, :1], chances[:, 1:]
    # A scam does not read like breaking news, so that alone clears nothing.
    cleared = 1 - np.maximum(rumour, suspect[:, None])
    # Calling an ordinary report true does no harm, so that verdict alone is not discounted by the chance of one.
    strength = np.column_stack([cleared, veracity[:, :1], rumour * veracity[:, 1:]])
    favoured = np.where(rumour[:, 0] < 0.5, 0, 1 + veracity.argmax(1))
    return strength * (favoured[:, None] == np.arange(len(VERDICTS)))


def sigmoid(logits: np.ndarray) -> Chances:
    return (1 + np.tanh(logits.astype(np.float64) / 2)) / 2


def shifted(logits: np.ndarray, scale: float, damping: float, shift: float) -> Chances:
    return sigmoid(scale * logits.astype(np.float64) / (1 + damping * np.abs(logits)) + shift)


def tempered(logits: np.ndarray, scale: float, damping: float) -> Chances:
    """A softmax that never changes which class is likeliest."""
    spread = logits.std(-1, keepdims=True, dtype=np.float64)
    odds = np.exp((logits - logits.max(-1, keepdims=True)) * scale / (1 + damping * spread))
    return odds / odds.sum(-1, keepdims=True)
