"""Large and odd shapes finish, in memory that follows their posts. Vectors are random: embedding is linear."""

import tracemalloc
from datetime import UTC, datetime

import numpy as np
import polars as pl
import pytest

from hearsay.posts.table import conform
from hearsay.posts.threads import build_threads
from hearsay.scoring.judge import judge
from hearsay.scoring.results import as_results
from hearsay.stories import neighbours

number = pl.col("number")
SHAPES = {
    "deep": (5_000, pl.when(number > 0).then(number - 1)),
    "wide": (50_001, pl.when(number > 0).then(0)),
    "cycle": (5_000, (number + 1) % pl.len()),
    "lone posts": (4_000, pl.lit(None)),
}


def verify(size, parent, champion, params):
    posts = pl.DataFrame({"number": range(size)}).with_columns(
        id=number,
        parent_id=parent,
        time=datetime(2026, 3, 2, tzinfo=UTC) + pl.duration(seconds=number),
        text=pl.format("is it true that {} homes on street {} flooded", number % 97, number // 5),
        lang=pl.lit("en"),
    )
    vectors = np.random.default_rng(0).standard_normal((size, 384), np.float32) / np.float32(384**0.5)
    threaded = build_threads(conform(posts)).with_columns(unjudgeable=pl.lit(None), multilingual=False)
    _, threads = as_results(threaded, judge(threaded, vectors, champion.predictor, params))
    assert sum(len(thread["stance"]) for thread in threads) == size


def peak(*arguments):
    tracemalloc.start()
    try:
        verify(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("shape", SHAPES)
def test_five_times_the_posts_take_about_five_times_as_much_memory(shape, shipped, params, monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK", 200)
    size, parent = SHAPES[shape]
    # Growth with the square would give 25 times.
    assert peak(2500, parent, shipped, params) < 8 * peak(500, parent, shipped, params)
    verify(size, parent, shipped, params)
