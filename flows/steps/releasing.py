"""The models that are kept: the verifier trained on every event, its promotion, and the salience model."""

from pathlib import Path

import numpy as np
from prefect.artifacts import create_markdown_artifact

from hearsay import sources
from hearsay.evaluation.splits import Fold
from hearsay.flows.steps.tasks import log, retried_step, step
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.training.datasets import Dataset
from hearsay.training.folds import jobs
from hearsay.training.folds.stored_tables import is_whole
from hearsay.training.provenance import digest, files_hash, source_hash
from hearsay.training.release import bundles, promotion
from hearsay.training.tracking.experiments import Experiment


def final_model(folder: Folder, dataset: Dataset, params: Params) -> Path:
    """The checked ONNX export, as a zip file."""
    everything = np.ones(len(dataset.threaded), bool)
    key = jobs.plan(dataset, Fold("nothing", everything, ~everything), params).key
    if is_whole(export := folder.cache / "exports" / f"{key}.zip"):
        log.info("Final model: cached")
    else:
        log.info("Final model: training on every event")
        _train_and_export(dataset, params, export)
        log.info("  exported to ONNX, which agrees with Keras")
    return export


@retried_step
def promote(
    folder: Folder, export: Path, experiment: Experiment, dataset: Dataset, params: Params
) -> promotion.PromotionResult:
    result = promotion.promote_if_better(folder, export, experiment, dataset, params)
    decision = f"**{'Promoted' if result['promoted'] else 'Not promoted'}**: {result['reason']}."
    create_markdown_artifact(f"{decision}\n\nThe champion is {result['champion']}.", "promotion", experiment.name)
    log.info(f"Compare: the {'new model takes over' if result['promoted'] else 'model in use stays'}")
    return result


def salience_model(folder: Folder, params: Params) -> None:
    """Train the summaries' model where the folder has its labelled posts. Elsewhere the shipped one serves."""
    labelled = [folder.data / "crisislex.jsonl", folder.data / "pheme.jsonl"]
    if all(path.is_file() for path in labelled):
        _salience_model(folder, labelled, params)


_train_and_export = step(bundles.train_and_export, name="final model")


@step(name="salience model")
def _salience_model(folder: Folder, labelled: list[Path], params: Params) -> None:
    from hearsay.training.release import salience_gate

    posts = sources.read(labelled).posts
    built = folder.cache / "salience" / digest(files_hash(*labelled), source_hash(salience_gate.__name__))
    if salience_gate.read_record(built) is None:
        log.info("Salience model: training")
        salience_gate.train(posts, built)
    log.info(f"Salience model: {salience_gate.promote_if_better(built, folder.models, posts, params.promotion.margin)}")
