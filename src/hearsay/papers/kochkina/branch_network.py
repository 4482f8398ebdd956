"""Figure 3 of Kochkina et al.: shared LSTM layers, and for each task dense ReLU layers, dropout and an output layer."""

import threading
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from hearsay.encoders.encoder import Embeddings
from hearsay.papers.branches import CLASS_COUNTS, ROWS_AT_ONCE, Chances
from hearsay.papers.kochkina.batches import Batch, Posts, as_posts, deal, signature
from hearsay.papers.kochkina.tree_lstm import over_trees
from hearsay.papers.levels import Forest
from hearsay.params.paper import Sizes


class Design(NamedTuple):
    width: int  # of a post's vector
    heads: tuple[str, ...]
    sizes: Sizes
    dropout: float

    @property
    def state_width(self) -> int:
        return 2 * self.sizes.lstm_layers * self.sizes.lstm_units


class BranchNetwork(keras.Model):
    def __init__(self, design: Design, seed: int) -> None:
        super().__init__()
        random, self.tasks = np.random.default_rng(seed), design.heads
        widths = [design.width] + [design.sizes.lstm_units] * (design.sizes.lstm_layers - 1)
        self.cells = [_cell(width, design.sizes.lstm_units, random) for width in widths]
        self.heads = [_head(CLASS_COUNTS[task], design, random) for task in design.heads]
        self.built = True

    def call(self, inputs: dict[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        """One step along a branch, which is the form that is exported."""
        above = tf.split(inputs["parent_state"], 2 * len(self.cells), axis=1)
        output, state = inputs["vectors"], []
        for number, cell in enumerate(self.cells):
            output, pair = cell(output, above[2 * number : 2 * number + 2])
            state += pair
        return {"state": tf.concat(state, axis=1), **self._chances(output)}

    def chances_in(self, posts: Posts) -> dict[str, tf.Tensor]:
        return self._chances(self._shared(posts))

    def losses_on(self, batch: Batch) -> dict[str, tf.Tensor]:
        """Each task's cross entropy. A head runs only on the posts where it has a loss."""
        shared, losses = self._shared(batch.posts), {}
        for task, head in zip(self.tasks, self.heads, strict=True):
            rows, labels, weights = batch.targets[task]
            logits = head(tf.gather(shared, rows), training=True)
            losses[task] = tf.reduce_sum(weights * tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
        return losses

    def _shared(self, posts: Posts) -> tf.Tensor:
        outputs = posts.vectors
        for cell in self.cells:
            outputs = over_trees(cell, outputs, posts.trees)
        return outputs

    def _chances(self, shared: tf.Tensor) -> dict[str, tf.Tensor]:
        return {task: tf.nn.softmax(head(shared)) for task, head in zip(self.tasks, self.heads, strict=True)}


class Learner:
    """A network with its traced functions. Tracing costs about an epoch, so folds take turns on one, under `lock`."""

    def __init__(self, design: Design) -> None:
        self.design, self.lock = design, threading.Lock()
        self.network, self._optimizer = BranchNetwork(design, seed=0), keras.optimizers.Adam()
        self._optimizer.build(self.network.trainable_variables)
        shapes = signature(design.width, design.heads)
        self._step = tf.function(self._descend, input_signature=[shapes], autograph=False)
        self._chances = tf.function(self.network.chances_in, input_signature=[shapes.posts], autograph=False)

    def restart(self, seed: int, learning_rate: float) -> None:
        """Forget the last fold: weights, the state of dropout, and the optimiser's moments."""
        for variable, fresh in zip(self.network.variables, BranchNetwork(self.design, seed).variables, strict=True):
            variable.assign(fresh)
        for variable in self._optimizer.variables:
            variable.assign(tf.zeros(variable.shape, variable.dtype))
        self._optimizer.learning_rate = learning_rate

    def epoch(self, batches: Iterable[Batch]) -> dict[str, float]:
        """Learn from each batch, and give each task's mean loss."""
        losses = [self._step(batch) for batch in batches]
        return {task: float(np.mean([loss[task] for loss in losses])) for task in self.design.heads}

    def chances(self, forest: Forest, vectors: Embeddings) -> dict[str, Chances]:
        """Every head's output at every post."""
        chances = {task: np.empty((len(vectors), CLASS_COUNTS[task]), np.float32) for task in self.design.heads}
        for levels in deal(forest, np.flatnonzero(forest.depth == 0) // ROWS_AT_ONCE):
            for task, output in self._chances(as_posts(levels, vectors)).items():
                chances[task][levels.rows] = output
        return dict(chances)

    def _descend(self, batch: Batch) -> dict[str, tf.Tensor]:
        with tf.GradientTape() as tape:
            losses = self.network.losses_on(batch)
            total = tf.add_n([*losses.values(), *self.network.losses])
        self._optimizer.apply(tape.gradient(total, self.network.trainable_variables))
        return losses


@lru_cache(maxsize=2)
def learner_for(design: Design) -> Learner:
    tf.config.experimental.enable_op_determinism()  # a GPU would otherwise add up in any order
    return Learner(design)


def _cell(width: int, units: int, random: np.random.Generator) -> keras.layers.LSTMCell:
    recurrent = keras.initializers.Orthogonal(seed=_seed(random))
    cell = keras.layers.LSTMCell(units, kernel_initializer=_glorot(random), recurrent_initializer=recurrent)
    cell.build((None, width))
    return cell


def _head(classes: int, design: Design, random: np.random.Generator) -> keras.Sequential:
    sizes, dense = design.sizes, keras.layers.Dense
    return keras.Sequential(
        [
            keras.Input((sizes.lstm_units,)),
            *(dense(sizes.dense_units, "relu", kernel_initializer=_glorot(random)) for _ in range(sizes.dense_layers)),
            keras.layers.Dropout(design.dropout, seed=_seed(random)),
            dense(classes, kernel_initializer=_glorot(random), kernel_regularizer=keras.regularizers.L2(sizes.l2)),
        ]
    )


def _glorot(random: np.random.Generator) -> keras.initializers.Initializer:
    return keras.initializers.GlorotUniform(seed=_seed(random))


def _seed(random: np.random.Generator) -> int:
    return int(random.integers(1, 2**31))
