"""One fold of the study: the default model with other seeds, with signals left out, and on posts with parts hidden."""

from collections.abc import Iterator
from typing import get_args

import numpy as np
import polars as pl

from hearsay.durations import seconds
from hearsay.encoders.encoder import Embeddings
from hearsay.evaluation.splits import Fold
from hearsay.params import Params, override
from hearsay.params.verifier import SignalGroup
from hearsay.posts.table import unlabelled, without_authors
from hearsay.scoring.judge import judge
from hearsay.scoring.scores import Predictor, Scores
from hearsay.stories.layout import thread_numbers
from hearsay.training.verifier.network import learn, prepare

EARLY = ("15m", "1h", "6h")


def study_fold(
    threaded: pl.DataFrame, embeddings: Embeddings, fold: Fold, params: Params, seeds: int, in_full: bool
) -> Scores:
    """The held-out scores of every variant, which the column `variant` names. All but the seeds use seed 0."""
    lessons = prepare(threaded.filter(fold.train), embeddings[fold.train], params)
    posts, vectors = unlabelled(threaded.filter(fold.test)), embeddings[fold.test]
    predictors = {f"seed {seed}": learn(lessons, params.verifier, seed).predictor for seed in range(seeds)}
    for group in get_args(SignalGroup) * in_full:
        ablated = override(params, {"verifier.network.without": [group]})
        predictors[f"without {group}"] = learn(lessons, ablated.verifier, 0).predictor
    variants = {name: judge(posts, vectors, predictor, params) for name, predictor in predictors.items()}
    if in_full:
        variants |= _with_parts_hidden(posts, vectors, predictors["seed 0"], params)
    named = ([table.with_columns(variant=pl.lit(name)) for table in scores] for name, scores in variants.items())
    return Scores(*map(pl.concat, zip(*named, strict=True)))


def _with_parts_hidden(
    posts: pl.DataFrame, vectors: Embeddings, predictor: Predictor, params: Params
) -> Iterator[tuple[str, Scores]]:
    def judged(table: pl.DataFrame, rows: np.ndarray) -> Scores:
        return judge(table.filter(rows), vectors[rows], predictor, params)

    def each_alone(table: pl.DataFrame, rows: np.ndarray) -> Scores:
        apart = judged(table.with_columns(event=pl.format("{}\n{}", "thread", pl.col("event").fill_null(""))), rows)
        restored = pl.col("event").str.splitn("\n", 2).struct[1].replace("", None).alias("event")
        return Scores(*(part.with_columns(restored) for part in apart))

    every, is_source = np.ones(len(posts), bool), (posts["depth"] == 0).to_numpy()
    anonymous = without_authors(posts)
    yield "no author data", judged(anonymous, every)
    yield "no replies", judged(posts, is_source)
    yield "no replies or author data", judged(anonymous, is_source)
    yield "each thread alone", each_alone(posts, every)
    yield "each first post alone, with no author data", each_alone(anonymous, is_source)
    # Predicted stories set the clock: only rumours have labelled ones, so those would give the answer away.
    age = pl.col("time") - pl.col("time").filter(depth=0).min().over("event", "cluster")
    grouped = posts.with_columns(cluster=judged(posts, every).threads["story"].gather(thread_numbers(posts)))
    for span in EARLY:
        in_time = age.dt.total_seconds() <= seconds(span)
        rows = grouped.with_columns(in_time=in_time).select(
            pl.col("in_time") & pl.col("in_time").first().over("event", "thread")
        )
        yield f"first {span} of each story", judged(posts, rows.to_series().to_numpy())
