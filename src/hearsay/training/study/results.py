"""The study's figures: where its folds are kept, and their record in MLflow and on the card."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from hearsay.evaluation.measures import measure
from hearsay.evaluation.splits import Fold
from hearsay.evaluation.streams import measure_streams
from hearsay.folder import Folder, write_atomically
from hearsay.params import Params
from hearsay.scoring.champion import read_manifest
from hearsay.scoring.scores import Scores
from hearsay.sources.datasets.streams import labelled_claims
from hearsay.training import tracking
from hearsay.training.datasets import Dataset, fetched
from hearsay.training.folds.stored_tables import read_tables
from hearsay.training.provenance import digest, source_hash
from hearsay.training.release.bundles import CARD
from hearsay.training.study.tables import HEADING, STREAMS, Variants, render

EXPERIMENT = "verifier study"
PROTOCOLS = {"pheme-9": "pheme", "pheme-5": "pheme", "rumoureval": "rumoureval"}  # and their data sets


def check_study(folder: Folder) -> None:
    fetched(folder, *PROTOCOLS.values(), STREAMS)


def code() -> str:
    return source_hash("hearsay.training.study.variants")


def result_path(folder: Folder, dataset: Dataset, fold: Fold, params: Params, seeds: int, in_full: bool) -> Path:
    key = digest(dataset.hash, dataset.encoder, fold.name, params.verifier, seeds, in_full, code())
    return folder.cache / "study" / f"{key}.zip"


def measure_variants(paths: Sequence[Path], dataset: Dataset, of_streams: bool) -> Variants:
    """Each variant's figures, pooled over the stored folds."""
    folds = [read_tables(path) for path in paths]
    threads, stances = (pl.concat(fold[name] for fold in folds) for name in Scores._fields)
    figures = {}
    for name in threads["variant"].unique(maintain_order=True):
        scored = threads.filter(variant=name), stances.filter(variant=name), dataset.threaded
        figures[name] = measure_streams(*scored, labelled_claims()) if of_streams else measure(*scored)
    return figures


def publish(folder: Folder, params: Params, results: dict[str, Variants], data: str) -> dict[str, Any]:
    """Log every variant. The tables join the card of the folder's champion if it is the model that was studied."""
    markdown = render(results)
    with tracking.open_run(folder, EXPERIMENT, "study") as run:
        run.log(params=msgspec.to_builtins(params.verifier), artifacts={"study.md": markdown.encode()})
        for protocol, variants in results.items():
            for name, figures in variants.items():
                tracking.log_run(folder, EXPERIMENT, f"{protocol}: {name}", metrics=figures, parent=run.id)

    manifest, path = read_manifest(folder.models), folder.models / CARD
    studied = results["pheme-9"]["seed 0"]
    is_champion = (
        manifest is not None
        and (manifest.name, manifest.trained_on.get("data")) == ("stories", data)
        and all(
            abs(manifest.metrics[name] - studied[name]) < 0.01 for name in ("veracity_macro_f1", "detection_macro_f1")
        )
    )
    if is_champion:
        before = path.read_text(encoding="utf-8").partition(HEADING)[0]
        write_atomically(path, f"{before.rstrip()}\n\n{markdown}".encode())
    return {"run": run.id, "figures": results, "markdown": markdown, "card": str(path) if is_champion else None}
