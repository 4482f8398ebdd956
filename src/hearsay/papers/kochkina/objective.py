"""The figures that choose between epochs, and between networks."""

import math
from collections.abc import Mapping

import polars as pl

from hearsay.evaluation.outcomes import confusion, macro_f1, outcomes
from hearsay.scoring.scores import Scores


def macro_f1_by_task(scores: Scores, threaded: pl.DataFrame) -> dict[str, float]:
    """A task that has no labels in `threaded`, or no answers, is left out."""
    table = outcomes(scores.threads.with_columns(story="thread"), scores.stances, threaded)
    tasks = table.group_by("task", maintain_order=True)
    return {str(task): float(macro_f1(confusion(rows, str(task)))) for (task,), rows in tasks}


def objective(macro_f1s: Mapping[str, float]) -> float:
    """What Kochkina et al. minimise in their search (section 5.1)."""
    return math.prod(1 - figure for figure in macro_f1s.values())
