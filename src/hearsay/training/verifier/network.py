"""The default model's Keras network: one shared layer over a post, and a head for each task."""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers, ops

from hearsay.params.verifier import Network
from hearsay.posts.table import STANCES, VERACITIES, WORTHS
from hearsay.stories.layout import Floats, Indices
from hearsay.training.verifier.labels import Targets

Tensors = dict[str, Any]
History = list[dict[str, float]]

# Each head's classes, and the inputs that it reads beside the shared layer.
HEADS = {
    "first_stance": (len(STANCES), ("vector", "post")),
    "reply_stance": (len(STANCES), ("vector", "post")),
    "worth": (len(WORTHS), ("vector", "post")),
    "rumour": (1, ("meaning", "post", "similar")),
    "untrue": (1, ("meaning", "post", "similar")),
    "veracity": (len(VERACITIES), ("similar",)),
}
_CLIP = 0.5  # input unlike the training data must not give extreme answers
_BATCH = 512
_LOGGED = 20  # points of the learning curves


class Heads(keras.Model):
    def __init__(self, widths: dict[str, int], settings: Network) -> None:
        super().__init__()
        self.settings = settings
        # Without sharing, each head has such a layer to itself.
        self.hidden = [layers.Dense(settings.hidden, "relu") for _ in range(1 if settings.shared else len(HEADS))]
        self.dropout = layers.Dropout(settings.dropout)
        self.heads = {name: layers.Dense(size, kernel_initializer="zeros") for name, (size, _) in HEADS.items()}
        self({name: np.zeros((1, width), np.float32) for name, width in widths.items()})

    def logits(self, inputs: Tensors, training: bool = False) -> Tensors:
        inputs = inputs | {"similar": ops.clip(inputs["similar"], -_CLIP, _CLIP)}
        post = self.dropout(ops.concatenate([inputs["vector"], inputs["post"]], axis=1), training=training)
        hidden = [layer(post) for layer in self.hidden]
        logits = {
            name: self.heads[name](ops.concatenate([hidden[place % len(hidden)], *map(inputs.get, own)], axis=1))
            for place, (name, (_, own)) in enumerate(HEADS.items())
        }
        stance = ops.where(inputs["is_first"] > 0, logits.pop("first_stance"), logits.pop("reply_stance"))
        return logits | {"stance": stance}

    def call(self, inputs: Tensors) -> Tensors:
        logits = self.logits(inputs)
        return {
            "stance": ops.softmax(logits["stance"]),
            "worth": ops.softmax(logits["worth"]),
            "detection": ops.concatenate([logits["rumour"], logits["untrue"]], axis=1),
            "veracity": logits["veracity"],
        }

    def penalty(self) -> Any:
        weights = self.settings.penalties
        shared = weights.shared * sum(ops.sum(ops.square(layer.kernel)) for layer in self.hidden)
        own = (getattr(weights, _PENALTY[name]) * ops.sum(ops.square(head.kernel)) for name, head in self.heads.items())
        return (shared + sum(own)) / 2


_PENALTY = {
    "first_stance": "worth",
    "reply_stance": "stance",
    "worth": "worth",
    "rumour": "detection",
    "untrue": "detection",
    "veracity": "veracity",
}


def trainer(heads: Heads, inputs: dict[str, Floats], seed: int) -> Callable[[Indices, Targets], History]:
    """A function that trains the network afresh on some of the rows. Its step is compiled once for all calls."""
    settings = heads.settings
    optimizer = keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(settings.learning_rate, settings.batches))
    optimizer.build(heads.trainable_weights)
    start = [(variable, variable.numpy()) for variable in (*heads.variables, *optimizer.variables)]

    @tf.function(autograph=False)
    def step(given: Tensors, wanted: Tensors, size: Any) -> Tensors:
        with tf.GradientTape() as tape:
            logits = heads.logits(given, training=True)
            losses = {
                f"{task}_loss": ops.mean(weights * _loss(classes, logits[task]))
                for task, (classes, weights) in wanted.items()
            }
            objective = sum(losses.values()) + heads.penalty() / size
        optimizer.apply(tape.gradient(objective, heads.trainable_weights), heads.trainable_weights)
        return losses

    def train(rows: Indices, targets: Targets) -> History:
        for variable, value in start:
            variable.assign(value)
        random, epochs = np.random.default_rng(seed), -(-settings.batches * _BATCH // len(rows))
        order = np.concatenate([random.permutation(len(rows)) for _ in range(epochs)])[: settings.batches * _BATCH]
        losses = [
            step(
                {name: matrix[rows[batch]] for name, matrix in inputs.items()},
                {
                    task: (classes[batch].clip(0), np.asarray(weights[batch], np.float32))
                    for task, (classes, weights) in targets.items()
                },
                np.array(len(rows), np.float32),
            )
            for batch in order.reshape(-1, _BATCH)
        ]
        spans = np.array_split(np.arange(len(losses)), min(len(losses), _LOGGED))
        return [{name: float(np.mean([losses[n][name] for n in span])) for name in losses[0]} for span in spans]

    return train


def _loss(classes: Any, logits: Any) -> Any:
    if logits.shape[1] == 1:
        logits = ops.pad(logits, ((0, 0), (1, 0)))
    return ops.sparse_categorical_crossentropy(classes, logits, from_logits=True)
