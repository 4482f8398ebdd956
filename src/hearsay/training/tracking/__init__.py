"""Runs in MLflow: in the working folder's SQLite store, or wherever MLFLOW_TRACKING_URI points."""

import itertools
import logging
import math
import os
import re
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests
import sqlalchemy.exc
from filelock import FileLock
from mlflow import MlflowClient, MlflowException
from mlflow.entities import Metric, Param, Run, RunTag

from hearsay.errors import HearsayError, InputError
from hearsay.folder import Folder
from hearsay.params import dotted
from hearsay.training.provenance import code_tags, without_password

# MLflow would wait four minutes before it reports a server that is down, print links on standard output, and log
# the traceback of an error that it raises too.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "3")
os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
logging.getLogger("mlflow").setLevel(os.environ.get("MLFLOW_LOGGING_LEVEL", "CRITICAL").upper())


def shared_uri() -> str | None:
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def tracking_uri(folder: Folder) -> str:
    return shared_uri() or f"sqlite:///{quote(str(folder.runs.resolve()))}/mlflow.db"


@contextmanager
def connect(folder: Folder) -> Iterator[MlflowClient]:
    """A client, within which a store that fails is reported by name."""
    uri = tracking_uri(folder)
    folder.runs.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder.runs / "mlflow.lock"):  # the first client of a new store creates its tables
            client = MlflowClient(uri, uri)
        yield client
    except (MlflowException, requests.RequestException, sqlalchemy.exc.SQLAlchemyError) as error:
        reason = without_password(str(error).splitlines()[0])
        if re.search("Connection|Max retries|timeout", reason):
            reason = "it does not answer"
        remedy = "Check the server and MLFLOW_TRACKING_URI" if shared_uri() else "Check the file and the free space"
        raise HearsayError(
            f"MLflow at {without_password(uri)} failed: {reason}. {remedy}, then run again: finished folds are kept."
        ) from error


def check_store(folder: Folder) -> None:
    """Learn that a server is down before training, not after."""
    with connect(folder) as client:
        client.search_experiments(max_results=1)


@dataclass(frozen=True)
class OpenRun:
    """A run that is being written."""

    client: MlflowClient
    id: str

    def log(
        self,
        *,
        params: Mapping[str, Any] | None = None,
        metrics: Mapping[str, float | None] | None = None,
        tags: Mapping[str, Any] | None = None,
        artifacts: Mapping[str, bytes] | None = None,
        history: Sequence[Mapping[str, float]] = (),
    ) -> None:
        """Nested `params` get dotted names. `history` has a row for each epoch, which MLflow draws as curves."""
        now = int(time.time() * 1000)
        steps = [(0, metrics or {}), *enumerate(history, start=1)]
        self.client.log_batch(
            self.id,
            metrics=[
                Metric(_metric_name(name), float(value), now, step)
                for step, figures in steps
                for name, value in figures.items()
                if value is not None and math.isfinite(value)
            ],
            params=[Param(name, str(value)) for name, value in dotted(params or {}).items()],
            tags=[RunTag(name, str(value)) for name, value in (tags or {}).items()],
        )
        if artifacts:
            with tempfile.TemporaryDirectory() as staging:
                for name, content in artifacts.items():
                    (path := Path(staging, name)).parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content)
                self.client.log_artifacts(self.id, staging)


@contextmanager
def open_run(
    folder: Folder, experiment: str, name: str, *, parent: str | None = None, tags: Mapping[str, Any] | None = None
) -> Iterator[OpenRun]:
    """A run counts as finished only if the block ends well."""
    with connect(folder) as client:
        given = {**code_tags(), **({"mlflow.parentRunId": parent} if parent else {}), **(tags or {})}
        created = client.create_run(
            _experiment_id(client, folder, experiment), run_name=name, tags={key: str(given[key]) for key in given}
        )
        try:
            yield OpenRun(client, created.info.run_id)
        except BaseException:
            with suppress(MlflowException):
                client.set_terminated(created.info.run_id, "FAILED")
            raise
        client.set_terminated(created.info.run_id)


def log_run(
    folder: Folder,
    experiment: str,
    name: str,
    *,
    params: Mapping[str, Any] | None = None,
    metrics: Mapping[str, float | None] | None = None,
    tags: Mapping[str, Any] | None = None,
    artifacts: Mapping[str, bytes] | None = None,
    history: Sequence[Mapping[str, float]] = (),
    parent: str | None = None,
) -> str:
    """Log a whole run, and return its id."""
    with open_run(folder, experiment, name, parent=parent, tags=tags) as run:
        run.log(params=params, metrics=metrics, artifacts=artifacts, history=history)
    return run.id


def runs_tagged(folder: Folder, experiment: str, tag: str, value: str) -> list[Run]:
    """The experiment's runs with this tag, newest first."""
    with connect(folder) as client:
        return list(client.search_runs([_experiment_id(client, folder, experiment)], f"tags.`{tag}` = '{value}'"))


def finished_runs(folder: Folder, experiment: str, tag: str, value: str) -> list[Run]:
    return [run for run in runs_tagged(folder, experiment, tag, value) if run.info.status == "FINISHED"]


def find_run(folder: Folder, wanted: str) -> Run:
    """The one run whose id starts so, or else that has this name, or else this in its name."""
    with connect(folder) as client:
        experiments = [experiment.experiment_id for experiment in client.search_experiments()]
        found: list[Run] = []
        if re.fullmatch("[0-9a-f]{4,32}", wanted):
            found = client.search_runs(experiments, f"attributes.run_id LIKE '{wanted}%'")
        if not found and wanted and '"' not in wanted:
            alike = client.search_runs(experiments, f'attributes.run_name LIKE "%{wanted}%"')
            alike = [run for run in alike if wanted in run.info.run_name]  # to LIKE, % and _ are wild
            alike = [run for run in alike if run.data.tags.get("kind") != "fold"] or alike  # named after their run
            found = [run for run in alike if run.info.run_name == wanted] or alike
    if not found:
        raise InputError(
            f"There is no run {wanted} in {without_password(shared_uri() or str(folder.runs))}. "
            "`hearsay ui` lists the runs; those of the sample need `-C runs/sample`."
        )
    if len(found) > 1:
        ids = "".join(f"\n  {run.info.run_id}  {run.info.run_name}" for run in found[:10])
        raise InputError(f"{len(found)} runs match {wanted}. Give one of their ids:{ids}")
    return found[0]


def read_artifact(folder: Folder, run: Run, name: str) -> bytes | None:
    with connect(folder) as client, tempfile.TemporaryDirectory() as staging:
        beside = client.list_artifacts(run.info.run_id, name.rpartition("/")[0] or None)
        if name not in [stored.path for stored in beside]:
            return None
        return Path(client.download_artifacts(run.info.run_id, name, staging)).read_bytes()


@contextmanager
def unless_it_exists() -> Iterator[None]:
    """Around making something that another run may have made first."""
    try:
        yield
    except MlflowException as error:
        if error.error_code != "RESOURCE_ALREADY_EXISTS":
            raise


def _experiment_id(client: MlflowClient, folder: Folder, name: str) -> str:
    """A deleted experiment keeps its name until the bin is emptied, so its successor is numbered."""
    for number in itertools.count(1):
        numbered = name if number == 1 else f"{name} [{number}]"
        if client.get_experiment_by_name(numbered) is None:
            location = None if shared_uri() else (folder.runs.resolve() / "artifacts").as_uri()
            with unless_it_exists():
                client.create_experiment(numbered, location, {"mlflow.experimentKind": "custom_model_development"})
        if (experiment := client.get_experiment_by_name(numbered)).lifecycle_stage == "active":
            break
    return str(experiment.experiment_id)


def _metric_name(name: str) -> str:
    """A name may hold a user's event. MLflow takes only these characters, and nothing that reads as `..`."""
    return "/".join(re.sub(r"[^\w\-. ]|^\.+$", "_", part) or "_" for part in name.split("/"))[:250]
