"""Training the detection head. Every candidate design, for every member of the ensemble, is trained side by side."""

from itertools import product
from typing import NamedTuple

import keras
import numpy as np
from keras import ops

from hearsay.scoring.pooling import Pooled, smoothed
from hearsay.stories.layout import Floats
from hearsay.training.verifier.heads import DETECTION_WIDTH, IS_EXTRA, Heads, History, Tensor, Tensors, descend, squares
from hearsay.training.verifier.labels import Labels, detection_targets


class Candidate(NamedTuple):
    penalty: float  # a multiple of the one in params.yaml
    extras: bool  # whether the columns of IS_EXTRA count


CANDIDATES = [Candidate(*design) for design in product((0.5, 1.5), (False, True))]
SMOOTHINGS = (0, 0.3, 0.6)


def train_detection(
    heads: Heads, scaled: Tensors, rows: np.ndarray, shares: Floats, labels: Labels, whole: Pooled
) -> tuple[float, History]:
    """Set the head to the candidate that does best on the events that its members did not see.

    `rows` has the labelled thread of each row of `scaled`, and `whole` has every telling. Returns the smoothing.
    """
    shape, base = (heads.members, len(CANDIDATES), 2), heads.settings.penalties.detection
    # Weights are learnt in units of their penalty, so that one learning rate suits them all.
    used = np.ones((DETECTION_WIDTH, *shape), np.float32)
    used[-len(IS_EXTRA) :, :, [not candidate.extras for candidate in CANDIDATES]] = ~IS_EXTRA[:, None, None, None]
    units = np.array([[candidate.penalty**-0.5] for candidate in CANDIDATES], np.float32)
    kernel, bias = keras.Variable(np.zeros_like(used)), keras.Variable(np.zeros(shape, np.float32))
    of_hidden = keras.Variable(np.zeros((heads.settings.hidden, *shape), np.float32))

    def logits(inputs: Tensor, scaled: Tensors) -> Tensor:
        """[row, member, candidate, output]"""
        direct = ops.matmul(inputs, ops.reshape(kernel * used * units, (DETECTION_WIDTH, -1)))
        hidden = ops.einsum("nmh,hmco->nmco", heads.hidden_units(scaled), of_hidden * units)
        return ops.reshape(direct, (-1, *shape)) + hidden + bias

    targets, by_output = detection_targets(labels)
    unseen = labels.split[:, None] == np.arange(heads.members)
    seen = (shares[:, None] * ~unseen[rows])[:, :, None, None] * by_output[rows, None, None]
    signs, inputs = 1 - 2 * targets, heads.detection_inputs(scaled)

    def losses() -> Tensors:
        loss = ops.sum(seen * ops.softplus(signs[rows, None, None] * logits(inputs, scaled)))
        penalty = squares(kernel) + squares(of_hidden) + len(CANDIDATES) * squares(heads.hidden.kernel)
        return {"objective": loss + base * penalty, "detection_loss": loss / max(seen.sum() * len(CANDIDATES), 1)}

    history = descend(losses, [kernel, bias, of_hidden, *heads.hidden.weights], heads.settings)
    told = heads.scaled(whole.inputs)
    rumour = np.asarray(logits(heads.detection_inputs(told), told))[..., 0]
    held_out = (smoothed(rumour, whole.related, share)[labels.telling, labels.split] for share in SMOOTHINGS)
    scores = np.array([np.average(np.logaddexp(0, signs[:, :1] * each), 0, by_output[:, 0]) for each in held_out])
    smoothing, best = np.unravel_index(scores.argmin(), scores.shape)

    chosen = (kernel.numpy() * used * units)[:, :, best].reshape(DETECTION_WIDTH, -1)
    heads.detection.set_weights([chosen, bias.numpy()[:, best].ravel()])
    heads.of_hidden.assign((of_hidden.numpy() * units)[:, :, best])
    history[-1] |= {
        "detection_validation_loss": float(scores.min()),
        "detection_penalty": base * CANDIDATES[best].penalty,
        "detection_extras": CANDIDATES[best].extras,
        "detection_smoothing": SMOOTHINGS[smoothing],
    }
    return SMOOTHINGS[smoothing], history
