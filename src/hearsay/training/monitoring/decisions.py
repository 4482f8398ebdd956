"""How a model's first stories fared against what the desk later decided."""

import numpy as np
import polars as pl

from hearsay.evaluation.measures import TOP_STORIES

DECIDED = ("true", "false", "unverified", "not_rumour", "ignored")


def when_decided(scores: pl.DataFrame) -> pl.DataFrame:
    """Each decided story's last score before its decision, and its `rank` then among its event's open stories.

    `scores` is the desk's history of them.
    """
    ended = pl.when(pl.col("status").is_in(DECIDED)).then("decided")
    before = scores.with_columns(decided=ended).filter((pl.col("time") <= pl.col("decided")).fill_null(True))
    events = [_ranked(event) for event in before.sort("time", maintain_order=True).partition_by("event")]
    return pl.concat(events) if events else before.with_columns(rank=0)


def figures(decided: pl.DataFrame) -> dict[str, float | None]:
    is_top, is_found = pl.col("rank") <= TOP_STORIES, pl.col("status").is_in(["false", "unverified"])
    return decided.select(
        decided=pl.len(),
        top_decided=is_top.sum(),
        top_false_or_unverified=is_found.filter(is_top).mean(),
        rest_false_or_unverified=is_found.filter(~is_top).mean(),
        false_or_unverified_in_top=is_top.filter(is_found).mean(),
        wrongly_cleared=(pl.col("verdict") == "not_rumour").filter(pl.col("status") == "false").mean(),
    ).row(0, named=True)


def _ranked(scores: pl.DataFrame) -> pl.DataFrame:
    """Replays one event's scores, stopping at each decision."""
    scores = scores.with_columns(number=pl.col("story").rank("dense") - 1)
    last = scores.drop_nulls("decided").unique("story", keep="last").sort("decided", "story")
    numbers, priorities = scores["number"].to_numpy(), scores["priority"].fill_null(0).to_numpy()
    current, ranks, start = np.full(numbers.max() + 1, -np.inf), [], 0
    for number, end in zip(last["number"], scores["time"].search_sorted(last["decided"], "right"), strict=True):
        current[numbers[start:end]] = priorities[start:end]
        ranks.append(int((current >= current[number]).sum()))
        current[number], start = -np.inf, end
    return last.drop("number").with_columns(rank=pl.Series(ranks, dtype=pl.Int64))
