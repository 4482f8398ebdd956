"""One fold. It needs no file of the caller's and no server, so it can run on any worker."""

import time
from typing import NamedTuple

import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.evaluation.splits import Fold
from hearsay.params import Params
from hearsay.posts.table import unlabelled, without_authors
from hearsay.scoring.judge import judge
from hearsay.scoring.scores import Scores
from hearsay.training.models import fitter
from hearsay.training.verifier.start import Start


class FoldResult(NamedTuple):
    """`lone` scores the held-out sources again with no replies and no author data, as most exports hold posts."""

    scores: Scores
    history: list[dict[str, float]]
    seconds: float
    lone: pl.DataFrame


def run_fold(
    threaded: pl.DataFrame,
    embeddings: Embeddings,
    fold: Fold,
    model: str,
    params: Params,
    seed: int,
    start: Start | None = None,
) -> FoldResult:
    """The model sees the training rows only, and then the held-out rows without their labels."""
    fit = fitter(model, start)
    began = time.perf_counter()
    trained = fit(threaded.filter(fold.train), embeddings[fold.train], params, seed)
    held_out, vectors = unlabelled(threaded.filter(fold.test)), embeddings[fold.test]
    scores = judge(held_out, vectors, trained.predictor, params)
    is_source = (held_out["depth"] == 0).to_numpy()
    lone = judge(without_authors(held_out.filter(is_source)), vectors[is_source], trained.predictor, params)
    return FoldResult(scores, trained.history, time.perf_counter() - began, lone.threads)
