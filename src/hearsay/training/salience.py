"""Training the salience model: `informativeness` and `kind` from CrisisLex, and `rumour` from PHEME."""

from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from hearsay.errors import InputError
from hearsay.folder import write_atomically
from hearsay.posts.table import KINDS
from hearsay.salience.features import BITS, runs, surface_features
from hearsay.salience.model import FILE, OUTPUTS, SalienceModel

# A run seen in fewer events is one crisis's own vocabulary, or one post's. Neither belongs in the model.
FEWEST_EVENTS = 3
MOST_RUNS = 40_000  # from each of the two sets of labels, at 12 bytes each: the file stays under 1 MB


class _Examples:
    """Labelled posts as features: the runs that several of their events share, and the traits.

    The runs of a post make a vector of about length 1.5. The larger a trait is beside that, the freer its weight.
    """

    def __init__(self, posts: pl.DataFrame, trait_scale: float) -> None:
        described = surface_features(posts["text"])
        counts = _run_counts(described["body"])
        self.buckets = _shared_runs(counts, posts["event"])
        self.runs, self.traits = counts[:, self.buckets], described.drop("body")
        self.trait_scale = trait_scale

    def regress(self, labels: pl.Series, weights: np.ndarray, *, also_foreign: bool = False) -> np.ndarray:
        """A weight for every bucket, then for each trait, then the bias.

        `also_foreign` shows each post again with its traits alone, as one in a language never seen would look.
        """
        traits = sparse.csr_array(self.traits.to_numpy() * self.trait_scale)
        views = [[self.runs, traits], [None, traits]] if also_foreign else [[self.runs, traits]]
        features = sparse.block_array(views, format="csr")
        features.indices, features.indptr = sparse.safely_cast_index_arrays(features, np.int32)
        regression = LogisticRegression(solver="liblinear", dual=True, tol=0.05, max_iter=2000, random_state=0)
        regression.fit(features, np.tile(labels, len(views)), np.tile(weights, len(views)))
        of_runs, of_traits = np.split(regression.coef_[0], [len(self.buckets)])
        return np.concatenate(
            [np.bincount(self.buckets, of_runs, 1 << BITS), of_traits * self.trait_scale, regression.intercept_]
        )


def fit(posts: pl.DataFrame) -> SalienceModel:
    """One logistic regression for each output. The same posts give the same model.

    The posts labelled `rumour` shape that output alone, so the verifier's folds may use the others.
    """
    typed, sources = (posts.drop_nulls(label).sort("event", "id") for label in ("informativeness", "rumour"))
    # CrisisLex gives off-topic posts no kind. Left out, they would pass for sympathy, the nearest thing to chatter.
    labels = typed.select(
        informative=pl.col("informativeness") == "informative",
        **{kind: pl.col("kind").fill_null("other") == kind for kind in KINDS},
    )
    _check(typed, labels)
    _check(sources, sources.select("rumour"))
    crises, conversations = _Examples(typed, trait_scale=0.2), _Examples(sources, trait_scale=0.5)
    outputs = {"informative": crises.regress(labels["informative"], np.ones(len(labels)))}
    for kind in KINDS:
        balance = labels.select(pl.len() / 4 / pl.len().over(kind)).to_series().to_numpy()
        outputs[kind] = crises.regress(labels[kind], balance, also_foreign=True)
    # Otherwise a story of a hundred threads would count its wording a hundred times.
    rarity = pl.when(pl.col("story").is_not_null()).then(1.5 / pl.len().over("event", "story").sqrt()).otherwise(0.3)
    outputs["rumour"] = conversations.regress(sources["rumour"], sources.select(rarity).to_series().to_numpy())

    weights = np.array([outputs[name] for name in OUTPUTS])
    buckets = np.union1d(crises.buckets, conversations.buckets)
    scales = np.abs(weights[:, buckets]).max(axis=1) / 127
    return SalienceModel(
        buckets=buckets.astype(np.uint32),
        run_weights=(weights[:, buckets] / scales[:, None]).round().astype(np.int8),
        run_scales=scales.astype(np.float32),
        traits=np.array(crises.traits.columns),
        trait_weights=weights[:, 1 << BITS : -1].astype(np.float32),
        biases=weights[:, -1].astype(np.float32),
    )


def build(posts: pl.DataFrame, directory: Path) -> Path:
    """Train on all the labelled posts, and write the model into this folder of models."""
    write_atomically(directory / FILE, fit(posts).to_bytes())
    return directory / FILE


def _check(posts: pl.DataFrame, labels: pl.DataFrame) -> None:
    for name in labels.columns:
        if posts["event"].n_unique() < FEWEST_EVENTS or labels[name].n_unique() < 2:
            raise InputError(
                f"The salience model needs posts that are labelled {name} and posts that are not, from "
                f"{FEWEST_EVENTS} or more events. Run `hearsay fetch`: CrisisLex and PHEME together have them."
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
    in_events[0] = 0
    shared = np.flatnonzero(in_events >= FEWEST_EVENTS)
    return np.sort(shared[np.argsort(-in_posts[shared], kind="stable")[:MOST_RUNS]])
