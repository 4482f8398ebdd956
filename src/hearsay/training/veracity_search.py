"""The veracity head's weights, under the penalties that do best on the training events held out in turn.

Every candidate pair of penalties, for every member of the ensemble, is trained side by side in one matrix.
"""

from itertools import product

import keras
import numpy as np
from keras import ops
from scipy.special import log_softmax

from hearsay.posts import VERACITIES
from hearsay.training.stories.heads import Heads, Tensor, Tensors, descend, squares
from hearsay.training.stories.labels import Labels
from hearsay.verifier.candidates import SIGNALS
from hearsay.verifier.layout import Floats

# Factors on the penalty of all signals, and further on those with no assumed direction. 100 all but removes them.
CANDIDATES = np.array(list(product((0.3, 1, 3, 10), (1, 4, 100))), np.float32)

_DIRECTIONS = np.array([[signal.direction] for signal in SIGNALS], np.float32)
_EVENT_FREEDOM = 9  # how much less than a signal's weight an event's offset is penalised


def train_veracity(heads: Heads, signals: Floats, labels: Labels, weights: Floats) -> list[dict[str, float]]:
    """Set the head from rows that all have a veracity. The last step of the history has the choice and its loss."""
    shape, base = (len(CANDIDATES), heads.members, 2), heads.settings.penalties.veracity
    penalties = base * CANDIDATES[:, 0] * np.where(_DIRECTIONS == 0, CANDIDATES[:, 1], 1)  # [signal, candidate]
    # Weights are learnt in units of their penalty, so that one learning rate suits them all.
    units = np.repeat(np.sqrt(base / penalties), heads.members * 2, axis=1).astype(np.float32)
    kernel = keras.Variable(np.zeros_like(units))
    kernel.constraint = lambda values: ops.where(values * _DIRECTIONS < 0, 0.0, values)
    # An offset for each training event takes up how many of its rumours are true, so signals are learnt within events.
    events = ops.one_hot(labels.event, int(labels.event.max()) + 1)
    offsets = keras.Variable(np.zeros((events.shape[1], units.shape[1]), np.float32))

    unseen = labels.split[:, None] == np.arange(heads.members)
    seen = np.tile(weights[:, None] * ~unseen, len(CANDIDATES))  # [row, candidate and member]
    is_class = np.eye(len(VERACITIES), dtype=np.float32)[labels.veracity]

    def losses() -> Tensors:
        doubts = ops.matmul(signals, kernel * units) + ops.matmul(events, offsets)
        false, unverified = doubts[:, ::2], doubts[:, 1::2]
        surprise = (
            ops.log(1 + ops.exp(false) + ops.exp(unverified)) - is_class[:, 1:2] * false - is_class[:, 2:] * unverified
        )
        loss = ops.sum(seen * surprise)
        penalty = base * (_penalty(kernel) + _penalty(offsets) / _EVENT_FREEDOM)
        return {"objective": loss + penalty, "veracity_loss": loss / max(float(seen.sum()), 1e-9)}

    history = descend(losses, [kernel, offsets], heads.settings)
    kernels = kernel.numpy() * units
    # A new event has no offset. It gets the one under which the member's three classes come out equally likely.
    doubts, shares = signals @ kernels, np.repeat(seen, 2, axis=1)
    biases = -(doubts * shares).sum(0) / shares.sum(0).clip(1e-9)
    held_out = (doubts + biases).reshape(-1, *shape)[np.arange(len(signals)), :, labels.split]
    chances = log_softmax(np.pad(held_out, ((0, 0), (0, 0), (1, 0))), axis=-1)
    by_candidate = -np.average((chances * is_class[:, None]).sum(-1), 0, weights)
    best = int(by_candidate.argmin())
    heads.veracity.set_weights(
        [kernels.reshape(len(SIGNALS), len(CANDIDATES), -1)[:, best], biases.reshape(len(CANDIDATES), -1)[best]]
    )
    history[-1] |= {
        "veracity_validation_loss": float(by_candidate[best]),
        "veracity_penalty": float(base * CANDIDATES[best, 0]),
        "veracity_undirected_factor": float(CANDIDATES[best, 1]),
    }
    return history


def _penalty(weights: keras.Variable) -> Tensor:
    """Weights are relative to true. Centring each pair over all three classes penalises the classes alike."""
    return squares(weights) - squares(weights[:, ::2] + weights[:, 1::2]) / 3
