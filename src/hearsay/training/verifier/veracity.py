"""Training the veracity head: the mean of many candidate designs, each weighted by how it does on unseen events.

A few hundred stories cannot tell close candidates apart, so none is picked. All are trained side by side.
"""

from itertools import product
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf
from keras import ops
from scipy.special import log_softmax, softmax

from hearsay.posts.table import VERACITIES
from hearsay.scoring.pooling import group_of
from hearsay.scoring.signals import SIGNALS, Signal
from hearsay.stories.layout import Floats
from hearsay.training.verifier.heads import Heads, History, Tensor, Tensors, descend, squares
from hearsay.training.verifier.labels import Labels, veracity_weights


class Candidate(NamedTuple):
    penalty: float  # a multiple of the one in params.yaml
    without: str  # a kind of signal
    directed: bool  # whether the directions that are not firm are assumed too
    evenness: float  # at 1, a large story weighs no more than a small one


KINDS = ("source_wording", "reply_wording", "accounts", "corroboration")
CANDIDATES = [Candidate(*design) for design in product((1, 3), ("", *KINDS), (False, True), (0.7, 1))]
_EVENT_FREEDOM = 9  # how much less than a signal's weight an event's offset is penalised


def train_veracity(heads: Heads, signals: Floats, shares: Floats, labels: Labels) -> History:
    """Set the head from rows that all have a veracity. The last step of the history has the candidates' weights."""
    shape, base = (len(CANDIDATES), heads.members, 2), heads.settings.penalties.veracity
    units, directions = np.repeat(_designs(), heads.members * 2, axis=2)
    kernel = keras.Variable(np.zeros_like(units))
    kernel.constraint = lambda values: ops.where(values * directions < 0, 0.0, values)
    # An offset for each training event takes up how many of its rumours are true, so signals are learnt within events.
    offsets = keras.Variable(np.zeros((labels.event.max() + 1, units.shape[1]), np.float32))

    weights = np.column_stack([veracity_weights(labels, shares, candidate.evenness) for candidate in CANDIDATES])
    unseen = labels.split[:, None] == np.arange(heads.members)
    seen = (weights[:, :, None] * ~unseen[:, None]).reshape(len(signals), -1)  # [row, candidate and member]
    is_class = np.eye(len(VERACITIES), dtype=np.float32)[labels.veracity]

    def losses() -> Tensors:
        false, unverified = (
            ops.matmul(signals, (kernel * units)[:, doubt::2]) + tf.gather(offsets[:, doubt::2], labels.event)
            for doubt in range(2)
        )
        surprise = (
            ops.log(1 + ops.exp(false) + ops.exp(unverified)) - is_class[:, 1:2] * false - is_class[:, 2:] * unverified
        )
        loss = ops.sum(seen * surprise)
        penalty = base * (_penalty(kernel) + _penalty(offsets) / _EVENT_FREEDOM)
        return {"objective": loss + penalty, "veracity_loss": loss / max(float(seen.sum()), 1e-9)}

    history = descend(losses, [kernel, offsets], heads.settings)
    kernels = kernel.numpy() * units
    # A new event has no offset. It gets the one under which the member's three classes come out equally likely.
    doubts, parts = signals @ kernels, np.repeat(seen, 2, axis=1)
    biases = -(doubts * parts).sum(0) / parts.sum(0).clip(1e-9)
    held_out = (doubts + biases).reshape(-1, *shape)[np.arange(len(signals)), :, labels.split]
    chances = log_softmax(np.pad(held_out, ((0, 0), (0, 0), (1, 0))), axis=-1)
    # Each story is one observation, so these are likelihoods, and their softmax is each candidate's due.
    by_story = veracity_weights(labels, shares, 1)
    likelihoods = by_story @ (chances * is_class[:, None]).sum(-1)
    dues = softmax(likelihoods)
    heads.veracity.set_weights(
        [dues @ kernels.reshape(len(SIGNALS), len(CANDIDATES), -1), dues @ biases.reshape(len(CANDIDATES), -1)]
    )
    history[-1] |= {"veracity_validation_loss": float(-dues @ likelihoods / by_story.sum())} | _summary(dues, base)
    return history


def _designs() -> Floats:
    """By signal and candidate: the unit of a weight, which suits one learning rate to all, and its direction."""
    return np.array(
        [
            [[(_kind(signal) != each.without) / each.penalty**0.5 for each in CANDIDATES] for signal in SIGNALS],
            [[signal.direction * (signal.firm or each.directed) for each in CANDIDATES] for signal in SIGNALS],
        ],
        np.float32,
    )


def _kind(signal: Signal) -> str:
    """No candidate leaves out doubt."""
    if signal.firm:
        return "doubt"
    group = group_of(signal.column)
    return f"{signal.column.partition('_')[0]}_wording" if group == "wording" else group


def _summary(dues: np.ndarray, base: float) -> dict[str, float]:
    penalty, without, directed, evenness = map(np.array, zip(*CANDIDATES, strict=True))
    means = {"penalty": base * penalty, "directed": directed, "evenness": evenness}
    means |= {f"without_{kind}": without == kind for kind in KINDS}
    return {f"veracity_{name}": float(dues @ values) for name, values in means.items()}


def _penalty(weights: keras.Variable) -> Tensor:
    """Weights are relative to true. Centring each pair over all three classes penalises the classes alike."""
    return squares(weights) - squares(weights[:, ::2] + weights[:, 1::2]) / 3
