"""The rankers side by side, each event scored by a salience model that did not train on it."""

from collections.abc import Callable
from typing import Any

import msgspec
import polars as pl
from sklearn.metrics import f1_score

from hearsay.evaluation.splits import PHEME_5
from hearsay.evaluation.summaries import PLACES, Summariser, story_coverage, useful_places
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.posts.table import KINDS
from hearsay.result import SummaryLine
from hearsay.salience.features import surface_features
from hearsay.salience.model import SalienceModel
from hearsay.sources import read
from hearsay.timeline.summaries import salient
from hearsay.timeline.summaries.rankers import summarise
from hearsay.training.datasets import fetched
from hearsay.training.markdown import table
from hearsay.training.provenance import table_hash
from hearsay.training.salience import fit
from hearsay.training.tracking import log_run

Measure = Callable[[pl.DataFrame, Summariser], list[float]]

# The shipped constants were picked with every event in view. The row RETUNED picks them again without the event scored.
GRID = [{"rumour": rumour, "redundancy": redundancy} for rumour in (0.5, 0.75, 1.0) for redundancy in (2.0, 4.0, 6.0)]
RETUNED = "salient, constants chosen on the other events"


def reproduce(folder: Folder, params: Params) -> dict[str, Any]:
    """Measure the rankers on the fetched data sets, and log one run. Returns `run`, `metrics` and `markdown`."""
    posts = pl.concat(read(path).posts for path in fetched(folder, "crisislex", "pheme"))
    windows, kind_macro_f1 = evaluate(posts, params)
    overall = windows.group_by("measure", "ranker", maintain_order=True).agg(pl.col("share").mean())
    by_event = windows.group_by("measure", "ranker", "event", maintain_order=True).agg(pl.col("share").mean())
    metrics = {"/".join(names): share for *names, share in [*overall.rows(), *by_event.rows()]}
    metrics["kind_macro_f1"] = kind_macro_f1
    rankers = windows["ranker"].unique(maintain_order=True)
    rows = ([name, _figure(windows, name, useful_places), _figure(windows, name, story_coverage)] for name in rankers)
    markdown = table(("Ranker", "Useful places", "Story coverage"), rows)
    markdown += f"\n\nMacro-F1 of `kind`: {kind_macro_f1:.3f}\n"
    run = log_run(
        folder,
        "summaries",
        "rankers",
        params=msgspec.to_builtins(params.summaries),
        metrics=metrics,
        tags={"data_hash": table_hash(posts)},
        artifacts={"rankers.md": markdown.encode(), "windows.csv": windows.write_csv().encode()},
    )
    return {"run": run, "metrics": metrics, "markdown": markdown}


def evaluate(posts: pl.DataFrame, params: Params) -> tuple[pl.DataFrame, float]:
    """A row for each measure, ranker and window; and the macro-F1 of `kind`, pooled over the held-out events."""
    rows, kinds, guesses = [], [], []
    for (event,), own in posts.partition_by("event", as_dict=True).items():
        if own["informativeness"].count() or event in PHEME_5:
            model = fit(posts.filter(pl.col("event") != event))
            rows += _measure(story_coverage if event in PHEME_5 else useful_places, own, model, params)
            typed = own.drop_nulls("kind")
            kinds += typed["kind"].to_list()
            guesses += [KINDS[kind] for kind in model.kinds(surface_features(typed["text"])).argmax(axis=1)]
    windows = pl.DataFrame(rows, ["measure", "ranker", "event", "share"], orient="row")
    in_grid = pl.col("ranker").is_in([str(constants) for constants in GRID])
    windows = pl.concat([windows.filter(~in_grid), retuned(windows.filter(in_grid))])
    return windows, float(f1_score(kinds, guesses, average="macro"))


def retuned(grid: pl.DataFrame) -> pl.DataFrame:
    """Each event's windows under the ranker with the best sum of both measures on the other events."""
    chosen = []
    for event in grid["event"].unique(maintain_order=True):
        others = grid.filter(pl.col("event") != event).group_by("ranker", "measure").agg(pl.col("share").mean())
        best = others.group_by("ranker").agg(pl.col("share").sum().round(9)).sort("share", "ranker")["ranker"][-1]
        chosen.append(grid.filter(event=event, ranker=best))
    return pl.concat(chosen).with_columns(ranker=pl.lit(RETUNED))


def _measure(
    measure: Measure, posts: pl.DataFrame, model: SalienceModel, params: Params
) -> list[tuple[str, str, str, float]]:
    def salient_with(constants: dict[str, float]) -> Summariser:
        changed = msgspec.structs.replace(params.summaries.salient, **constants)
        return lambda window, shown: salient.rank_with(model, window, PLACES, changed, shown)

    summarisers: dict[str, Summariser] = {
        "random": _at_random,
        "textrank": lambda window, shown: summarise(window, "textrank", PLACES, params, shown),
        "salient": salient_with({}),
        **{str(constants): salient_with(constants) for constants in GRID},
    }
    return [
        (measure.__name__, name, posts["event"][0], share)
        for name, summariser in summarisers.items()
        for share in measure(posts, summariser)
    ]


def _figure(windows: pl.DataFrame, ranker: str, measure: Measure) -> str:
    """The mean over windows, with its standard error."""
    shares = windows.filter(ranker=ranker, measure=measure.__name__)["share"].to_numpy()
    return f"{shares.mean():.3f} ± {shares.std() / len(shares) ** 0.5:.3f}"


def _at_random(window: pl.DataFrame, shown: list[str]) -> list[SummaryLine]:
    drawn = window.sample(min(PLACES, len(window)), seed=0)
    return [{"id": id_, "text": text, "copies": 1} for id_, text in drawn.select("id", "text").rows()]
