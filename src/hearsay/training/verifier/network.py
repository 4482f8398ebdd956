"""The default model's Keras network: one shared layer over a post, and a head for each task."""

from collections.abc import Collection, Mapping
from itertools import cycle
from typing import Any, NamedTuple

import keras
import numpy as np
from keras import layers, ops
from msgspec.structs import replace

from hearsay.params.verifier import Network
from hearsay.posts.table import STANCES, VERACITIES, WORTHS
from hearsay.stories.layout import Floats

Tensors = dict[str, Any]


class Head(NamedTuple):
    classes: int
    shared: float  # the scale at which it reads the shared layer, which knows topics as well as wording
    inputs: tuple[str, ...]  # those that it reads directly
    penalty: str  # its name in params.yaml


HEADS = {
    "first_stance": Head(len(STANCES), 1, ("vector", "post"), "stance"),
    "reply_stance": Head(len(STANCES), 1, ("vector", "post"), "stance"),
    "worth": Head(len(WORTHS), 1, ("vector", "post"), "worth"),
    "rumour": Head(1, 0.3, ("meaning", "post", "similar"), "detection"),
    "untrue": Head(1, 0.3, ("meaning", "post", "similar"), "detection"),
    "veracity": Head(len(VERACITIES), 0, ("similar",), "veracity"),
}
_CLIP = 0.6  # input unlike the training data must not give extreme answers


class Heads(keras.Model):
    def __init__(self, widths: dict[str, int], settings: Network) -> None:
        super().__init__()
        self.settings = settings
        # Without sharing, each head has such a layer to itself.
        self.hidden = [layers.Dense(settings.hidden, "relu") for _ in range(1 if settings.shared else len(HEADS))]
        self.dropout = layers.Dropout(settings.dropout)
        self.heads = {name: layers.Dense(head.classes, kernel_initializer="zeros") for name, head in HEADS.items()}
        self({name: np.zeros((1, width), np.float32) for name, width in widths.items()})

    @classmethod
    def resumed(
        cls, widths: dict[str, int], settings: Network, weights: Mapping[str, Floats], tasks: Collection[str]
    ) -> "Heads":
        """A trained network, in its own sizes. Only the heads of these tasks can learn."""
        sizes = {"hidden": len(weights["hidden_0.bias"]), "shared": "hidden_1.bias" not in weights}
        heads = cls(widths, replace(settings, **sizes))
        for name, weight in heads.by_name().items():
            weight.assign(weights[name])
        for layer in heads.hidden:
            layer.trainable = False
        for name, head in heads.heads.items():
            head.trainable = name.rpartition("_")[2] in tasks
        return heads

    def logits(self, inputs: Tensors, training: bool = False) -> Tensors:
        inputs = inputs | {"similar": ops.clip(inputs["similar"], -_CLIP, _CLIP)}
        post = self.dropout(ops.concatenate([inputs["vector"], inputs["post"]], axis=1), training=training)
        hidden = [layer(post) for layer in self.hidden]
        logits = {}
        for (name, head), shared in zip(HEADS.items(), cycle(hidden)):
            logits[name] = self.heads[name](
                ops.concatenate([head.shared * shared, *map(inputs.get, head.inputs)], axis=1)
            )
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

    def by_name(self) -> dict[str, keras.Variable]:
        named = {f"hidden_{number}": layer for number, layer in enumerate(self.hidden)} | dict(self.heads)
        return {f"{name}.{weight.name}": weight for name, layer in named.items() for weight in layer.weights}

    def distance(self, weights: Mapping[str, Floats]) -> Any:
        """As `penalty`, but from these weights of the heads and not from zero. Biases count too."""
        penalties = self.settings.penalties
        squares = (
            getattr(penalties, HEADS[name].penalty) * ops.sum(ops.square(weight - weights[f"{name}.{weight.name}"]))
            for name, head in self.heads.items()
            for weight in head.weights
        )
        return sum(squares) / 2

    def penalty(self) -> Any:
        weights = self.settings.penalties
        shared = weights.shared * sum(ops.sum(ops.square(layer.kernel)) for layer in self.hidden)
        own = (
            getattr(weights, HEADS[name].penalty) * ops.sum(ops.square(head.kernel))
            for name, head in self.heads.items()
        )
        return (shared + sum(own)) / 2
