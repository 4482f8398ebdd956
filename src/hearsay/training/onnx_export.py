"""A Keras model as an ONNX file."""

from collections.abc import Mapping
from pathlib import Path

import keras
import tensorflow as tf
import tf2onnx

from hearsay.folder import write_atomically

OPSET = 17


def export_onnx(model: keras.Model, widths: Mapping[str, int], path: Path) -> None:
    """`model` maps a dict of float matrices, with these widths and any number of rows, to a dict. Names are kept."""
    signature = [tf.TensorSpec((None, width), tf.float32, name=name) for name, width in widths.items()]

    @tf.function(input_signature=signature, autograph=False)
    def forward(*inputs: tf.Tensor) -> dict[str, tf.Tensor]:
        return dict(model(dict(zip(widths, inputs, strict=True)), training=False))

    converted, _ = tf2onnx.convert.from_function(forward, signature, opset=OPSET)
    write_atomically(path, converted.SerializeToString())
