"""Links into MLflow's page. Left to itself it opens on traces, which hearsay has none of, and shows no figures."""

import json
import os

from hearsay.folder import Folder
from hearsay.training import tracking
from hearsay.training.provenance import without_password

LOCAL_SERVER = "http://127.0.0.1:5000"
SERVED_AT = "HEARSAY_MLFLOW_PAGE"  # how `deploy` tells its runs of another port
RUNS_MODE = "workflowType=machine_learning"
VIEW = "figures"
FIGURES = (
    "veracity_macro_f1",
    "veracity_macro_f1_low",
    "veracity_macro_f1_high",
    "detection_macro_f1",
    "stance_macro_f1",
    "check_first",
    "seconds",
)


def save_view(run: tracking.OpenRun) -> None:
    """Give the run's experiment a table of the main figures, which MLflow lists under Views."""
    columns = [*(f"metrics.`{name}`" for name in FIGURES), "tags.`promotion`"]
    widths = {"attributes.`Run Name`": 320} | dict.fromkeys(columns, 175)
    state = json.dumps({"selectedColumns": columns, "columnOrder": list(widths), "columnWidths": widths})
    experiment = run.client.get_run(run.id).info.experiment_id
    view = json.dumps({"name": "Figures", "createdAt": 0, "state": state})
    run.client.set_experiment_tag(experiment, f"mlflow.sharedViewState.{VIEW}", view)


def shared_server() -> str | None:
    uri = tracking.shared_uri() or ""
    return without_password(uri).rstrip("/") if uri.startswith("http") else None


def run_page(folder: Folder, run_id: str) -> str:
    """On the shared server, or else where `hearsay ui` serves this folder's store by default."""
    with tracking.connect(folder) as client:
        experiment = client.get_run(run_id).info.experiment_id
    server = shared_server() or os.environ.get(SERVED_AT, LOCAL_SERVER)
    return f"{server}/#/experiments/{experiment}/runs/{run_id}?{RUNS_MODE}"


def latest_table(folder: Folder, server: str) -> str:
    """The table of figures that holds the newest scored run, or else the list of experiments."""
    with tracking.connect(folder) as client:
        experiments = [experiment.experiment_id for experiment in client.search_experiments()]
        newest = client.search_runs(experiments, "tags.kind LIKE 'e%'", max_results=1)  # experiment or evaluation
    if not newest:
        return f"{server}/#/experiments?{RUNS_MODE}"
    return f"{server}/#/experiments/{newest[0].info.experiment_id}/runs?{RUNS_MODE}&viewStateShareKey={VIEW}"
