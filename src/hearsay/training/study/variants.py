"""One fold of the study, in each of its variants."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.evaluation.splits import Fold
from hearsay.params import Params, override
from hearsay.posts.table import unlabelled
from hearsay.scoring.judge import judge
from hearsay.scoring.scores import Predictor, Scores
from hearsay.stories.grouping import with_stories
from hearsay.training.verifier.fitting import learn, prepare

EARLY_MINUTES = 15


def study_fold(
    marked: pl.DataFrame, embeddings: Embeddings, fold: Fold, params: Params, seeds: int, in_full: bool
) -> Scores:
    """The held-out scores of every variant, which the column `variant` names. All but the seeds use seed 0."""
    examples = prepare(marked.filter(fold.train), embeddings[fold.train], params.verifier)
    posts, vectors = unlabelled(marked.filter(fold.test)), embeddings[fold.test]
    predictors = {f"seed {seed}": learn(examples, params.verifier, seed).predictor for seed in range(seeds)}
    if in_full:
        unshared = override(params, {"verifier.network.shared": False})
        predictors["no shared layer"] = learn(examples, unshared.verifier, 0).predictor
    variants = {name: judge(posts, vectors, predictor, params) for name, predictor in predictors.items()}
    if in_full and (posts["depth"] > 0).any():
        variants |= _with_less(posts, vectors, predictors["seed 0"], params)
    named = ([table.with_columns(variant=pl.lit(name)) for table in scores] for name, scores in variants.items())
    return Scores(*map(pl.concat, zip(*named, strict=True)))


def _with_less(
    posts: pl.DataFrame, vectors: Embeddings, predictor: Predictor, params: Params
) -> Iterator[tuple[str, Scores]]:
    apart = posts.with_columns(event=pl.format("{}\n{}", "thread", pl.col("event").fill_null("")))
    restored = pl.col("event").str.splitn("\n", 2).struct[1].replace("", None).alias("event")
    yield (
        "each thread alone",
        Scores(*(part.with_columns(restored) for part in judge(apart, vectors, predictor, params))),
    )

    # Predicted stories set the clock: only rumours have labelled ones, so those would give the answer away.
    age = pl.col("time") - pl.col("time").filter(depth=0).min().over("event", "story")
    grouped = with_stories(posts, vectors, params.verifier.grouping).with_columns(
        early=age.dt.total_minutes() < EARLY_MINUTES
    )
    rows = np.ravel(grouped.select(pl.col("early") & pl.col("early").first().over("event", "thread")))
    yield f"first {EARLY_MINUTES} minutes of each story", judge(posts.filter(rows), vectors[rows], predictor, params)
