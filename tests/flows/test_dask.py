"""A real scheduler and two workers, each in a folder of its own."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import polars as pl
import pytest
from distributed import Client

from hearsay.errors import HearsayError
from hearsay.sources import write_posts
from hearsay.training.folds import jobs


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("hearsay.flows.steps.tasks.CONNECTION_WAIT", 120)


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
        options = f"--name {name} --host 127.0.0.1 --nthreads 1 --no-nanny --dashboard-address 127.0.0.1:0".split()
        workers[name] = start(
            "dask", "worker", address, *options, cwd=home, env=os.environ | {"PREFECT_HOME": str(home)}, **quiet
        )
    with Client(address, timeout=120, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, client=client, workers=workers)
    for process in (*workers.values(), scheduler):
        process.kill()


def test_events_are_analysed_on_the_cluster_with_the_local_result(cluster, folder, posts, hearsay, monkeypatch):
    """The budget binds, one event has no name and one is too thin for a moment, so the shares depend on each other."""
    event, names = pl.col("event"), posts["event"].unique().sort()
    thin = posts.head(3).with_columns(event=pl.lit("thin"))
    write_posts(
        pl.concat([posts.with_columns(event.replace(names[0], None)), thin]), path := folder.root / "many.jsonl"
    )
    (folder.root / "params.yaml").write_text("{hearsay: 1, analysis: {threads: 5}, moments: {top: 2}}")
    local = hearsay(folder, "analyse", path, "--json", "-o", folder.root / "here").result
    assert local["threads_left"] and local["overall"] and len({moment["event"] for moment in local["moments"]}) == 3

    for name in (
        "encoders.transformer.Transformer.load",
        "timeline.batch.close_windows",
        "scoring.judge.stories_and_graphs",
    ):
        monkeypatch.setattr(f"hearsay.{name}", None)  # so the work cannot be done in this process
    (folder.cache / "embeddings").unlink()  # so that the cluster embeds too
    there = ["-o", folder.root / "there", "--scheduler", cluster.address]
    assert hearsay(folder, "analyse", path, "--json", *there).result == local
    for name in ("report.html", "stories.csv"):
        assert (folder.root / "there" / name).read_text() == (folder.root / "here" / name).read_text()


def test_trials_on_the_cluster_score_as_they_do_here(cluster, folder, posts, hearsay, monkeypatch):
    settings = ["reproduction.trials_at_once=2", "reproduction.trial_epochs=1", "paper.min_batches=2"]
    options = ["--model", "branchlstm", "--event", posts["event"].min(), "--trials", 2, "--json"]
    options += [word for setting in settings for word in ("-S", setting)]
    with monkeypatch.context() as patched:
        patched.setattr("hearsay.training.models.import_module", None)
        remote = hearsay(folder, "tune", folder.root / "posts.jsonl", *options, "--scheduler", cluster.address)
    for trial in sorted(folder.cache.glob("folds/*"), key=os.path.getmtime)[:2]:
        trial.unlink()
    local = hearsay(folder, "tune", folder.root / "posts.jsonl", *options)
    assert "2 of 2 folds to train" in local.progress
    assert remote.result == local.result


def test_folds_give_the_local_predictions_though_a_worker_is_killed(
    cluster, new_folder, hearsay, eventually, monkeypatch
):
    here, there = new_folder(), new_folder()
    hearsay(here, "train", here.root / "posts.jsonl", "--model", "mtl3")

    def kill_a_worker_in_a_fold():
        def training():
            tasks = cluster.client.processing()
            return [worker for worker in tasks if any(str(key).startswith("_fold") for key in tasks[worker])]

        name = cluster.client.scheduler_info()["workers"][eventually(training)[0]]["name"]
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


def test_a_scheduler_that_is_down_is_named(folder, hearsay, closed_port, monkeypatch):
    monkeypatch.setattr("hearsay.flows.steps.tasks.CONNECTION_WAIT", 0.5)
    address = f"tcp://127.0.0.1:{closed_port}"
    with pytest.raises(HearsayError, match=f"scheduler at {address} does not answer"):
        hearsay(folder, "train", folder.root / "posts.jsonl", "--scheduler", address)
