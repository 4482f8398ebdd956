"""Predictions beside labels, and the classification figures that follow from them.

The *outcomes* table has one row for each label that a model answered: task, event, id, unit, label, predicted.
Threads of one story share their label, so intervals resample `unit`: the labelled story, or else the predicted one.
"""

import hashlib

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.evaluation.splits import event_name, has_label
from hearsay.posts.table import KEY, STANCES, VERACITIES
from hearsay.posts.threads import source_posts

CLASSES = {"veracity": VERACITIES, "detection": ("non_rumour", "rumour"), "stance": STANCES}
RESAMPLES = 1000

Counts = NDArray[np.float64]  # confusion matrices: [..., label, predicted]

likeliest_veracity = pl.concat_list(VERACITIES).list.arg_max().replace_strict(dict(enumerate(VERACITIES)), default=None)


def beside_labels(threads: pl.DataFrame, threaded: pl.DataFrame) -> pl.DataFrame:
    """Scored threads with `is_rumour`, `veracity`, `labelled_story` and `unit`."""
    labels = source_posts(threaded).select(
        "event",
        "thread",
        "veracity",
        is_rumour=pl.when(pl.col("veracity").is_not_null()).then(True).otherwise("rumour"),
        labelled_story="story",
    )
    threads = threads.with_columns(pl.col("event", "thread", "story").cast(pl.String))
    joined = threads.join(labels, on=["event", "thread"], nulls_equal=True).sort("event", "thread")
    unit = pl.coalesce("label " + pl.col("labelled_story"), "story", "thread")
    return joined.with_columns(pl.col("rumour", *VERACITIES).cast(pl.Float64), unit=event_name + "\n" + unit)


def outcomes(threads: pl.DataFrame, stances: pl.DataFrame, threaded: pl.DataFrame) -> pl.DataFrame:
    """A label that the model left unanswered, as in a language it does not know, has a null `predicted`."""
    scored = beside_labels(threads, threaded).with_columns(id="thread")
    posts = (
        threaded.select(*KEY, "thread", "stance")
        .join(scored.select("event", "thread", "unit"), on=["event", "thread"], nulls_equal=True)
        .join(stances.select(*KEY, predicted="stance").cast(pl.String), on=KEY, how="left", nulls_equal=True)
    )
    detection = dict(zip((False, True), CLASSES["detection"], strict=True))
    tasks = {
        "veracity": scored.with_columns(label="veracity", predicted=likeliest_veracity),
        "detection": scored.with_columns(
            label=pl.col("is_rumour").replace_strict(detection, default=None),
            predicted=(pl.col("rumour") >= 0.5).replace_strict(detection, default=None),
        ),
        "stance": posts.with_columns(label="stance"),
    }
    table = pl.concat(
        rows.select(pl.lit(task).alias("task"), event_name, "id", "unit", "label", "predicted").cast(pl.String)
        for task, rows in tasks.items()
    )
    answered = pl.col("predicted").is_not_null().any().over("task")
    return table.drop_nulls("label").filter(answered).sort("task", *KEY)


def scored_hash(threaded: pl.DataFrame) -> str:
    """The same for two experiments exactly when they are scored on the same posts and labels."""
    labels = threaded.filter(has_label).select(*KEY, "rumour", "veracity", "stance").sort(KEY)
    return hashlib.sha256(labels.write_csv().encode()).hexdigest()[:12]


def confusion(rows: pl.DataFrame, task: str, by: str | None = None, predicted: str = "predicted") -> Counts:
    """The counts of one task's rows, or of each group of them in sorted order. The last column is "no answer"."""
    classes = {name: number for number, name in enumerate(CLASSES[task])}
    group = rows[by].rank("dense").to_numpy() - 1 if by else np.zeros(len(rows), dtype=int)
    label, answer = (
        rows[column].replace_strict(classes, default=len(classes), return_dtype=pl.Int64).to_numpy()
        for column in ("label", predicted)
    )
    counts = np.zeros((int(group.max(initial=0)) + 1, len(classes), len(classes) + 1))
    np.add.at(counts, (group, label, answer), 1)
    return counts if by else counts[0]


def f1_by_class(counts: Counts) -> Counts:
    """NaN for a class that was neither labelled nor predicted."""
    with np.errstate(invalid="ignore"):
        return 2 * np.diagonal(counts, axis1=-2, axis2=-1) / (counts.sum(-1) + counts.sum(-2)[..., :-1])


def macro_f1(counts: Counts) -> Counts:
    return np.nanmean(f1_by_class(counts), axis=-1)


def accuracy(counts: Counts) -> Counts:
    return np.trace(counts, axis1=-2, axis2=-1) / counts.sum((-2, -1))


def resample(by_unit: Counts) -> Counts:
    """The pooled counts of each bootstrap draw. The draws depend only on the number of units, so they pair up."""
    random, units = np.random.default_rng(0), len(by_unit)
    flat = by_unit.reshape(units, -1)
    draws = [np.bincount(random.integers(units, size=units), minlength=units) @ flat for _ in range(RESAMPLES)]
    return np.reshape(draws, (RESAMPLES, *by_unit.shape[1:]))


def interval(draws: Counts) -> tuple[float, float]:
    low, high = np.quantile(draws, [0.025, 0.975])
    return float(low), float(high)
