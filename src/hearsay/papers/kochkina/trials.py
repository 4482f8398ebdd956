"""A search's trials as folds and as MLflow runs."""

import msgspec
import polars as pl

from hearsay.errors import InputError
from hearsay.evaluation.measures import measure
from hearsay.evaluation.splits import event_name
from hearsay.folder import Folder
from hearsay.papers.kochkina.objective import macro_f1_by_task, objective
from hearsay.params import Params, override
from hearsay.params.paper import Sizes
from hearsay.training import tracking
from hearsay.training.datasets import Dataset
from hearsay.training.folds import FoldResult, jobs
from hearsay.training.models import MODELS, PAPER_NETWORK
from hearsay.training.provenance import digest
from hearsay.training.readiness import check_train
from hearsay.training.tracking import experiments

NETWORKS = [name for name, (family, _, _) in MODELS.items() if family == PAPER_NETWORK]


def check_tune(params: Params) -> None:
    check_train(params)
    if (model := params.experiment.model) not in NETWORKS:
        raise InputError(f"{model} has none of the sizes that `tune` searches. Choose from: {', '.join(NETWORKS)}.")


def with_sizes(params: Params, sizes: Sizes) -> Params:
    return override(params, {"paper.sizes": msgspec.to_builtins(sizes)})


def spell(sizes: Sizes) -> str:
    return (
        f"LSTM {sizes.lstm_layers}x{sizes.lstm_units}, dense {sizes.dense_layers}x{sizes.dense_units}, L2 {sizes.l2:g}"
    )


def record(folder: Folder, dataset: Dataset, number: int, job: jobs.Job, result: FoldResult) -> float:
    """The trial's objective. It is logged once, however often its search is resumed."""
    scored, model = dataset.threaded.filter(job.fold.test), job.params.experiment.model
    by_task = macro_f1_by_task(result.scores, scored)
    # Models with other heads have other objectives, so each has an MLflow experiment to itself.
    place = f"search for {model} on {job.fold.name}: {experiments.experiment_name(scored)}"
    key = digest(job.key, number)
    if not tracking.finished_runs(folder, place, "key", key):
        figures = {f"{task}_macro_f1": figure for task, figure in by_task.items()}
        tracking.log_run(
            folder,
            place,
            f"trial {number}: {spell(job.params.paper.sizes)}",
            params=jobs.settings_used(job.params) | {"trial": number, "fold": job.fold.name},
            metrics={"objective": objective(by_task), **figures, "seconds": result.seconds},
            tags={"kind": "trial", "model": model, "data": dataset.hash, "code": job.code, "key": key},
            history=result.history,
        )
    return objective(by_task)


def without_event(experiment: experiments.Experiment, threaded: pl.DataFrame, event: str) -> dict[str, float]:
    """The figures pooled over the other events, which the choice of sizes was not scored on. Empty if that is all."""
    threads, stances = experiment.scores
    others = threads.filter(event_name != event)
    return measure(others, stances, threaded) if 0 < len(others) < len(threads) else {}
