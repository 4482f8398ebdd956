"""Every figure that an experiment reports. docs/training.md and docs/verifier.md define them for readers."""

import re
from statistics import fmean

import numpy as np
import polars as pl

from hearsay.evaluation import outcomes as scoring
from hearsay.evaluation.outcomes import CLASSES, likeliest_veracity
from hearsay.posts.table import VERACITIES
from hearsay.stories.layout import Indices, numbered

TOP_STORIES = 20
CALIBRATION_BINS = 10
# What makes each verdict right, on a thread whose labels decide it.
RIGHT_WHEN = {
    "not_rumour": "non_rumour",
    "likely_true": "true",
    "likely_false": "false",
    "unverified": "unverified",
}

# An event that lacks a class says little about a model, so means keep to the others: in PHEME, the big five.
has_every_class = pl.col("veracity").drop_nulls().n_unique().over("event") == len(VERACITIES)


def measure(
    threads: pl.DataFrame, stances: pl.DataFrame, threaded: pl.DataFrame, *, intervals: bool = True
) -> dict[str, float]:
    """The figures of judged threads against the labels in `threaded`. One that cannot be computed is left out."""
    figures: dict[str, float] = {}
    for (task,), rows in scoring.outcomes(threads, stances, threaded).group_by("task", maintain_order=True):
        figures |= _classification(rows, str(task), intervals)
    scored = scoring.beside_labels(threads, threaded)
    figures |= _calibration(scored) | _verdicts(scored)
    if not (whole := scored.filter(has_every_class)).is_empty():
        figures |= {"check_first": check_first(whole, "priority")} | _stories(whole) | _plain_ranks(whole, threaded)
    return {name: float(value) for name, value in figures.items() if value is not None and np.isfinite(value)}


def _classification(rows: pl.DataFrame, task: str, intervals: bool) -> dict[str, float]:
    by_event = scoring.confusion(rows, task, by="event")
    pooled = by_event.sum(0)
    figures = _of_counts(pooled, task)
    if intervals:
        draws = scoring.resample(scoring.confusion(rows, task, by="unit"))
        for name, statistic in (("macro_f1", scoring.macro_f1), ("accuracy", scoring.accuracy)):
            figures[f"{task}_{name}_low"], figures[f"{task}_{name}_high"] = scoring.interval(statistic(draws))
    for event, counts in zip(rows["event"].unique().sort(), by_event, strict=True):
        suffix = re.sub(r"[^\w-]+", "_", event)[:100]  # what MLflow allows in a metric's name
        figures |= {f"{name}/{suffix}": value for name, value in _of_counts(counts, task).items()}
    if len(whole := by_event[by_event.sum(-1).all(-1)]):
        figures[f"{task}_macro_f1_within_events"] = float(scoring.macro_f1(whole).mean())
    # The counts to expect if each event's predictions were shuffled: what guessing the event alone earns.
    shuffled = by_event.sum(2, keepdims=True) * by_event.sum(1, keepdims=True) / by_event.sum((1, 2), keepdims=True)
    figures[f"{task}_macro_f1_shuffled"] = float(scoring.macro_f1(shuffled.sum(0)))
    return figures


def _of_counts(counts: scoring.Counts, task: str) -> dict[str, float]:
    by_class = zip(CLASSES[task], scoring.f1_by_class(counts), strict=True)
    return {
        f"{task}_macro_f1": float(scoring.macro_f1(counts)),
        f"{task}_accuracy": float(scoring.accuracy(counts)),
        **{f"{task}_f1_{name}": float(value) for name, value in by_class},
    }


def _calibration(scored: pl.DataFrame) -> dict[str, float]:
    """The expected error of `rumour`, and of the chance given to the likeliest veracity."""
    tables = {
        "rumour": scored.select(chance="rumour", happened="is_rumour"),
        "veracity": scored.select(
            chance=pl.max_horizontal(VERACITIES), happened=likeliest_veracity == pl.col("veracity")
        ),
    }
    bin_ = (pl.col("chance") * CALIBRATION_BINS).floor().clip(0, CALIBRATION_BINS - 1).alias("bin")
    gap = (pl.col("chance") - pl.col("happened")).sum().abs()
    return {
        f"{name}_calibration_error": float(known.group_by(bin_, maintain_order=True).agg(gap=gap)["gap"].sum())
        / len(known)
        for name, table in tables.items()
        if len(known := table.drop_nulls())
    }


def _verdicts(scored: pl.DataFrame) -> dict[str, float]:
    """How often each verdict is right, and how many threads get one. `likely_true` on a non-rumour is not counted."""
    truth = pl.when(~pl.col("is_rumour")).then(pl.lit("non_rumour")).otherwise("veracity")
    known = scored.drop_nulls("is_rumour").with_columns(truth=truth)
    figures = {}
    for verdict, right in RIGHT_WHEN.items():
        given = known.filter(verdict=verdict)
        if verdict != "not_rumour":
            given = given.drop_nulls("truth")
        if verdict == "likely_true":
            given = given.filter("is_rumour")
        figures[f"verdict_count_{verdict}"] = float(len(given))
        if len(given):
            figures[f"verdict_right_{verdict}"] = len(given.filter(truth=right)) / len(given)
    rumours, others = known.filter("is_rumour"), known.filter(~pl.col("is_rumour"))
    decided = rumours.filter(~pl.col("verdict").is_in(["not_rumour", "undecided"]))
    if len(others):
        figures["verdict_share_of_non_rumours"] = len(others.filter(verdict="not_rumour")) / len(others)
    if len(false := known.filter(truth="false")):
        figures["wrongly_cleared"] = len(false.filter(verdict="not_rumour")) / len(false)
    if len(rumours):
        figures["verdict_share_of_rumours"] = len(decided) / len(rumours)
        figures["verdict_stories"] = decided["unit"].n_unique()
        figures["verdict_events"] = decided["event"].n_unique()
    return figures


def top_stories(scored: pl.DataFrame, by: str, count: int = TOP_STORIES) -> pl.DataFrame:
    """The highest thread of each event's top stories, from the top down."""
    ranked = scored.sort(by, "thread", descending=[True, False], nulls_last=True)
    return ranked.unique(["event", "story"], keep="first", maintain_order=True).filter(
        pl.int_range(pl.len()).over("event") < count
    )


def check_first(scored: pl.DataFrame, by: str, count: int = TOP_STORIES) -> float:
    """The share of each event's top stories whose highest thread is of a false or unverified story not met above."""
    top = top_stories(scored, by, count)
    return top.filter(pl.col("veracity").is_in(["false", "unverified"]))["unit"].n_unique() / len(top)


def _plain_ranks(scored: pl.DataFrame, threaded: pl.DataFrame) -> dict[str, float]:
    """`check_first` with the largest threads first, and with the threads in a random order."""
    sized = scored.join(threaded.group_by("event", "thread").len("posts"), on=["event", "thread"], nulls_equal=True)
    orders = (scored.with_columns(order=pl.col("thread").hash(seed)) for seed in range(20))
    return {
        "check_first_by_replies": check_first(sized, "posts"),
        "check_first_chance": fmean(check_first(order, "order") for order in orders),
    }


def b_cubed(predicted: Indices, labelled: Indices) -> float:
    """The B-cubed F1 of one event's predicted stories against its labelled ones (Bagga and Baldwin 1998)."""
    _, pair, sizes = np.unique(predicted * (labelled.max() + 1) + labelled, return_inverse=True, return_counts=True)
    precision, recall = (np.mean(sizes[pair] / np.bincount(stories)[stories]) for stories in (predicted, labelled))
    return float(2 * precision * recall / (precision + recall))


def _stories(scored: pl.DataFrame) -> dict[str, float]:
    events = scored.drop_nulls("labelled_story").partition_by("event")
    groupings = {"": pl.col("story"), "_alone": pl.col("thread"), "_together": pl.col("thread").is_null()}
    return {
        f"stories_b_cubed{name}": fmean(
            b_cubed(numbered(event.select(grouping).to_series()), numbered(event["labelled_story"])) for event in events
        )
        for name, grouping in groupings.items()
        if events
    }
