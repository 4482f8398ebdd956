"""Experiments: a task for each fold that is not cached, and then the record in MLflow."""

from collections.abc import Sequence
from pathlib import Path

from prefect.artifacts import create_link_artifact, create_markdown_artifact
from prefect.runtime import flow_run

from hearsay.flows.servers import engine
from hearsay.flows.steps.tasks import fan_out, log, retried_step, step
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.training import datasets
from hearsay.training.datasets import Dataset
from hearsay.training.folds import FoldResult, jobs
from hearsay.training.folds.stored_tables import is_whole
from hearsay.training.tracking import experiments, views
from hearsay.training.tracking.experiments import Experiment


def run_experiments(
    folder: Folder, dataset: Dataset, settings: Sequence[Params], validation: Path | None = None
) -> list[Experiment]:
    """One experiment for each of the settings, whose `experiment` names the model, the protocol and the seed."""
    plans = [[jobs.plan(dataset, fold, params) for fold in datasets.folds(dataset, params)] for params in settings]
    _finish(folder, dataset, [job for plan in plans for job in plan])
    return [_record(folder, dataset, plan, validation) for plan in plans]


def run_folds(folder: Folder, dataset: Dataset, planned: Sequence[jobs.Job]) -> list[FoldResult]:
    """The results of any folds, with nothing logged."""
    _finish(folder, dataset, planned)
    return [jobs.load(jobs.result_path(folder, job)) for job in planned]


def _finish(folder: Folder, dataset: Dataset, planned: Sequence[jobs.Job]) -> None:
    """Each result is stored as it arrives, so a run that is killed resumes from there."""
    waiting = [job for job in planned if not is_whole(jobs.result_path(folder, job))]
    log.info(f"Train: {len(waiting)} of {len(planned)} folds to train, {len(planned) - len(waiting)} cached")
    calls, scheduler = [{"job": job} for job in waiting], planned[0].params.experiment.scheduler
    for done, (number, result) in enumerate(fan_out(_fold, calls, scheduler, dataset=dataset), start=1):
        jobs.store(jobs.result_path(folder, waiting[number]), result)
        log.info(f"  [{done}/{len(waiting)}] {waiting[number].name}: {result.seconds:.1f} s")


@step(name="fold", task_run_name="{job.name}")
def _fold(dataset: Dataset, job: jobs.Job) -> FoldResult:
    return jobs.compute(dataset, job)


@retried_step(name="log to MLflow")
def _record(folder: Folder, dataset: Dataset, plan: list[jobs.Job], validation: Path | None) -> Experiment:
    folds = [(job, jobs.load(jobs.result_path(folder, job))) for job in plan]
    artifacts = {"validation.json": validation.read_bytes()} if validation else {}
    experiment = experiments.record(folder, dataset, plan[0].params, folds, artifacts, {"prefect_run": flow_run.id})
    page = (views.shared_server() or engine.mlflow_address()) + views.run_page(folder, experiment.run)
    create_link_artifact(page, experiment.name, "mlflow-run", "The run in MLflow")
    create_markdown_artifact(experiments.description(experiment.metrics), "figures", experiment.name)
    return experiment
