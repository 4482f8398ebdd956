"""The network that meets each post once, against Keras's own LSTM run on padded branches, as the authors ran it."""

from datetime import UTC, datetime, timedelta

import keras
import numpy as np
import polars as pl
import pytest
import tensorflow as tf

from hearsay import params
from hearsay.papers.kochkina.batches import branch_batches, thread_batches
from hearsay.papers.kochkina.branch_network import BranchNetwork, FusedAdam
from hearsay.papers.kochkina.design import design_of
from hearsay.papers.levels import by_level, forest_of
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
L2, LENGTH = 0.01, 25
TEXT = {"private_lstm": False, "dense_activation": "relu", "weighted_losses": False, "l2_on": "weights"}
CODE = {"private_lstm": True, "dense_activation": "linear", "weighted_losses": True, "l2_on": "outputs"}
RECIPES = {"the paper's text": (TEXT, 2), "the authors' code": (CODE, 1), "a mix": (CODE | {"l2_on": "weights"}, 1)}


def planted(threads):
    random, start = np.random.default_rng(0), datetime(2026, 3, 2, tzinfo=UTC)
    rows = [
        {
            "id": f"{thread}-{post}",
            "parent_id": None if parent is None else f"{thread}-{parent}",
            "time": start + timedelta(minutes=post),
            "stance": [*STANCES, None, None][random.integers(6)],
            **({} if post else labels),
        }
        for thread, (parents, labels) in enumerate(threads)
        for post, parent in enumerate(parents)
    ]
    return build_threads(conform(pl.DataFrame(rows)))


@pytest.fixture(scope="module")
def threaded():
    return planted(THREADS)


@pytest.fixture(scope="module")
def vectors(threaded):
    vectors = np.random.default_rng(1).normal(size=(len(threaded), WIDTH)).astype(np.float32)
    vectors[1] = 0  # a post with no known word must not read as padding
    return vectors


def designed(recipe, layers=1, heads=HEADS, width=WIDTH):
    sizes = {"lstm_layers": layers, "lstm_units": 5, "dense_layers": 2, "dense_units": 7, "l2": L2}
    return design_of(params.load(None, {"paper": recipe | {"sizes": sizes, "dropout": 0}}).paper, width, heads)


def with_gradients(loss_of, network):
    with tf.GradientTape() as tape:
        loss = loss_of()
    return loss, tape.gradient(loss, network.trainable_variables)


def padded_outputs(network, recipe, vectors, every_branch):
    """[branch, class] for a thread's tasks, and [branch, step, class] for stance. The weights are the network's."""
    rows = np.array([branch + [-1] * (LENGTH - len(branch)) for branch in every_branch])
    steps, mask, outputs = tf.constant(vectors[rows] * (rows >= 0)[..., None]), tf.constant(rows >= 0), {}
    for cell in network.cells:
        steps = keras.layers.RNN(cell, return_sequences=True)(steps, mask=mask)
    for task in HEADS:
        hidden = steps if task == "stance" else steps[:, -1]
        if task != "stance" and recipe["private_lstm"]:
            hidden = keras.layers.RNN(network.private[task])(steps, mask=mask)
        *dense, _, output = network.heads[task].layers
        for layer in dense:
            hidden = keras.activations.get(recipe["dense_activation"])(hidden @ layer.kernel + layer.bias)
        outputs[task] = tf.nn.softmax(hidden @ output.kernel + output.bias)
    return outputs


def padded_loss(network, recipe, threaded, outputs, every_branch):
    labels = {task: np.zeros(output.shape, np.float32) for task, output in outputs.items()}
    for number, branch in enumerate(every_branch):
        source = threaded.row(branch[0], named=True)
        labels["veracity"][number] = [source["veracity"] == name for name in VERACITIES]
        labels["detection"][number] = [source["rumour"] is False, bool(source["veracity"] or source["rumour"])]
        for step, stance in enumerate(threaded["stance"].gather(branch)):
            labels["stance"][number, step] = [stance == name for name in STANCES]
    total = 0
    for task, weight in {"veracity": 0.4, "stance": 0.3, "detection": 0.3}.items():
        count = sum(map(len, every_branch)) if task == "stance" else len(every_branch)
        cross_entropy = -tf.reduce_sum(labels[task] * tf.math.log(outputs[task])) / count
        total += (weight if recipe["weighted_losses"] else 1) * cross_entropy
        if recipe["l2_on"] == "outputs":
            total += L2 * tf.reduce_sum(outputs[task] ** 2) * 32 / len(every_branch)
        else:
            total += L2 * tf.reduce_sum(network.heads[task].layers[-1].kernel ** 2)
    return total


@pytest.mark.filterwarnings("ignore:Layer .* was passed an input with a mask")  # each layer is given the mask itself
@pytest.mark.parametrize(("recipe", "layers"), RECIPES.values(), ids=RECIPES)
def test_outputs_losses_and_gradients_are_those_of_padded_branches(threaded, vectors, recipe, layers):
    design, every_branch, outputs = designed(recipe, layers), list(branches(threaded)), {}
    network = BranchNetwork(design, seed=3)
    (of_threads,) = thread_batches(threaded, vectors, design, np.zeros(len(THREADS), int))
    (of_branches,) = next(branch_batches(threaded, vectors, design, 32, np.random.default_rng(0)))

    def plain():
        outputs.update(padded_outputs(network, recipe, vectors, every_branch))
        return padded_loss(network, recipe, threaded, outputs, every_branch)

    plain_loss, expected = with_gradients(plain, network)

    for batch in (of_threads, of_branches):
        loss, gradients = with_gradients(lambda batch=batch: network.loss_on(batch)[0], network)
        assert float(loss) == pytest.approx(float(plain_loss), rel=1e-5)
        for gradient, reference in zip(gradients, expected, strict=True):
            assert np.abs(reference).max() > 1e-5
            np.testing.assert_allclose(gradient, reference, atol=1e-6)
    place = np.argsort(by_level(forest_of(threaded), np.arange(len(threaded))).rows)
    fast = {task: chances.numpy()[place] for task, chances in network.chances_in(of_threads.posts).items()}
    for number, branch in enumerate(every_branch):
        np.testing.assert_allclose(fast["stance"][branch], outputs["stance"][number, : len(branch)], atol=1e-6)
        for task in ("veracity", "detection"):
            np.testing.assert_allclose(fast[task][branch[-1]], outputs[task][number], atol=1e-6)


def test_each_epoch_has_every_branch_once_cut_to_25_posts_in_another_order():
    threaded = planted([*THREADS, ([None, *range(29)], {})])
    numbers = np.arange(len(threaded), dtype=np.float32)[:, None]
    epochs = branch_batches(threaded, numbers, designed(CODE, width=1), 4, np.random.default_rng(0))

    first, second = ([batch.posts.vectors.numpy().ravel().tolist() for batch in next(epochs)] for _ in range(2))

    expected = sorted(row for branch in branches(threaded) for row in branch[:25])
    assert sorted(np.concatenate(first)) == sorted(np.concatenate(second)) == expected
    assert len(first) == 3 and first != second


def test_a_batch_with_no_label_for_a_head_gives_it_no_loss(threaded, vectors):
    design = designed(CODE | {"l2_on": "weights"})
    of_the_fork = thread_batches(threaded, vectors, design, np.arange(len(THREADS)))[-1]

    _, losses = BranchNetwork(design, seed=3).loss_on(of_the_fork)

    assert float(losses["veracity"]) == float(losses["detection"]) == 0 < float(losses["stance"])


def test_two_tasks_share_the_loss_equally_and_stance_has_no_private_lstm():
    design = designed(CODE, heads=("veracity", "stance"))

    assert (design.loss_weights, design.private) == ((0.5, 0.5), ("veracity",))


def test_the_fused_optimiser_takes_the_steps_of_adam():
    ours, theirs = (keras.Variable([1.0, -2.0, 3.0]) for _ in range(2))

    for optimizer, weights in ((FusedAdam(0.1), ours), (keras.optimizers.Adam(0.1), theirs)):
        for _ in range(3):
            optimizer.apply([weights**3], [weights])

    np.testing.assert_allclose(ours.numpy(), theirs.numpy(), rtol=1e-5)
