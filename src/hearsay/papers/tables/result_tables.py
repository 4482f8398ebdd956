"""Tables 3 and 4 and Figure 4 of Kochkina et al., and whether their multi-task gains are found again."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from hearsay.evaluation.comparison import Predictions, compare
from hearsay.evaluation.outcomes import accuracy, confusion, macro_f1
from hearsay.papers.kochkina.search import DEVELOPMENT_EVENT
from hearsay.papers.kochkina.trials import NETWORKS
from hearsay.papers.tables import paper_values as paper
from hearsay.papers.tables.beside_paper import Cell, Table
from hearsay.training.tracking.charts import png

SINGLE_TASK = "branchlstm"


class Seed(NamedTuple):
    """One experiment's figures, and its outcomes on veracity."""

    metrics: Mapping[str, float]
    outcomes: pl.DataFrame


Results = Mapping[str, Sequence[Seed]]  # of one protocol, by model


def table_3(protocol: str, results: Results) -> Table:
    rows = {}
    for model, seeds in results.items():
        printed = paper.TABLE_3[protocol].get(model, (None, None))
        counts = np.array([confusion(seed.outcomes, "veracity") for seed in seeds])
        rows[model] = {
            "macro-F1": Cell.over_seeds(macro_f1(counts).tolist(), printed[0]),
            "accuracy": Cell.over_seeds(accuracy(counts).tolist(), printed[1]),
        }
        if protocol != "rumoureval":
            others = [
                confusion(seed.outcomes.filter(pl.col("event") != DEVELOPMENT_EVENT), "veracity") for seed in seeds
            ]
            rows[model]["macro-F1 without Charlie Hebdo"] = Cell.over_seeds(macro_f1(np.array(others)).tolist())
        for task in ("detection", "stance"):
            if (name := f"{task}_macro_f1") in seeds[0].metrics:
                rows[model][f"{task} macro-F1"] = _mean(seeds, name)
    return Table(f"Table 3. Veracity on {protocol}", rows, decimals=3)


def gains(protocol: str, results: Results) -> Table:
    """Each multi-task network's macro-F1 less branchLSTM's. The seeds are pooled, and stories are resampled."""
    rows, printed = {}, paper.TABLE_3[protocol]
    for model in [model for model in results if model.startswith("mtl") and SINGLE_TASK in results]:
        found = compare(_pooled(results[SINGLE_TASK]), _pooled(results[model])).measures["veracity_macro_f1"]
        rows[model] = {
            "gain": Cell(found.difference, printed[model][0] - printed[SINGLE_TASK][0]),
            "95% from": Cell(found.low),
            "to": Cell(found.high),
        }
    return Table(f"Macro-F1 gained over {SINGLE_TASK} on {protocol}", rows, decimals=3)


def table_4(mtl3: Sequence[Seed]) -> Table:
    rows = {
        event: {
            title: _mean(mtl3, f"veracity_{name}/{event}", figure)
            for (title, name), figure in zip(paper.TABLE_4_COLUMNS.items(), printed, strict=True)
        }
        for event, printed in paper.TABLE_4.items()
    }
    return Table("Table 4. MTL3 on pheme-5, by event and class", rows, decimals=3)


def figure_4(results: Results) -> bytes:
    """The networks on each event of PHEME-5. The paper gives numbers for MTL3 only, in Table 4."""
    networks = [model for model in results if model in NETWORKS]
    figure = Figure((11, 4), layout="constrained")
    axes, width, events = figure.subplots(), 0.8 / len(networks), np.arange(len(paper.TABLE_4))
    for number, model in enumerate(networks):
        cells = [_mean(results[model], f"veracity_macro_f1/{event}") for event in paper.TABLE_4]
        places = events - 0.4 + (number + 0.5) * width
        axes.bar(
            places, [cell.ours or 0 for cell in cells], width, yerr=[cell.spread or 0 for cell in cells], label=model
        )
        if model == "mtl3":
            printed = [figures[0] for figures in paper.TABLE_4.values()]
            axes.plot(places, printed, "D", color="black", markerfacecolor="white", label="mtl3 in the paper")
    axes.set_xticks(events, list(paper.TABLE_4))
    axes.set(ylabel="macro-F1, ± one deviation between seeds")
    figure.legend(loc="outside right center")
    return png(figure, "Figure 4. Veracity on each held-out event")


def _mean(seeds: Sequence[Seed], metric: str, printed: float | None = None) -> Cell:
    """A class that was neither labelled nor predicted has no figure."""
    figures = [seed.metrics[metric] for seed in seeds if metric in seed.metrics]
    return Cell.over_seeds(figures, printed) if figures else Cell(None, printed)


def _pooled(seeds: Sequence[Seed]) -> Predictions:
    apart = (seed.outcomes.with_columns(id=pl.col("id") + f" {number}") for number, seed in enumerate(seeds))
    return Predictions(pl.concat(apart))
