"""Training the salience model on posts labelled with `informativeness` and `kind`, and its tracked evaluation."""

from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from hearsay.errors import InputError
from hearsay.folder import write_atomically
from hearsay.posts import KINDS
from hearsay.salience.features import BITS, describe, runs
from hearsay.salience.model import FILE, Model

# A run seen in fewer events is one crisis's own vocabulary, or one post's. Neither belongs in the model.
FEWEST_EVENTS = 2
FEWEST_POSTS = 3
MOST_RUNS = 85_000  # at 11 bytes each, the file stays under 1 MB
TRAIT_SCALE = 0.5  # beside the runs of a post, whose vector has a length of about 1.5


def fit(posts: pl.DataFrame) -> Model:
    """Logistic regressions on the labelled posts. The same posts give the same model."""
    posts = posts.filter(pl.col("informativeness").is_not_null()).sort("event", "id")
    _check(posts)
    described = describe(posts["text"])
    traits = described.drop("body")
    counts = _run_counts(described["body"])
    buckets = _shared_runs(counts, posts["event"])
    features = sparse.hstack([counts[:, buckets], traits.to_numpy() * TRAIT_SCALE], format="csr")

    with_kind, kinds = features[posts["kind"].is_not_null().to_numpy()], posts["kind"].drop_nulls()
    outputs = [_regress(features, posts["informativeness"] == "informative")]
    outputs += [_regress(with_kind, kinds == kind, "balanced") for kind in KINDS]
    weights = np.array(outputs)
    run_weights = weights[:, : len(buckets)]
    scales = np.abs(run_weights).max(axis=1) / 127
    return Model(
        buckets=buckets.astype(np.uint32),
        run_weights=(run_weights / scales[:, None]).round().astype(np.int8),
        run_scales=scales.astype(np.float32),
        traits=np.array(traits.columns),
        trait_weights=(weights[:, len(buckets) : -1] * TRAIT_SCALE).astype(np.float32),
        biases=weights[:, -1].astype(np.float32),
    )


def build(posts: pl.DataFrame, directory: Path) -> Path:
    """Train on all the labelled posts, and write the model into this folder of models."""
    write_atomically(directory / FILE, fit(posts).to_bytes())
    return directory / FILE


def _check(posts: pl.DataFrame) -> None:
    missing = [kind for kind in KINDS if kind not in posts["kind"]]
    if (
        missing
        or posts["event"].n_unique() < FEWEST_EVENTS
        or (posts["informativeness"] == "informative").n_unique() < 2
    ):
        raise InputError(
            f"The salience model needs posts of {FEWEST_EVENTS} or more events, labelled informative and not, and with "
            f"every kind ({', '.join(KINDS)}). `hearsay fetch` writes such posts to data/crisislex.jsonl."
        )


def _run_counts(bodies: pl.Series) -> sparse.csr_array:
    lengths, buckets = runs(bodies)
    rows = np.tile(np.repeat(np.arange(len(lengths)), lengths), len(buckets))
    return sparse.csr_array((1 / np.sqrt(lengths)[rows], (rows, buckets.ravel())), shape=(len(lengths), 1 << BITS))


def _shared_runs(counts: sparse.csr_array, events: pl.Series) -> np.ndarray:
    in_posts, in_events = np.zeros((2, 1 << BITS), np.int64)
    for event in events.unique():
        holders = np.bincount(counts[events.eq_missing(event).to_numpy()].indices, minlength=1 << BITS)
        in_posts += holders
        in_events += holders > 0
    in_posts[0] = 0
    shared = np.flatnonzero((in_events >= FEWEST_EVENTS) & (in_posts >= FEWEST_POSTS))
    return np.sort(shared[np.argsort(-in_posts[shared], kind="stable")[:MOST_RUNS]])


def _regress(features: sparse.csr_array, labels: pl.Series, class_weight: str | None = None) -> np.ndarray:
    """The weights, then the bias."""
    features.indices, features.indptr = features.indices.astype(np.int32), features.indptr.astype(np.int32)
    regression = LogisticRegression(
        C=0.5, class_weight=class_weight, solver="liblinear", dual=True, max_iter=1000, tol=0.01, random_state=0
    )
    regression.fit(features, labels.to_numpy())
    return np.append(regression.coef_[0], regression.intercept_)
