"""Shared servers. `.ci/servers` starts them: Prefect, and MLflow on PostgreSQL."""

import os
import re
import signal
import subprocess
import uuid
from pathlib import Path

import httpx
import psutil
import pytest
from mlflow import MlflowClient

from hearsay.errors import HearsayError
from hearsay.scoring.champion import read_manifest
from hearsay.training.folds import jobs


@pytest.fixture
def team():
    if "HEARSAY_TEST_MLFLOW" not in os.environ:
        pytest.skip("the team's servers are not running: use `.ci/servers make test`")
    return {
        "MLFLOW_TRACKING_URI": os.environ["HEARSAY_TEST_MLFLOW"],
        "PREFECT_API_URL": os.environ["HEARSAY_TEST_PREFECT"],
    }


@pytest.fixture
def api(team):
    no_idle_connections = httpx.Limits(max_keepalive_connections=0)
    with httpx.Client(base_url=team["PREFECT_API_URL"], timeout=120, limits=no_idle_connections) as client:
        yield client


def test_a_teammate_compares_and_promotes_a_run_from_another_folder(team, api, new_folder, hearsay):
    ours, theirs = new_folder(), new_folder()
    run = hearsay(ours, "run", ours.root / "posts.jsonl", "--model", "mtl3", "--json", env=team).result["run"]
    baseline = hearsay(theirs, "train", theirs.root / "posts.jsonl", "--json", env=team).result["run"]
    assert hearsay(theirs, "compare", baseline[:8], run, "--json", env=team).result["measures"]
    hearsay(theirs, "promote", run, env=team)

    client = MlflowClient(team["MLFLOW_TRACKING_URI"], team["MLFLOW_TRACKING_URI"])
    champion = client.get_model_version_by_alias("hearsay-verifier", "champion")
    assert champion.tags["version"] == read_manifest(theirs.models).version
    flow_run = api.get(f"/flow_runs/{client.get_run(run).data.tags['prefect_run']}")
    assert flow_run.json()["state_type"] == "COMPLETED"
    assert not (ours.runs / "artifacts").exists()


def test_deployments_are_typed_scheduled_and_run_from_prefects_command_line(team, api, folder, start, eventually):
    name, env = uuid.uuid4().hex, os.environ | team | {"PREFECT_RUNNER_POLL_FREQUENCY": "1"}
    serving = start("hearsay", "deploy", "--name", name, "--cron", "0 3 29 2 *", "-C", folder.root, env=env)
    eventually(lambda: api.get(f"/deployments/name/analyse/{name}").is_success)
    deployed = {flow: api.get(f"/deployments/name/{flow}/{name}").json() for flow in ("run", "train")}
    assert deployed["run"]["schedules"][0]["schedule"]["cron"] == "0 3 29 2 *"
    for parameter, value in {"files": 3, "model": "bert", "seed": "one"}.items():
        creating = f"/deployments/{deployed['train']['id']}/create_flow_run"
        mistyped = api.post(creating, json={"parameters": {parameter: value}})
        assert parameter in mistyped.text and mistyped.is_client_error

    files = 'files=["posts.jsonl"]'
    chosen = ["-p", files, "-p", "model=majority", "-p", "seed=7", "--watch", "--watch-interval", 1]
    trigger = start("prefect", "deployment", "run", f"train/{name}", *chosen, env=env, stderr=subprocess.STDOUT)
    printed, _ = trigger.communicate(timeout=300)
    assert trigger.returncode == 0, printed
    link = api.get("/artifacts/mlflow-run/latest").json()["data"]
    assert "majority seed 7" in link and f"{team['MLFLOW_TRACKING_URI']}/#/experiments/" in link
    assert len(list(Path(folder.cache, "folds").iterdir())) == 3
    serving.terminate()
    assert "Traceback" not in serving.communicate(timeout=60)[1]


@pytest.mark.parametrize(
    ("variable", "server"), [("MLFLOW_TRACKING_URI", "MLflow"), ("PREFECT_API_URL", "Prefect server")]
)
def test_a_server_that_is_down_is_named_without_its_password(folder, hearsay, closed_port, variable, server):
    env = {variable: f"http://ana:secret@127.0.0.1:{closed_port}/api", "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0"}
    with pytest.raises(HearsayError, match=f"{server} at http://127.0.0.1:{closed_port}.* does not answer") as error:
        hearsay(folder, "train", folder.root / "posts.jsonl", env=env)
    assert "secret" not in str(error.value)
    assert not (folder.cache / "folds").exists()


def test_folds_outlive_an_mlflow_that_goes_away_during_training(folder, hearsay, closed_port, monkeypatch):
    store = jobs.store

    def store_and_lose_mlflow(path, result):
        store(path, result)
        os.environ["MLFLOW_TRACKING_URI"] = f"http://127.0.0.1:{closed_port}"

    with monkeypatch.context() as patched, pytest.raises(HearsayError, match="finished folds are kept"):
        patched.setattr(jobs, "store", store_and_lose_mlflow)
        env = {"MLFLOW_TRACKING_URI": None, "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0"}
        hearsay(folder, "train", folder.root / "posts.jsonl", env=env)
    assert "0 of 3 folds to train" in hearsay(folder, "train", folder.root / "posts.jsonl").progress


def test_a_prefect_server_that_dies_is_named_with_no_more_waiting(folder, paused, eventually):
    """Each call that Prefect retries takes seconds, so the count of them stands for the wait."""
    process = paused("train", "posts.jsonl", "--model", "majority", at="Features")
    [server] = psutil.Process(process.pid).children()
    server.kill()
    eventually(lambda: server.status() == psutil.STATUS_ZOMBIE)
    process.send_signal(signal.SIGCONT)
    retries, progress = process.communicate()
    assert process.returncode == 1
    assert re.match(r"hearsay: The Prefect server at \S+ does not answer", progress.splitlines()[-1])
    assert 0 < len(re.findall("MainThread.*exception.*Another attempt", retries)) <= 2
    assert len(list(folder.cache.glob("folds/*"))) == 3
