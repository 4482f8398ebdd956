"""The peer for training: the same network as the authors trained it, in batches of 32 branches padded to 25 posts."""

import time

import keras
import numpy as np
import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.papers.branches import CLASS_COUNTS
from hearsay.papers.kochkina.batches import BATCH_BRANCHES, PADDED_LENGTH, label
from hearsay.papers.kochkina.design import Design


def padded_network(design: Design) -> keras.Model:
    sizes = design.sizes
    vectors, mask = keras.Input((PADDED_LENGTH, design.width)), keras.Input((PADDED_LENGTH,), dtype="bool")
    steps, outputs = vectors, {}
    for _ in range(sizes.lstm_layers):
        steps, last, _ = keras.layers.LSTM(sizes.lstm_units, return_sequences=True, return_state=True)(steps, mask=mask)
    for task, classes in CLASS_COUNTS.items():
        hidden = steps if task == "stance" else last
        if task in design.private:
            hidden = keras.layers.LSTM(sizes.lstm_units)(steps, mask=mask)
        for _ in range(sizes.dense_layers):
            hidden = keras.layers.Dense(sizes.dense_units, design.dense_activation)(hidden)
        output = keras.layers.Dense(classes, "softmax", kernel_regularizer=keras.regularizers.L2(sizes.l2), name=task)
        outputs[task] = output(keras.layers.Dropout(design.dropout)(hidden))
    model = keras.Model([vectors, mask], outputs)
    model.compile("adam", dict.fromkeys(outputs, "categorical_crossentropy"))
    return model


def seconds_a_branch(threaded: pl.DataFrame, vectors: Embeddings, branches: list[list[int]], design: Design) -> float:
    """Padding and tracing are not timed. Every batch has one shape, so some of an epoch tells the rate of the rest."""
    rows = np.array([(branch + [-1] * PADDED_LENGTH)[:PADDED_LENGTH] for branch in branches])
    mask, targets = rows >= 0, {}
    for task, classes in CLASS_COUNTS.items():
        labels = np.where(mask, threaded.select(label(task)).to_series().to_numpy()[rows], -1)
        one_hot = (labels[..., None] == np.arange(classes)).astype(np.float32)  # all zeros for a missing label
        targets[task] = one_hot if task == "stance" else one_hot[:, 0]
    inputs = [vectors[rows] * mask[..., None], mask]
    model, starts = padded_network(design), []
    clock = keras.callbacks.LambdaCallback(on_train_batch_begin=lambda batch, logs: starts.append(time.perf_counter()))
    model.fit(inputs, targets, BATCH_BRANCHES, callbacks=[clock], verbose=0)
    return float(np.median(np.diff(starts[1:]))) / BATCH_BRANCHES
