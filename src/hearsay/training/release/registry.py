"""Bundles in MLflow's model registry."""

import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from mlflow import MlflowClient, MlflowException
from mlflow.entities import Run
from mlflow.entities.model_registry import ModelVersion
from mlflow.models import Model

from hearsay.errors import InputError
from hearsay.folder import Folder
from hearsay.scoring.champion import Manifest
from hearsay.training import markdown, tracking

ALIAS = "champion"
ARTIFACT = "model"
FLAVOUR = "MLmodel"


def registered_name(manifest: Manifest) -> str:
    """On a team's server, trying the sample must not move the real champion's alias."""
    return "hearsay-verifier-synthetic" if manifest.synthetic and tracking.shared_uri() else "hearsay-verifier"


def find_version(folder: Folder, manifest: Manifest) -> ModelVersion | None:
    wanted = f"name = '{registered_name(manifest)}'"
    with tracking.connect(folder) as client:
        found = client.search_model_versions(f"{wanted} and tags.version = '{manifest.version}'")
    return found[0] if found else None


def register(folder: Folder, bundle: Path, manifest: Manifest, run_id: str) -> ModelVersion:
    """Keep the bundle with the run, as an ONNX model that `mlflow.onnx.load_model` reads, and give it a version."""
    name = registered_name(manifest)
    with tracking.connect(folder) as client:
        _upload(client, bundle, run_id)  # each time, which also repairs a damaged copy
        client.set_tag(run_id, "bundle", manifest.version)
        if found := find_version(folder, manifest):
            return found
        with tracking.unless_it_exists():
            client.create_registered_model(name, description="The alias `champion` follows models/manifest.json.")
        source = f"{client.get_run(run_id).info.artifact_uri}/{ARTIFACT}"
        tags = {"version": manifest.version, "model": manifest.name, "encoder": manifest.encoder}
        tags |= {key: f"{manifest.metrics[key]:.3f}" for key in markdown.MAIN_FIGURES if key in manifest.metrics}
        return client.create_model_version(name, source, run_id, tags, description=manifest.title)


def record_decision(folder: Folder, registered: ModelVersion, decision: str, run_id: str | None = None) -> None:
    """Say on a version, beside its figures, and on its run, why it is or is not the champion."""
    with tracking.connect(folder) as client:
        figures = {}
        for run in {registered.run_id, run_id or registered.run_id}:
            with suppress(MlflowException):  # a reviewer may have deleted the run
                figures = client.get_run(run).data.metrics
                client.set_tag(run, "promotion", decision)
        title = registered.description.partition("\n")[0]
        parts = [title, f"Decision: {markdown.plain(decision)}", markdown.beside_baselines(figures)]
        client.update_model_version(registered.name, registered.version, "\n\n".join(parts))
        client.set_model_version_tag(registered.name, registered.version, "promotion", decision)


def alias_of(folder: Folder, manifest: Manifest) -> ModelVersion | None:
    """The version that holds the alias, among those registered under the same name as `manifest`."""
    name = registered_name(manifest)
    with tracking.connect(folder) as client:
        models = client.search_registered_models(f"name = '{name}'")
        return client.get_model_version_by_alias(name, ALIAS) if models and ALIAS in models[0].aliases else None


def set_alias(folder: Folder, registered: ModelVersion) -> None:
    with tracking.connect(folder) as client:
        client.set_registered_model_alias(registered.name, ALIAS, registered.version)


def download(folder: Folder, run: Run, directory: Path) -> Path:
    if "bundle" not in run.data.tags:
        raise InputError(
            f"The run {run.info.run_name} has no model trained on all its events. "
            "`hearsay run` with the same settings trains one, and reuses the run's folds."
        )
    with tracking.connect(folder) as client:
        bundle = Path(client.download_artifacts(run.info.run_id, ARTIFACT, str(directory)))
    (bundle / FLAVOUR).unlink(missing_ok=True)
    return bundle


def _upload(client: MlflowClient, bundle: Path, run_id: str) -> None:
    client.log_artifacts(run_id, str(bundle), ARTIFACT)
    with tempfile.TemporaryDirectory() as scratch:
        model = Model(run_id=run_id).add_flavor("onnx", data="verifier.onnx", onnx_version=version("onnx"))
        model.save(path := Path(scratch, FLAVOUR))
        client.log_artifact(run_id, str(path), ARTIFACT)
