"""An LSTM layer over every branch of some reply trees, which computes each post once.

Branches share their beginnings, and an LSTM's state at a post depends only on the posts above it. So one level of all
the trees is computed at a time, from the level above. The gradient is written out so that the loop over levels holds as
little as it can: each weight matrix gets its gradient from one product over the whole batch.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import keras
import tensorflow as tf


class Trees(NamedTuple):
    """`papers.levels.Levels` as tensors."""

    starts: tf.Tensor
    answered: tf.Tensor
    above: tf.Tensor


def over_trees(cell: keras.layers.LSTMCell, inputs: tf.Tensor, trees: Trees) -> tf.Tensor:
    """The cell's output at each post. `inputs` and the result are in level order."""

    @tf.custom_gradient
    def recur(projected: tf.Tensor, recurrent: tf.Tensor) -> tuple[tf.Tensor, Callable[[tf.Tensor], Any]]:
        steps = _downwards(projected, recurrent, trees)
        return steps[0].concat(), lambda d_outputs: _upwards(tf.convert_to_tensor(d_outputs), steps, recurrent, trees)

    projected = tf.nn.bias_add(inputs @ cell.kernel.value, cell.bias.value)
    return recur(projected, tf.convert_to_tensor(cell.recurrent_kernel.value))


def _downwards(projected: tf.Tensor, recurrent: tf.Tensor, trees: Trees) -> list[tf.TensorArray]:
    """Each level's outputs, and then what its gradient needs. The gates are in Keras's order."""
    units, depth = recurrent.shape[0], tf.size(trees.answered)

    def level(d: tf.Tensor, from_parents: tf.Tensor, memory: tf.Tensor, steps: list[tf.TensorArray]) -> tuple:
        rows = slice(trees.starts[d], trees.starts[d + 1])
        above = trees.above[rows]
        i, f, g, o = tf.split(projected[rows] + tf.gather(from_parents, above), 4, axis=1)
        i, f, g, o, inherited = tf.sigmoid(i), tf.sigmoid(f), tf.tanh(g), tf.sigmoid(o), tf.gather(memory, above)
        memory = f * inherited + i * g
        squashed = tf.tanh(memory)
        output = o * squashed
        values = (output, i, f, g, o, inherited, squashed)
        steps = [array.write(d, value) for array, value in zip(steps, values, strict=True)]
        # Replies to one post share this product, and a post with no reply does not need it.
        return d + 1, output[: trees.answered[d]] @ recurrent, memory, steps

    start = (0, _zeros(1, 4 * units), _zeros(1, units), [_by_level(depth, units) for _ in range(7)])
    return list(tf.while_loop(lambda d, *_: d < depth, level, start)[-1])


def _upwards(
    d_outputs: tf.Tensor, steps: list[tf.TensorArray], recurrent: tf.Tensor, trees: Trees
) -> tuple[tf.Tensor, tf.Tensor]:
    """Backpropagation through time, in which a post takes the sum of its replies' gradients."""
    units, depth, transposed = recurrent.shape[0], tf.size(trees.answered), tf.transpose(recurrent)

    def level(d: tf.Tensor, d_gates: tf.Tensor, d_inherited: tf.Tensor, found: list[tf.TensorArray]) -> tuple:
        output, i, f, g, o, inherited, squashed = (array.read(d) for array in steps)
        start, end, answered = trees.starts[d], trees.starts[d + 1], trees.answered[d]
        above = trees.above[end : end + tf.shape(d_gates)[0]]
        from_replies = tf.math.unsorted_segment_sum(d_gates, above, answered)
        d_output = d_outputs[start:end] + tf.pad(from_replies @ transposed, [[0, end - start - answered], [0, 0]])
        d_memory = tf.math.unsorted_segment_sum(d_inherited, above, end - start) + _d_tanh(squashed, d_output * o)
        d_gates = tf.concat(
            [
                _d_sigmoid(i, d_memory * g),
                _d_sigmoid(f, d_memory * inherited),
                _d_tanh(g, d_memory * i),
                _d_sigmoid(o, d_output * squashed),
            ],
            axis=1,
        )
        values = (d_gates, output[:answered], from_replies)
        return d - 1, d_gates, d_memory * f, [array.write(d, value) for array, value in zip(found, values, strict=True)]

    found = [_by_level(depth, width) for width in (4 * units, units, 4 * units)]
    found = tf.while_loop(lambda d, *_: d >= 0, level, (depth - 1, _zeros(0, 4 * units), _zeros(0, units), found))[-1]
    d_projected, parents, from_replies = (array.concat() for array in found)
    return d_projected, tf.matmul(parents, from_replies, transpose_a=True)


def _by_level(depth: tf.Tensor, width: int) -> tf.TensorArray:
    return tf.TensorArray(tf.float32, depth, clear_after_read=False, infer_shape=False, element_shape=(None, width))


def _zeros(rows: int, width: int) -> tf.Tensor:
    """The start of a loop variable whose number of rows will change."""
    return tf.raw_ops.PlaceholderWithDefault(input=tf.zeros((rows, width)), shape=(None, width))


def _d_sigmoid(output: tf.Tensor, gradient: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.SigmoidGrad(y=output, dy=gradient)


def _d_tanh(output: tf.Tensor, gradient: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.TanhGrad(y=output, dy=gradient)
