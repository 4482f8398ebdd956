"""Ways into MLflow's page. Left to itself it opens on traces, which hearsay has none of, and shows no figures."""

import json
import os

from starlette.types import ASGIApp

from hearsay.folder import Folder
from hearsay.training import tracking
from hearsay.training.markdown import MAIN_FIGURES
from hearsay.training.provenance import without_password

RUNS_MODE = "workflowType=machine_learning"
VIEW = "figures"
_COLUMNS = [*(f"metrics.`{name}`" for name in (*MAIN_FIGURES, "seconds")), "tags.`promotion`"]
_WIDTHS = {"attributes.`Run Name`": 320} | dict.fromkeys(_COLUMNS, 165)
TABLE = {"selectedColumns": _COLUMNS, "columnOrder": list(_WIDTHS), "columnWidths": _WIDTHS}

# MLflow drops a saved view on reload. What lasts is the table that a browser keeps for each experiment.
FIGURES_PAGE = """<!doctype html><title>MLflow</title><script>
const [experiments, table, next] = %s;
for (const id of experiments) {
  const key = `MLflowLocalStorage-1.1-ExperimentPage-["${id}"]-ReactComponentState`;
  const kept = JSON.parse(localStorage.getItem(key) ?? "{}");
  if (!kept.selectedColumns?.some((column) => column.startsWith("metrics")))
    localStorage.setItem(key, JSON.stringify({ ...kept, ...table }));
}
localStorage.setItem("mlflow.assistant.fab.autoOpenedOnFirstLoad_v1", "true");  // it would cover half the table
location.replace(next);
</script>"""


def save_view(run: tracking.OpenRun) -> None:
    """Give the run's experiment a table of the main figures, which MLflow lists under Views."""
    experiment = run.client.get_run(run.id).info.experiment_id
    view = json.dumps({"name": "Figures", "createdAt": 0, "state": json.dumps(TABLE)})
    run.client.set_experiment_tag(experiment, f"mlflow.sharedViewState.{VIEW}", view)


def figures_page(folder: Folder) -> str:
    """A page that makes the main figures the browser's columns in each scored experiment, and opens the newest."""
    with tracking.connect(folder) as client:
        scored = [
            int(experiment.experiment_id)
            for experiment in client.search_experiments()
            if f"mlflow.sharedViewState.{VIEW}" in experiment.tags
        ]
    return FIGURES_PAGE % json.dumps([scored, TABLE, latest_table(folder)])


def mlflow_app(folder: Folder) -> ASGIApp:
    """What `mlflow server` runs. It reads its settings from the environment as it is imported."""
    os.environ.update(MLFLOW_ENABLE_AI_GATEWAY="false", MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false")
    from mlflow.server.constants import ARTIFACT_ROOT_ENV_VAR, BACKEND_STORE_URI_ENV_VAR

    os.environ[BACKEND_STORE_URI_ENV_VAR] = tracking.tracking_uri(folder)
    os.environ[ARTIFACT_ROOT_ENV_VAR] = (folder.runs / "artifacts").as_uri()
    from mlflow.server.fastapi_app import app

    return app


def shared_server() -> str | None:
    uri = tracking.shared_uri() or ""
    return without_password(uri).rstrip("/") if uri.startswith("http") else None


def run_page(folder: Folder, run_id: str) -> str:
    """Its address after that of the server."""
    with tracking.connect(folder) as client:
        experiment = client.get_run(run_id).info.experiment_id
    return f"/#/experiments/{experiment}/runs/{run_id}?{RUNS_MODE}"


def latest_table(folder: Folder, saved_view: bool = False) -> str:
    """The table that holds the newest experiment, or else the list of tables, after the address of the server."""
    with tracking.connect(folder) as client:
        experiments = [experiment.experiment_id for experiment in client.search_experiments()]
        newest = client.search_runs(experiments, "tags.kind = 'experiment'", max_results=1)
    if not newest:
        return f"/#/experiments?{RUNS_MODE}"
    view = f"&viewStateShareKey={VIEW}" * saved_view
    return f"/#/experiments/{newest[0].info.experiment_id}/runs?{RUNS_MODE}{view}"
