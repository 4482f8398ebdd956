"""A real scheduler and two workers, each in a folder of its own."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from distributed import Client

from hearsay.errors import HearsayError
from hearsay.training import jobs


@pytest.fixture(scope="module")
def cluster(start, free_port, tmp_path_factory):
    address = f"tcp://127.0.0.1:{free_port()}"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    scheduler = start(
        "dask", "scheduler", "--host", address, "--dashboard-address", "127.0.0.1:0", "--no-dashboard", **quiet
    )
    workers = {}
    for name in ("one", "two"):
        home = tmp_path_factory.mktemp(name)
        options = [
            "--name",
            name,
            "--host",
            "127.0.0.1",
            "--nthreads",
            1,
            "--no-nanny",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        workers[name] = start(
            "dask", "worker", address, *options, cwd=home, env=os.environ | {"PREFECT_HOME": str(home)}, **quiet
        )
    with Client(address, timeout=120, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, client=client, workers=workers)
    for process in (*workers.values(), scheduler):
        process.kill()


def test_analyse_on_the_cluster_gives_the_local_result(cluster, folder, hearsay, monkeypatch):
    local = hearsay(folder, "analyse", folder.root / "posts.jsonl", "--json").result
    monkeypatch.setattr("hearsay.verifier.encoder._Network", None)
    assert (
        hearsay(folder, "analyse", folder.root / "posts.jsonl", "--json", "--scheduler", cluster.address).result
        == local
    )


def test_folds_give_the_local_predictions_though_a_worker_is_killed(
    cluster, new_folder, hearsay, eventually, monkeypatch
):
    here, there = new_folder(), new_folder()
    hearsay(here, "train", here.root / "posts.jsonl", "--model", "mtl3")

    def kill_a_worker_in_a_fold():
        def training():
            tasks = cluster.client.processing()
            return [worker for worker in tasks if any(str(key).startswith("_fold") for key in tasks[worker])]

        name = cluster.client.scheduler_info()["workers"][eventually(training, 90)[0]]["name"]
        cluster.workers[name].kill()

    monkeypatch.setattr("hearsay.training.models.import_module", None)
    with ThreadPoolExecutor() as pool:
        killing = pool.submit(kill_a_worker_in_a_fold)
        hearsay(there, "train", there.root / "posts.jsonl", "--model", "mtl3", "--scheduler", cluster.address)
        killing.result()

    stored = list(here.cache.glob("folds/*"))
    assert len(stored) == 3
    for path in stored:
        local, remote = jobs.load(path), jobs.load(there.cache / "folds" / path.name)
        assert local.scores.threads.equals(remote.scores.threads)
        assert local.scores.stances.equals(remote.scores.stances)


def test_a_scheduler_that_is_down_is_named(folder, hearsay, free_port, monkeypatch):
    monkeypatch.setattr("hearsay.flows.tasks.CONNECTION_WAIT", 0.5)
    address = f"tcp://127.0.0.1:{free_port()}"
    with pytest.raises(HearsayError, match=f"scheduler at {address} does not answer"):
        hearsay(folder, "train", folder.root / "posts.jsonl", "--scheduler", address)
