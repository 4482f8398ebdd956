"""Two models on the same threads: how far apart they are, and whether that could be chance."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from hearsay.evaluation.measures import has_every_class, top_stories
from hearsay.evaluation.outcomes import CLASSES, Counts, accuracy, confusion, interval, macro_f1, outcomes, resample
from hearsay.evaluation.splits import event_name
from hearsay.scoring.scores import Scores

STATISTICS = {"macro_f1": macro_f1, "accuracy": accuracy}
HIGHER_IS_BETTER = (*(f"{task}_{name}" for task in CLASSES for name in STATISTICS), "check_first")
MEASURES = (*HIGHER_IS_BETTER, "wrongly_cleared")


class Predictions(NamedTuple):
    """One model's table of outcomes, and the scored threads on which its ranks and verdicts are compared."""

    outcomes: pl.DataFrame
    threads: pl.DataFrame = pl.DataFrame()


class Difference(NamedTuple):
    """`difference` is `second` less `first`, and `low` and `high` bound it at 95%."""

    first: float
    second: float
    difference: float
    low: float
    high: float
    scored: int
    by_event: dict[str, float]


class Comparison(NamedTuple):
    """`measures` is keyed like an experiment's, as in `veracity_macro_f1`. `notes` says what had to be left out."""

    measures: dict[str, Difference]
    notes: list[str]


def predictions(scores: Scores, threaded: pl.DataFrame) -> Predictions:
    return Predictions(outcomes(*scores, threaded), scores.threads)


def better(measure: str, low: float, high: float) -> str | None:
    """Which is better, "first" or "second", or None where the interval of their difference holds zero."""
    if low <= 0 <= high:
        return None
    return "second" if (low > 0) == (measure in HIGHER_IS_BETTER) else "first"


def compare(first: Predictions, second: Predictions) -> Comparison:
    """Compare two models where both answer the same post under the same label."""
    measures: dict[str, Difference] = {}
    notes = []
    for task in sorted({*first.outcomes["task"].unique(), *second.outcomes["task"].unique()}):
        ours, theirs = first.outcomes.filter(task=task), second.outcomes.filter(task=task)
        if ours.is_empty() or theirs.is_empty():
            notes.append(f"Only the {'first' if len(ours) else 'second'} has {task} predictions.")
            continue
        shared = ours.join(theirs, on=["event", "id"], suffix="_second")
        agreed = shared.filter(pl.col("label") == pl.col("label_second"))
        things = "posts" if task == "stance" else "threads"
        if not len(ours) == len(shared) == len(theirs):
            notes.append(
                f"The {things} scored for {task} differ: {len(ours):,} and {len(theirs):,}, "
                f"with {len(shared):,} in common."
            )
        if len(agreed) < len(shared):
            notes.append(f"The {task} labels differ on {len(shared) - len(agreed):,} {things}, which are left out.")
        if len(agreed):
            measures |= _classification(agreed, task)
            if task == "veracity" and len(first.threads) and len(second.threads):
                measures |= _ranks_and_verdicts(agreed, first.threads, second.threads)
    return Comparison(measures, notes)


def _classification(rows: pl.DataFrame, task: str) -> dict[str, Difference]:
    sides = ("predicted", "predicted_second")
    by_event, by_unit = ([confusion(rows, task, by, side) for side in sides] for by in ("event", "unit"))
    return {
        f"{task}_{name}": _difference(statistic, by_event, by_unit, rows["event"].unique().sort(), len(rows))
        for name, statistic in STATISTICS.items()
    }


def _ranks_and_verdicts(rumours: pl.DataFrame, *scored: pl.DataFrame) -> dict[str, Difference]:
    """`rumours` are the outcomes of veracity that both sides share, and `scored` each side's threads."""
    key = ["event", "thread"]
    tables = [
        threads.select(event_name, "thread", "story", "verdict", "priority").cast({"thread": pl.String})
        for threads in scored
    ]
    sides = [
        table.join(other, on=key, how="semi").join(
            rumours.select("event", thread="id", veracity="label", unit=unit, resampled="unit"), on=key, how="left"
        )
        for table, other, unit in zip(tables, reversed(tables), ("unit", "unit_second"), strict=True)
    ]
    found = pl.col("veracity").is_in(["false", "unverified"]) & pl.col("unit").is_first_distinct()
    tops = [top_stories(side.filter(has_every_class), "priority").with_columns(counted=found) for side in sides]
    false = [side.filter(veracity="false").with_columns(counted=pl.col("verdict") == "not_rumour") for side in sides]
    measures = {}
    if len(tops[0]):
        measures["check_first"] = _share(tops)
    if len(false[0]):
        measures["wrongly_cleared"] = _share(false)
    return measures


def _share(sides: list[pl.DataFrame]) -> Difference:
    """The share of each side's rows that are `counted`. A thread with no veracity is a unit of its own."""
    unit = pl.coalesce("resampled", pl.col("event") + "\n" + pl.col("thread"))
    rows = pl.concat(side.with_columns(side=number, unit=unit) for number, side in enumerate(sides))

    def counts(by: str) -> list[Counts]:
        counted = pl.col("counted").fill_null(False)
        return [
            rows.group_by(by).agg((counted & own).sum(), own.sum()).sort(by).drop(by).to_numpy().astype(float)
            for own in (pl.col("side") == 0, pl.col("side") == 1)
        ]

    def share(sums: Counts) -> Counts:
        return sums[..., 0] / np.maximum(sums[..., 1], 1)

    return _difference(share, counts("event"), counts("unit"), rows["event"].unique().sort(), len(sides[0]))


def _difference(
    statistic: Callable[[Counts], Counts], by_event: list[Counts], by_unit: list[Counts], events: pl.Series, scored: int
) -> Difference:
    """Each list has the counts of the first model and of the second."""
    first, second = (float(statistic(counts.sum(0))) for counts in by_event)
    low, high = interval(statistic(resample(by_unit[1])) - statistic(resample(by_unit[0])))
    gaps = statistic(by_event[1]) - statistic(by_event[0])
    return Difference(first, second, second - first, low, high, scored, dict(zip(events, gaps.tolist(), strict=True)))
