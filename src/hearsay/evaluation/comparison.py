"""Two models on the same threads: how far apart they are, and whether that could be chance."""

from typing import NamedTuple

import polars as pl

from hearsay.evaluation.outcomes import accuracy, confusion, interval, macro_f1, resample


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


def compare(first: pl.DataFrame, second: pl.DataFrame) -> Comparison:
    """Compare two tables of outcomes where both answer the same post under the same label."""
    measures: dict[str, Difference] = {}
    notes = []
    for task in sorted({*first["task"].unique(), *second["task"].unique()}):
        ours, theirs = first.filter(task=task), second.filter(task=task)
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
            measures |= _differences(agreed, task)
    return Comparison(measures, notes)


def _differences(rows: pl.DataFrame, task: str) -> dict[str, Difference]:
    sides = ("predicted", "predicted_second")
    events = [confusion(rows, task, "event", side) for side in sides]
    draws = [resample(confusion(rows, task, "unit", side)) for side in sides]
    differences = {}
    for name, statistic in (("macro_f1", macro_f1), ("accuracy", accuracy)):
        first, second = (float(statistic(counts.sum(0))) for counts in events)
        by_event = statistic(events[1]) - statistic(events[0])
        differences[f"{task}_{name}"] = Difference(
            first,
            second,
            second - first,
            *interval(statistic(draws[1]) - statistic(draws[0])),
            scored=len(rows),
            by_event=dict(zip(rows["event"].unique().sort(), by_event.tolist(), strict=True)),
        )
    return differences
