"""Figure 3 of Kochkina et al.: shared LSTM layers, and for each task dense layers, dropout and an output layer.

In the authors' code, veracity and detection each have a private LSTM layer before their dense layers.
"""

import threading
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

import keras
import numpy as np
import tensorflow as tf

from hearsay.encoders.encoder import Embeddings
from hearsay.papers.branches import CLASS_COUNTS, ROWS_AT_ONCE, Chances
from hearsay.papers.kochkina.batches import Batch, Posts, as_posts, deal, signature
from hearsay.papers.kochkina.design import Design
from hearsay.papers.kochkina.tree_lstm import over_trees
from hearsay.papers.levels import Forest

Layer = Callable[[keras.layers.LSTMCell, tf.Tensor], tf.Tensor]  # runs a cell for one step, or over whole trees


class BranchNetwork(keras.Model):
    def __init__(self, design: Design, seed: int) -> None:
        super().__init__()
        random, units = np.random.default_rng(seed), design.sizes.lstm_units
        self._weights_of_losses = dict(zip(design.heads, design.loss_weights, strict=True))
        self._l2_on_outputs = design.sizes.l2 if design.l2_on == "outputs" else 0
        widths = [design.width] + [units] * (design.sizes.lstm_layers - 1)
        self.cells = [_cell(width, units, random) for width in widths]
        self.heads = {task: _head(CLASS_COUNTS[task], design, random) for task in design.heads}
        self.private = {task: _cell(units, units, random) for task in design.private}
        self.built = True

    def call(self, inputs: dict[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        """One step along a branch, which is the form that is exported."""
        above = iter(tf.split(inputs["parent_state"], 2 * (len(self.cells) + len(self.private)), axis=1))
        state = []

        def step(cell: keras.layers.LSTMCell, below: tf.Tensor) -> tf.Tensor:
            output, pair = cell(below, [next(above), next(above)])
            state.extend(pair)
            return output

        chances = self._chances(inputs["vectors"], step)
        return {"state": tf.concat(state, axis=1), **chances}

    def chances_in(self, posts: Posts) -> dict[str, tf.Tensor]:
        return self._chances(posts.vectors, partial(over_trees, trees=posts.trees))

    def loss_on(self, batch: Batch) -> tuple[tf.Tensor, dict[str, tf.Tensor]]:
        """What training lowers, and each task's cross entropy. A head runs only on the posts where it has a loss."""
        shared = self._shared(batch.posts.vectors, partial(over_trees, trees=batch.posts.trees))
        terms, losses = list(self.losses), {}
        for task, head in self.heads.items():
            targets, outputs = batch.targets[task], shared
            if task in self.private:
                rows, trees = batch.private[task]
                outputs = over_trees(self.private[task], tf.gather(shared, rows), trees)
            logits = head(tf.gather(outputs, targets.rows), training=True)
            losses[task] = -tf.reduce_sum(targets.weights * tf.nn.log_softmax(logits))
            terms.append(self._weights_of_losses[task] * losses[task])
            if self._l2_on_outputs:
                terms.append(self._l2_on_outputs * tf.reduce_sum(targets.penalties * tf.nn.softmax(logits) ** 2))
        return tf.add_n(terms), losses

    def _shared(self, outputs: tf.Tensor, run: Layer) -> tf.Tensor:
        for cell in self.cells:
            outputs = run(cell, outputs)
        return outputs

    def _chances(self, vectors: tf.Tensor, run: Layer) -> dict[str, tf.Tensor]:
        shared = self._shared(vectors, run)
        own = {task: run(cell, shared) for task, cell in self.private.items()}
        return {task: tf.nn.softmax(head(own.get(task, shared))) for task, head in self.heads.items()}


class FusedAdam(keras.optimizers.Adam):
    """The same update in one pass over each weight matrix. Keras makes a dozen, which small batches cannot afford."""

    def update_step(self, gradient: tf.Tensor, variable: tf.Variable, learning_rate: tf.Tensor) -> None:
        number, step = self._get_variable_index(variable), tf.cast(self.iterations + 1, tf.float32)
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=self._momentums[number].handle,
            v=self._velocities[number].handle,
            beta1_power=self.beta_1**step,
            beta2_power=self.beta_2**step,
            lr=learning_rate,
            beta1=self.beta_1,
            beta2=self.beta_2,
            epsilon=self.epsilon,
            grad=gradient,
        )


class Learner:
    """A network with its traced functions. Tracing costs about an epoch, so folds take turns on one, under `lock`."""

    def __init__(self, design: Design) -> None:
        self.design, self.lock = design, threading.Lock()
        self.network, self._optimizer = BranchNetwork(design, seed=0), FusedAdam()
        self._optimizer.build(self.network.trainable_variables)
        shapes = signature(design)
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
        # On a few branches, scheduling the operations costs more than running them. This executor cannot feed a GPU.
        in_order = self.design.small_batches and not tf.config.list_physical_devices("GPU")
        with tf.experimental.function_executor_type("SINGLE_THREADED_EXECUTOR" if in_order else ""):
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
            total, losses = self.network.loss_on(batch)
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
    l2 = keras.regularizers.L2(sizes.l2) if design.l2_on == "weights" else None
    return keras.Sequential(
        [
            keras.Input((sizes.lstm_units,)),
            *(
                dense(sizes.dense_units, design.dense_activation, kernel_initializer=_glorot(random))
                for _ in range(sizes.dense_layers)
            ),
            keras.layers.Dropout(design.dropout, seed=_seed(random)),
            dense(classes, kernel_initializer=_glorot(random), kernel_regularizer=l2),
        ]
    )


def _glorot(random: np.random.Generator) -> keras.initializers.Initializer:
    return keras.initializers.GlorotUniform(seed=_seed(random))


def _seed(random: np.random.Generator) -> int:
    return int(random.integers(1, 2**31))
