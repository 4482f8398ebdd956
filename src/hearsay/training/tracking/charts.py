"""The pictures that an experiment logs."""

import io
import warnings
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from hearsay.evaluation.outcomes import CLASSES, confusion

PANELS_ACROSS = 3


def confusion_matrices(outcomes: pl.DataFrame, title: str) -> bytes:
    """One matrix for each task, shaded by the share of each label's row."""
    tasks = [task for task in CLASSES if task in outcomes["task"]]
    figure = Figure((4.4 * len(tasks), 4), layout="constrained")
    for axes, task in zip(figure.subplots(1, len(tasks), squeeze=False)[0], tasks, strict=True):
        counts = confusion(outcomes.filter(task=task), task)
        shares = counts / counts.sum(1, keepdims=True).clip(1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.6 else "black"
            axes.text(column, row, f"{count:,.0f}", ha="center", va="center", color=colour)
        axes.set_xticks(range(counts.shape[1]), [*CLASSES[task], "no answer"], rotation=30)
        axes.set_yticks(range(counts.shape[0]), CLASSES[task])
        axes.set(title=task, xlabel="predicted", ylabel="label")
    return png(figure, title)


def learning_curves(histories: Mapping[str, Sequence[Mapping[str, float]]], title: str) -> bytes:
    """One panel for each figure that training recorded from its first epoch, with a line for each fold."""
    names = sorted({name for history in histories.values() for epoch in history[:1] for name in epoch})
    rows, columns = -(-len(names) // PANELS_ACROSS), min(len(names), PANELS_ACROSS)
    figure = Figure((3.6 * columns + 2, 3.2 * rows), layout="constrained")
    for place, name in enumerate(names, start=1):
        axes = figure.add_subplot(rows, columns, place)
        for fold, history in histories.items():
            values = np.array([epoch.get(name) for epoch in history], float)
            # Between two dollar signs matplotlib would read an event's name as a formula.
            axes.plot(np.arange(len(values)) + 1, values, label=fold.replace("$", r"\$"))
        axes.set(title=name, xlabel="epoch")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", title="held out", fontsize="small")
    return png(figure, title)


def png(figure: Figure, title: str) -> bytes:
    figure.suptitle(title, parse_math=False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # an event's name may be in a script that the font lacks
        figure.savefig(content := io.BytesIO(), format="png", dpi=90)
    return content.getvalue()
