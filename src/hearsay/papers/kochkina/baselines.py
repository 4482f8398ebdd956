"""The baselines of Kochkina et al. (section 4.3), and guessing."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from hearsay.encoders.encoder import Embeddings
from hearsay.errors import InputError
from hearsay.papers.branches import as_scores
from hearsay.papers.kochkina.word_vectors import paper_words
from hearsay.params import Params
from hearsay.posts.table import VERACITIES
from hearsay.posts.threads import source_posts
from hearsay.scoring.scores import Predictor, Scores, Trained


@dataclass(frozen=True)
class Majority:
    shares: np.ndarray

    def predict(self, threaded: pl.DataFrame, embeddings: Embeddings, *context: object) -> Scores:
        return as_scores(threaded, np.tile(self.shares, (len(source_posts(threaded)), 1)))


@dataclass(frozen=True)
class Guess:
    seed: int

    def predict(self, threaded: pl.DataFrame, embeddings: Embeddings, *context: object) -> Scores:
        random = np.random.default_rng(self.seed)
        return as_scores(threaded, random.dirichlet(np.ones(len(VERACITIES)), len(source_posts(threaded))))


@dataclass(frozen=True)
class NileTMRG:
    stance: Predictor
    words: CountVectorizer
    svm: LinearSVC

    def predict(self, threaded: pl.DataFrame, embeddings: Embeddings, *context: Any) -> Scores:
        stances = self.stance.predict(threaded, embeddings, *context).stances
        margins = np.full((len(source_posts(threaded)), len(VERACITIES)), -np.inf)
        if len(margins):
            found = self.svm.decision_function(_svm_features(threaded, stances["stance"], self.words))
            margins[:, self.svm.classes_] = found if found.ndim == 2 else np.column_stack([-found, found])
        return Scores(as_scores(threaded, softmax(margins, axis=1)).threads, stances)


def fit_majority(threaded: pl.DataFrame, embeddings: Embeddings, params: Params, seed: int) -> Trained:
    """Every thread gets the training rumours' shares of the classes, so the commonest is predicted."""
    counts = np.bincount(_veracities(threaded), minlength=len(VERACITIES))
    return Trained(Majority(counts / counts.sum()), [])


def fit_random(threaded: pl.DataFrame, embeddings: Embeddings, params: Params, seed: int) -> Trained:
    return Trained(Guess(seed), [])


def fit_niletmrg(threaded: pl.DataFrame, embeddings: Embeddings, params: Params, seed: int) -> Trained:
    """A linear SVM on the source's words, link and hashtag, and on the stances that a branch LSTM gives the replies."""
    from hearsay.papers.kochkina import networks  # the other baselines do without TensorFlow

    labels = _veracities(threaded)
    if len(set(labels)) < 2:
        raise InputError("The training threads all have one veracity, and niletmrg needs two. Label more events.")
    stance = networks.fit(threaded, embeddings, params, seed, heads=("stance",))
    labelled = threaded.select(pl.col("veracity").first().over("event", "thread").is_not_null()).to_series().to_numpy()
    rumours = threaded.filter(labelled)
    stances = stance.predictor.predict(rumours, embeddings[labelled], params.verifier, []).stances["stance"]
    words = CountVectorizer(analyzer=list).fit([*_source_words(rumours), [""]])  # never an empty vocabulary
    svm = LinearSVC(random_state=seed, max_iter=10_000).fit(_svm_features(rumours, stances, words), labels)
    return Trained(NileTMRG(stance.predictor, words, svm), stance.history)


def _svm_features(threaded: pl.DataFrame, stances: pl.Series, words: CountVectorizer) -> sparse.csr_matrix:
    source, of_replies = pl.col("text").first(), pl.col("stance").slice(1)
    others = (
        threaded.with_columns(stance=stances)
        .group_by("event", "thread", maintain_order=True)
        .agg(
            link=source.str.contains("https?://"),
            hashtag=source.str.contains(r"#\w"),
            **{name: (of_replies == name).mean() for name in ("support", "deny", "query")},
        )
    )
    numbers = others.drop("event", "thread").cast(pl.Float64).fill_null(0).to_numpy()
    return sparse.hstack([words.transform(_source_words(threaded)), numbers], format="csr")


def _source_words(threaded: pl.DataFrame) -> list[list[str]]:
    return source_posts(threaded).select(paper_words(pl.col("text"))).to_series().to_list()


def _veracities(threaded: pl.DataFrame) -> list[int]:
    labels = [VERACITIES.index(veracity) for veracity in source_posts(threaded)["veracity"].drop_nulls()]
    if not labels:
        raise InputError("No training post has a `veracity` label, which this model needs. Label more events.")
    return labels
