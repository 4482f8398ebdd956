"""One fold. It touches no file and no server, so it can run on any worker."""

import time
from typing import NamedTuple

import polars as pl

from hearsay.evaluation.splits import Fold
from hearsay.params import Params
from hearsay.posts import unlabelled
from hearsay.training.models import fitter
from hearsay.verifier.judge import judge
from hearsay.verifier.scores import Embeddings, Scores


class FoldResult(NamedTuple):
    scores: Scores
    history: list[dict[str, float]]
    seconds: float


def run_fold(
    threaded: pl.DataFrame, embeddings: Embeddings, fold: Fold, model: str, params: Params, seed: int
) -> FoldResult:
    """The model sees the training rows only, and then the held-out rows without their labels."""
    fit = fitter(model)
    start = time.perf_counter()
    trained = fit(threaded.filter(fold.train), embeddings[fold.train], params, seed)
    scores = judge(unlabelled(threaded.filter(fold.test)), embeddings[fold.test], trained.predictor, params)
    return FoldResult(scores, trained.history, time.perf_counter() - start)
