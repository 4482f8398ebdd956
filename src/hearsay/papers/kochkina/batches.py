"""Batches for the tree LSTM, of whole threads or of branches. The loss is that of the branches one by one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import tensorflow as tf

from hearsay.encoders.encoder import Embeddings
from hearsay.papers.branches import CLASS_COUNTS
from hearsay.papers.kochkina.design import Design
from hearsay.papers.kochkina.tree_lstm import Trees
from hearsay.papers.levels import Forest, Levels, Rows, apart, by_level, forest_of, part
from hearsay.posts.table import STANCES, VERACITIES

NO_LABEL = -1
# In the authors' code, every branch is padded or cut to this length, and a batch has this many.
PADDED_LENGTH = 25
BATCH_BRANCHES = 32


class Posts(NamedTuple):
    vectors: tf.Tensor
    trees: Trees


class Part(NamedTuple):
    """The trees of a batch that a private LSTM must run on."""

    rows: tf.Tensor
    trees: Trees


class Targets(NamedTuple):
    """The posts at which a head has a loss, by their places in its part if it has one, and else in the batch."""

    rows: tf.Tensor
    weights: tf.Tensor  # [row, class]: of the log of each output in the cross entropy
    penalties: tf.Tensor  # [row, 1]: of the squares of the outputs, where L2 is on those


class Batch(NamedTuple):
    posts: Posts
    private: dict[str, Part]
    targets: dict[str, Targets]


def signature(design: Design) -> Batch:
    """The shapes of any batch, so that one trace serves them all."""
    numbers, column = tf.TensorSpec((None,), tf.int32), tf.TensorSpec((None, 1))
    trees = Trees(numbers, numbers, numbers)
    return Batch(
        Posts(tf.TensorSpec((None, design.width)), trees),
        dict.fromkeys(design.private, Part(numbers, trees)),
        {head: Targets(numbers, tf.TensorSpec((None, CLASS_COUNTS[head])), column) for head in design.heads},
    )


def label(head: str) -> pl.Expr:
    """The number of each post's class. Veracity and detection are its thread's."""
    if head == "stance":
        return _numbered("stance", STANCES)
    is_rumour = pl.when(pl.col("veracity").is_not_null()).then(1).otherwise(pl.col("rumour").cast(pl.Int64))
    of_source = _numbered("veracity", VERACITIES) if head == "veracity" else is_rumour.fill_null(NO_LABEL)
    return pl.when(pl.col("depth") == 0).then(of_source).forward_fill()


def as_posts(levels: Levels, vectors: Embeddings) -> Posts:
    return Posts(tf.constant(vectors[levels.rows]), _trees(levels))


def deal(forest: Forest, batch_of_thread: Rows) -> list[Levels]:
    batch = batch_of_thread[forest.thread]
    ends = np.cumsum(np.bincount(batch))[:-1]
    return [by_level(forest, rows) for rows in np.split(np.argsort(batch, kind="stable"), ends) if len(rows)]


def thread_batches(threaded: pl.DataFrame, vectors: Embeddings, design: Design, batch_of_thread: Rows) -> list[Batch]:
    """A post is computed once, and counts once for each branch through it."""
    forest, labels = forest_of(threaded), _labels(threaded, design)
    through = _branches_through(forest)
    return [_batch(levels, through[levels.rows], vectors, labels, design) for levels in deal(forest, batch_of_thread)]


def branch_batches(
    threaded: pl.DataFrame, vectors: Embeddings, design: Design, size: int, random: np.random.Generator
) -> Iterator[Iterator[Batch]]:
    """Epoch after epoch of the authors' batches: branches of any threads, shuffled afresh. None is padded."""
    branches, labels = _cut_branches(forest_of(threaded)), _labels(threaded, design)
    while True:
        drawn = map(apart, np.split(random.permutation(branches), range(size, len(branches), size)))
        yield (_batch(levels, np.ones_like(levels.rows), vectors, labels, design) for levels in drawn)


def _batch(levels: Levels, through: Rows, vectors: Embeddings, labels: dict[str, Rows], design: Design) -> Batch:
    """Each loss is a mean over the batch's branches, or for stance over their steps. A missing label counts as zero.

    L2 on outputs is a sum over 32 branches, labelled or not, in which the padding repeats a branch's last stance.
    """
    ends, private, targets = levels.is_leaf.astype(np.int64), {}, {}
    for head in design.heads:
        classes, steps = labels[head][levels.rows], through if head == "stance" else ends
        padding = ends * np.maximum(PADDED_LENGTH - 1 - levels.depth, 0) if head == "stance" else 0
        needed = (classes != NO_LABEL) | (design.l2_on == "outputs")
        rows = places = np.flatnonzero(needed & (steps > 0))
        if head in design.private:
            trees = part(levels, needed if needed.any() else ~needed)  # the tree LSTM needs a tree
            private[head], places = Part(_numbers(trees.rows), _trees(trees)), np.searchsorted(trees.rows, rows)
        weights = (classes[rows, None] == np.arange(CLASS_COUNTS[head])) * steps[rows, None] / steps.sum()
        penalties = (steps + padding)[rows, None] * BATCH_BRANCHES / ends.sum()
        targets[head] = Targets(_numbers(places), *(tf.constant(x.astype(np.float32)) for x in (weights, penalties)))
    return Batch(as_posts(levels, vectors), private, targets)


def _labels(threaded: pl.DataFrame, design: Design) -> dict[str, Rows]:
    return {head: threaded.select(label(head)).to_series().to_numpy() for head in design.heads}


def _cut_branches(forest: Forest) -> Rows:
    """[branch, step]: the rows of each branch's first 25 posts, and -1 past its end."""
    above = np.full((len(forest.parent), PADDED_LENGTH), -1)
    levels = by_level(forest, np.arange(len(forest.parent)))
    for depth, rows in enumerate(np.split(levels.rows, levels.starts[1:-1])):
        if depth:
            above[rows] = above[forest.parent[rows]]
        if depth < PADDED_LENGTH:
            above[rows, depth] = rows
    return above[forest.is_leaf]


def _trees(levels: Levels) -> Trees:
    return Trees(*map(_numbers, (levels.starts, levels.answered, levels.above)))


def _numbers(numbers: Rows) -> tf.Tensor:
    return tf.constant(numbers.astype(np.int32))


def _branches_through(forest: Forest) -> Rows:
    levels, counts = by_level(forest, np.arange(len(forest.parent))), forest.is_leaf.astype(np.int64)
    for rows in np.split(levels.rows, levels.starts[1:-1])[:0:-1]:
        np.add.at(counts, forest.parent[rows], counts[rows])
    return counts


def _numbered(column: str, classes: Sequence[str]) -> pl.Expr:
    return pl.col(column).replace_strict(classes, range(len(classes)), default=NO_LABEL, return_dtype=pl.Int64)
