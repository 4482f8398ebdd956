"""The default model's Keras network, and the descent that trains it.

Stance is predicted for each post. Pooled over similar threads, it is an input of the two other heads. Each of those
is a small ensemble with one member for each inner split, trained side by side in one matrix.
"""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers, ops

from hearsay.encoders.encoder import WIDTH
from hearsay.params.verifier import Network
from hearsay.posts.table import STANCES
from hearsay.scoring.cues import CUES
from hearsay.scoring.pooling import BEHAVIOUR, COUNTED, NAMES, group_of
from hearsay.scoring.signals import DIRECTED
from hearsay.scoring.story_model import WIDTHS

Tensor = Any
Tensors = dict[str, Tensor]
History = list[dict[str, float]]

DETECTION_WIDTH = WIDTHS["meaning"] + WIDTH + WIDTHS["behaviour"]
# The columns of `behaviour` that a fit may leave out of detection: accounts, and replies' cues other than doubt.
IS_EXTRA = np.array(
    [group_of(name) == "accounts" or (name.startswith("reply") and name not in DIRECTED) for _, name in BEHAVIOUR]
)

_CLIP = 3  # standard deviations: input unlike the training data must not give extreme answers
# Under one L2 penalty, an input's scale sets how much it may count.
_MEANING_SCALE, _REACTION_SCALE, _BEHAVIOUR_SCALE = 1.1, 2.0, 0.15
# Outright denials are too rare in the labels to be learnt under the penalty, so training starts from this belief.
_STANCE_PRIOR = np.zeros((WIDTHS["post"], len(STANCES)), np.float32)
_STANCE_PRIOR[CUES.index("refuting"), STANCES.index("deny")] = 2


class Heads(keras.Model):
    def __init__(self, members: int, settings: Network, seed: int) -> None:
        super().__init__()
        self.members, self.settings = members, settings
        self.stance = _dense(WIDTHS["vector"] + WIDTHS["post"], len(STANCES))
        # Detection has two outputs: a rumour, and one that is worth checking, being false or unverified.
        self.detection = _dense(DETECTION_WIDTH, members * 2)
        start = keras.initializers.GlorotUniform(seed)
        self.hidden = _dense(
            WIDTHS["behaviour"], members * settings.hidden, activation="relu", kernel_initializer=start
        )
        self.of_hidden = self.add_weight(shape=(settings.hidden, members, 2), initializer="zeros")
        # The log odds of false and of unverified against true.
        self.veracity = _dense(WIDTHS["signals"], members * 2)
        self.centres = {name: np.zeros(WIDTHS[name], np.float32) for name in ("behaviour", "signals")}
        self.scales = {name: np.ones(WIDTHS[name], np.float32) for name in ("behaviour", "signals")}
        self.usual_reply = np.zeros(WIDTH, np.float32)
        self.built = True

    def adapt(self, inputs: Tensors) -> None:
        """Standardise by these rows, and switch off the groups in `without`."""
        for name, names in NAMES.items():
            known = np.ma.masked_invalid(inputs[name])
            centre, spread = (figure.filled(0).astype(np.float32) for figure in (known.mean(0), known.std(0)))
            used = (spread > 1e-4) & [group_of(column) not in self.settings.without for column in names]
            self.centres[name], self.scales[name] = centre * COUNTED[name], used / spread.clip(1e-4)
        reactions = inputs["reaction"].sum(0)
        self.usual_reply = reactions[:-1] / reactions[-1].clip(1e-9)

    def scaled(self, inputs: Tensors) -> Tensors:
        standard = {
            name: ops.clip((inputs[name] - self.centres[name]) * self.scales[name], -_CLIP, _CLIP)
            for name in self.scales
        }
        standard = {name: ops.where(ops.isnan(inputs[name]), 0.0, values) for name, values in standard.items()}
        reaction = inputs["reaction"][:, :-1] - inputs["reaction"][:, -1:] * self.usual_reply
        vectors = float("meaning" not in self.settings.without)
        return {
            "meaning": inputs["meaning"] * (vectors * _MEANING_SCALE),
            "reaction": reaction * (vectors * _REACTION_SCALE),
            "behaviour": standard["behaviour"] * _BEHAVIOUR_SCALE,
            "signals": standard["signals"],
        }

    def stance_logits(self, inputs: Tensors) -> Tensor:
        learnt = self.stance(ops.concatenate([inputs["vector"], inputs["post"]], axis=1))
        return learnt + ops.matmul(inputs["post"], _STANCE_PRIOR)

    def detection_inputs(self, scaled: Tensors) -> Tensor:
        return ops.concatenate([scaled["meaning"], scaled["reaction"], scaled["behaviour"]], axis=1)

    def hidden_units(self, scaled: Tensors) -> Tensor:
        """[row, member, unit]"""
        units = self.hidden(scaled["behaviour"] * (~IS_EXTRA).astype(np.float32))
        return ops.reshape(units, (-1, self.members, self.settings.hidden))

    def detection_logits(self, scaled: Tensors) -> Tensor:
        """[row, member, output]"""
        direct = ops.reshape(self.detection(self.detection_inputs(scaled)), (-1, self.members, 2))
        return direct + ops.einsum("nmh,hmo->nmo", self.hidden_units(scaled), self.of_hidden)

    def veracity_logits(self, scaled: Tensors) -> Tensor:
        """[row, member, class]. It sees no sentence vector, so it cannot learn a topic."""
        doubts = ops.reshape(self.veracity(scaled["signals"]), (-1, self.members, 2))
        return ops.concatenate([ops.zeros_like(doubts[..., :1]), doubts], axis=-1)

    def call(self, inputs: Tensors) -> Tensors:
        scaled = self.scaled(inputs)
        return {
            "stance": ops.softmax(self.stance_logits(inputs)),
            "detection": ops.mean(self.detection_logits(scaled), axis=1),
            "veracity": ops.mean(self.veracity_logits(scaled), axis=1),
            "unusual": scaled["signals"],
            "doubt": scaled["signals"] * ops.mean(self.veracity.kernel, axis=1),
        }


def descend(losses: Callable[[], Tensors], weights: list[Any], settings: Network) -> History:
    """Minimise `losses()["objective"]`. Returns the other figures at each step."""
    optimizer = keras.optimizers.Adam(
        keras.optimizers.schedules.CosineDecay(settings.learning_rate, settings.steps), beta_1=0.8
    )
    optimizer.build(weights)

    @tf.function(autograph=False)
    def step() -> Tensors:
        with tf.GradientTape() as tape:
            figures = losses()
        optimizer.apply(tape.gradient(figures.pop("objective"), weights), weights)
        return figures

    return [{name: float(value) for name, value in step().items()} for _ in range(settings.steps)]


def squares(weights: Tensor) -> Tensor:
    return ops.sum(ops.square(weights)) / 2


def _dense(width: int, units: int, **settings: Any) -> layers.Dense:
    layer = layers.Dense(units, **{"kernel_initializer": "zeros", **settings})
    layer.build((None, width))
    return layer
