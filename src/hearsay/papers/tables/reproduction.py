"""Which experiments make up Kochkina et al., and the page that sets their results beside the paper's."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from hearsay.errors import InputError
from hearsay.evaluation.outcomes import outcomes
from hearsay.folder import Folder
from hearsay.papers.kochkina.trials import NETWORKS, with_sizes
from hearsay.papers.tables import data_tables, result_tables
from hearsay.papers.tables.beside_paper import DATA, save_report
from hearsay.papers.tables.paper_values import TABLE_3
from hearsay.papers.tables.result_tables import Results, Seed
from hearsay.params import Params, override
from hearsay.training import tracking
from hearsay.training.datasets import fetched
from hearsay.training.tracking.experiments import Experiment

# The paper has no row for guessing, which several of its figures do not beat.
MODELS = {protocol: ("random", *models) for protocol, models in TABLE_3.items()}


def check_reproduce(folder: Folder, paper: str | None) -> None:
    if paper not in (None, *DATA):
        raise InputError(f"There is no paper {paper!r}. Choose from: {', '.join(DATA)}.")
    for name in [paper] if paper else DATA:
        fetched(folder, *DATA[name])


def chosen(protocols: Sequence[str], models: Sequence[str]) -> dict[str, list[str]]:
    """The models to run on each protocol. Naming none of either means all of them."""
    for what, names, known in (("protocol", protocols, list(MODELS)), ("model", models, MODELS["pheme-9"])):
        if unknown := [name for name in names if name not in known]:
            raise InputError(f"The paper has no {what} {unknown[0]!r}. Choose from: {', '.join(known)}.")
    wanted = {
        protocol: [model for model in MODELS[protocol] if model in models or not models]
        for protocol in MODELS
        if protocol in protocols or not protocols
    }
    if not any(wanted.values()):
        raise InputError("RumourEval holds only rumours, so it has no row for a model that detects them. Use pheme-5.")
    return {protocol: names for protocol, names in wanted.items() if names}


def planned(params: Params, protocol: str, models: Sequence[str]) -> list[Params]:
    """The settings of each experiment, first seeds first. The majority class depends on no seed."""
    if protocol == "rumoureval":
        params = with_sizes(params, params.reproduction.rumoureval_sizes)
    return [
        override(
            params, {"experiment": {"protocol": protocol, "model": model, "seed": params.experiment.seed + number}}
        )
        for number in range(params.reproduction.seeds)
        for model in models
        if model != "majority" or number == 0
    ]


def by_model(settings: Sequence[Params], experiments: Sequence[Experiment], threaded: pl.DataFrame) -> Results:
    results: dict[str, list[Seed]] = {}
    for params, experiment in zip(settings, experiments, strict=True):
        veracity = outcomes(*experiment.scores, threaded).filter(task="veracity")
        results.setdefault(params.experiment.model, []).append(Seed(experiment.metrics, veracity))
    return results


def publish(
    folder: Folder, params: Params, pheme: pl.DataFrame, rumoureval: pl.DataFrame, results: Mapping[str, Results]
) -> dict[str, Any]:
    """Write the tables and the figure under runs/reports, and log them to MLflow."""
    five = results.get("pheme-5", {})
    tables = [
        data_tables.table_1(rumoureval),
        data_tables.table_2(pheme),
        *(table(*result) for table in (result_tables.table_3, result_tables.gains) for result in results.items()),
        *([result_tables.table_4(five["mtl3"])] if "mtl3" in five else []),
        data_tables.table_5(pheme, rumoureval),
    ]
    tables = [table for table in tables if table.rows]
    markdown = "\n".join([_preface(params), *(table.markdown() for table in tables)])
    files = {"tables.md": markdown.encode(), "tables.json": msgspec.json.encode(tables)}
    if any(model in five for model in NETWORKS):
        files["figure-4.png"] = result_tables.figure_4(five)

    settings = msgspec.to_builtins({"paper": params.paper, "seeds": params.reproduction.seeds})
    run = tracking.log_run(
        folder, "papers", "Kochkina et al.", params=settings, tags={"kind": "paper"}, artifacts=files
    )
    directory = save_report(folder, "kochkina", run, files)
    return {"run": run, "folder": directory, "markdown": markdown, "tables": msgspec.to_builtins(tables)}


def _preface(params: Params) -> str:
    word2vec, seeds = params.paper.word2vec, params.reproduction.seeds
    features = f"mean word vectors from {Path(word2vec).name}" if word2vec else "the sentence encoder"
    return (
        f"## Kochkina et al.\n\nFeatures: {features}. Seeds: {seeds}; ± is their standard deviation. "
        "The paper's figure is in brackets where it differs.\n"
    )
