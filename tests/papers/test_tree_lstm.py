"""The network that meets each post once, against Keras's own LSTM run on one branch at a time."""

from datetime import UTC, datetime, timedelta

import keras
import numpy as np
import polars as pl
import pytest
import tensorflow as tf

from hearsay.papers.kochkina.batches import make_batches
from hearsay.papers.kochkina.branch_network import BranchNetwork, Design
from hearsay.papers.levels import by_level, forest_of
from hearsay.params.paper import Sizes
from hearsay.posts.table import STANCES, VERACITIES, conform
from hearsay.posts.threads import branches, build_threads

WIDTH, HEADS = 6, ("veracity", "stance", "detection")
# Each thread's parents and labels: a bush, a lone post, a chain, and a fork with no thread label.
THREADS = [
    ([None, 0, 0, 1, 1, 3, 2, 0], {"veracity": "false"}),
    ([None], {"rumour": True, "veracity": "unverified"}),
    ([None, 0, 1, 2, 3], {"rumour": False}),
    ([None, 0, 0], {}),
]


@pytest.fixture(scope="module")
def threaded():
    random, start = np.random.default_rng(0), datetime(2026, 3, 2, tzinfo=UTC)
    rows = [
        {
            "id": f"{thread}-{post}",
            "parent_id": None if parent is None else f"{thread}-{parent}",
            "time": start + timedelta(minutes=post),
            "stance": [*STANCES, None, None][random.integers(6)],
            **({} if post else labels),
        }
        for thread, (parents, labels) in enumerate(THREADS)
        for post, parent in enumerate(parents)
    ]
    return build_threads(conform(pl.DataFrame(rows)))


@pytest.fixture(scope="module")
def vectors(threaded):
    vectors = np.random.default_rng(1).normal(size=(len(threaded), WIDTH)).astype(np.float32)
    vectors[1] = 0  # a post with no known word must not read as padding
    return vectors


def plain_twin(layers):
    """The network, and Keras LSTM layers with the same weights."""
    network = BranchNetwork(Design(WIDTH, HEADS, Sizes(layers, 5, 2, 7, 0), dropout=0), seed=3)
    lstms = [keras.layers.LSTM(5, return_sequences=True, unroll=True) for _ in network.cells]
    for lstm, cell in zip(lstms, network.cells, strict=True):
        lstm.build((1, 2, cell.kernel.shape[0]))
        lstm.set_weights(cell.get_weights())
    return network, lstms


def along(branch, vectors, lstms, network):
    steps = tf.constant(vectors[branch][None])
    for lstm in lstms:
        steps = lstm(steps)
    return {task: tf.nn.softmax(head(steps[0])) for task, head in zip(HEADS, network.heads, strict=True)}


def plain_losses(threaded, vectors, lstms, network):
    terms = {task: [] for task in HEADS}
    for branch in branches(threaded):
        chances, source = along(branch, vectors, lstms, network), threaded.row(branch[0], named=True)
        rumour = True if source["veracity"] else source["rumour"]
        terms["veracity"].append(
            chances["veracity"][-1, VERACITIES.index(source["veracity"])] if source["veracity"] else 1.0
        )
        terms["detection"].append(1.0 if rumour is None else chances["detection"][-1, int(rumour)])
        for step, stance in enumerate(threaded["stance"].gather(branch)):
            terms["stance"].append(chances["stance"][step, STANCES.index(stance)] if stance else 1.0)
    return {task: -tf.reduce_mean(tf.math.log(chances)) for task, chances in terms.items()}


@pytest.mark.parametrize("layers", [1, 2])
def test_outputs_are_those_of_a_plain_lstm_on_each_branch(threaded, vectors, layers):
    network, lstms = plain_twin(layers)
    (batch,) = make_batches(threaded, vectors, HEADS, np.zeros(len(THREADS), int))
    place = np.argsort(by_level(forest_of(threaded), np.arange(len(threaded))).rows)

    fast = network.chances_in(batch.posts)

    for branch in branches(threaded):
        for task, expected in along(branch, vectors, lstms, network).items():
            np.testing.assert_allclose(fast[task].numpy()[place[branch]], expected, atol=1e-6)


@pytest.mark.parametrize("layers", [1, 2])
def test_losses_and_gradients_are_those_of_a_plain_lstm_on_each_branch(threaded, vectors, layers):
    network, lstms = plain_twin(layers)
    (batch,) = make_batches(threaded, vectors, HEADS, np.zeros(len(THREADS), int))

    def with_gradients(losses_of, shared):
        with tf.GradientTape() as tape:
            losses = losses_of()
        weights = [weight for layer in [*shared, *network.heads] for weight in layer.trainable_variables]
        return losses, tape.gradient(losses, weights)

    losses, gradients = tf.function(lambda: with_gradients(lambda: network.losses_on(batch), network.cells))()
    plain, expected = with_gradients(lambda: plain_losses(threaded, vectors, lstms, network), lstms)

    assert {task: float(loss) for task, loss in losses.items()} == pytest.approx(
        {t: float(plain[t]) for t in HEADS}, rel=1e-5
    )
    for gradient, reference in zip(gradients, expected, strict=True):
        assert np.abs(reference).max() > 1e-4
        np.testing.assert_allclose(gradient, reference, atol=1e-6)


def test_a_batch_with_no_label_for_a_head_gives_it_no_loss(threaded, vectors):
    network, _ = plain_twin(1)
    of_the_fork = make_batches(threaded, vectors, HEADS, np.arange(len(THREADS)))[-1]

    losses = network.losses_on(of_the_fork)

    assert float(losses["veracity"]) == float(losses["detection"]) == 0 < float(losses["stance"])
