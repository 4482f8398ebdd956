"""Whole threads as batches for the tree LSTM, weighted so that the loss is that of their branches taken one by one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import tensorflow as tf

from hearsay.encoders.encoder import Embeddings
from hearsay.papers.kochkina.tree_lstm import Trees
from hearsay.papers.levels import Forest, Levels, Rows, by_level, forest_of
from hearsay.posts.table import STANCES, VERACITIES

NO_LABEL = -1


class Posts(NamedTuple):
    vectors: tf.Tensor
    trees: Trees


class Targets(NamedTuple):
    """One head's share of a batch: only the posts at which it has a loss."""

    rows: tf.Tensor
    labels: tf.Tensor
    weights: tf.Tensor


class Batch(NamedTuple):
    posts: Posts
    targets: dict[str, Targets]


def signature(width: int, heads: Sequence[str]) -> Batch:
    """The shapes of any batch, so that one trace serves them all."""
    numbers = tf.TensorSpec((None,), tf.int32)
    posts = Posts(tf.TensorSpec((None, width)), Trees(numbers, numbers, numbers))
    return Batch(posts, dict.fromkeys(heads, Targets(numbers, numbers, tf.TensorSpec((None,)))))


def label(head: str) -> pl.Expr:
    """The number of each post's class. Veracity and detection are its thread's."""
    if head == "stance":
        return _numbered("stance", STANCES)
    is_rumour = pl.when(pl.col("veracity").is_not_null()).then(1).otherwise(pl.col("rumour").cast(pl.Int64))
    of_source = _numbered("veracity", VERACITIES) if head == "veracity" else is_rumour.fill_null(NO_LABEL)
    return pl.when(pl.col("depth") == 0).then(of_source).forward_fill()


def as_posts(levels: Levels, vectors: Embeddings) -> Posts:
    trees = Trees(*(tf.constant(numbers, tf.int32) for numbers in (levels.starts, levels.answered, levels.above)))
    return Posts(tf.constant(vectors[levels.rows]), trees)


def deal(forest: Forest, batch_of_thread: Rows) -> list[Levels]:
    batch = batch_of_thread[forest.thread]
    ends = np.cumsum(np.bincount(batch))[:-1]
    return [by_level(forest, rows) for rows in np.split(np.argsort(batch, kind="stable"), ends) if len(rows)]


def make_batches(
    threaded: pl.DataFrame, vectors: Embeddings, heads: Sequence[str], batch_of_thread: Rows
) -> list[Batch]:
    """Each loss is a mean over the batch's branches, or for stance over their steps. A missing label counts as zero."""
    forest = forest_of(threaded)
    labels = {head: threaded.select(label(head)).to_series().to_numpy() for head in heads}
    times_seen = {head: _branches_through(forest) if head == "stance" else forest.is_leaf for head in heads}
    batches = []
    for levels in deal(forest, batch_of_thread):
        targets = {head: _targets(labels[head][levels.rows], times_seen[head][levels.rows]) for head in heads}
        batches.append(Batch(as_posts(levels, vectors), targets))
    return batches


def _targets(labels: Rows, times_seen: np.ndarray) -> Targets:
    rows = np.flatnonzero((labels != NO_LABEL) & (times_seen > 0))
    weights = times_seen[rows] / times_seen.sum()
    return Targets(tf.constant(rows, tf.int32), tf.constant(labels[rows], tf.int32), tf.constant(weights, tf.float32))


def _branches_through(forest: Forest) -> Rows:
    levels, counts = by_level(forest, np.arange(len(forest.parent))), forest.is_leaf.astype(np.int64)
    for rows in np.split(levels.rows, levels.starts[1:-1])[:0:-1]:
        np.add.at(counts, forest.parent[rows], counts[rows])
    return counts


def _numbered(column: str, classes: Sequence[str]) -> pl.Expr:
    return pl.col(column).replace_strict(classes, range(len(classes)), default=NO_LABEL, return_dtype=pl.Int64)
