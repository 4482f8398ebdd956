"""Training all the heads together, each on the posts that have its label."""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import ops

from hearsay.posts.table import STANCES, VERACITIES, WORTHS
from hearsay.stories.layout import Floats, Indices
from hearsay.training.verifier.labels import Labels, targets
from hearsay.training.verifier.network import Heads, Tensors

History = list[dict[str, float]]

_BATCH = 512
_LOGGED = 20  # points of the learning curves
OFFSETS = {"stance": len(STANCES), "worth": len(WORTHS)}  # the tasks that have them, and their logits
EVERY_OFFSET = OFFSETS | {"rumour": 1, "untrue": 1, "veracity": len(VERACITIES)}
_OFFSET_SCALE = 3  # lets them move faster than the weights, under a penalty of 1


def trainer(
    heads: Heads,
    penalty: Callable[[], Any],
    offset_sizes: dict[str, int],
    inputs: dict[str, Floats],
    labels: Labels,
    seed: int,
) -> Callable[[Indices], History]:
    """A function that trains the network afresh on some of the rows. Its step is traced once for all calls.

    In training, each of the labels' groups has an offset for some tasks. It takes up how common each class is there, so
    that a head does not learn to tell the groups apart: fictional posts by their style, say. New posts have none.
    """
    tf.config.experimental.enable_op_determinism()  # it holds for a whole process, and changes how sums are rounded
    settings, groups = heads.settings, labels.group.max() + 1
    offsets = {task: keras.Variable(np.zeros((groups, size), "f")) for task, size in offset_sizes.items()}
    learnt = [*heads.trainable_weights, *offsets.values()]
    optimizer = keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(settings.learning_rate, settings.batches))
    optimizer.build(learnt)
    start = [(variable, variable.numpy()) for variable in (*heads.variables, *offsets.values(), *optimizer.variables)]

    @tf.function(autograph=False)
    def step(given: Tensors, wanted: Tensors, group: Any, size: Any) -> Tensors:
        with tf.GradientTape() as tape:
            logits, in_group = heads.logits(given, training=True), _OFFSET_SCALE * tf.one_hot(group, groups)
            logits |= {task: logits[task] + ops.matmul(in_group, offset) for task, offset in offsets.items()}
            losses = {f"{task}_loss": _loss(logits[task], *wanted[task]) for task in wanted}
            penalties = penalty() + sum(ops.sum(ops.square(offset)) for offset in offsets.values()) / 2
            objective = sum(losses.values()) + penalties / size
        optimizer.apply(tape.gradient(objective, learnt), learnt)
        return losses

    def train(rows: Indices) -> History:
        for variable, value in start:
            variable.assign(value)
        wanted = {
            task: (classes.clip(0), weights.astype("f"))
            for task, (classes, weights) in targets(labels.at(rows)).items()
        }
        random, epochs = np.random.default_rng(seed), -(-settings.batches * _BATCH // len(rows))
        order = np.concatenate([random.permutation(len(rows)) for _ in range(epochs)])[: settings.batches * _BATCH]
        losses = [
            step(
                {name: matrix[rows[batch]] for name, matrix in inputs.items()},
                {task: (classes[batch], weights[batch]) for task, (classes, weights) in wanted.items()},
                labels.group[rows[batch]],
                np.array(len(rows), "f"),
            )
            for batch in order.reshape(-1, _BATCH)
        ]
        spans = np.array_split(np.arange(len(losses)), min(len(losses), _LOGGED))
        return [{name: float(np.mean([losses[n][name] for n in span])) for name in losses[0]} for span in spans]

    return train


def _loss(logits: Any, classes: Any, weights: Any) -> Any:
    if logits.shape[1] == 1:
        logits = ops.pad(logits, ((0, 0), (1, 0)))
    return ops.mean(weights * ops.sparse_categorical_crossentropy(classes, logits, from_logits=True))
