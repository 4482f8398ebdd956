"""One Prefect server and one whole run serve all these tests, since each costs seconds to start."""

import json
import shutil
import socket
import subprocess
import sys
import time
from functools import partial
from types import SimpleNamespace

import polars as pl
import psutil
import pytest
from typer.testing import CliRunner

from hearsay import params, sample
from hearsay.cli import app
from hearsay.encoders.encoder import Encoder
from hearsay.flows.servers.engine import prefect_api
from hearsay.folder import Folder
from hearsay.posts.threads import build_threads
from hearsay.scoring.champion import read_manifest
from hearsay.sources import write_posts
from hearsay.training import datasets, tracking
from hearsay.training.release import installing

QUICK_PARAMS = """
hearsay: 1
experiment: {model: niletmrg}
paper:
  sizes: {lstm_units: 8, dense_layers: 1, dense_units: 8}
  epochs: 1
"""
# Runs a command, and stops its process at a line of progress. It also prints the calls that Prefect retries.
PAUSING = """
import logging, os, signal, sys, threading
from hearsay.cli import main, output
line, say = sys.argv.pop(), output.say
def say_and_pause(message):
    say(message)
    if line in message:
        os.kill(os.getpid(), signal.SIGSTOP)
def debug(message, *_, **__):
    print(threading.current_thread().name, message, flush=True)
output.say, logging.getLogger("prefect.client").debug = say_and_pause, debug
main()
"""


@pytest.fixture(scope="session")
def start():
    """Starts a command of this environment, such as hearsay or dask, and kills at the end any that still runs."""
    started = []

    def start(module, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        started.append(subprocess.Popen([sys.executable, "-m", module, *map(str, arguments)], **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()


@pytest.fixture
def paused(folder, start, eventually):
    """Starts a command in `folder`, and returns once it stands still at that line, however slow the test is."""

    def paused(*arguments, at, **options):
        (folder.root / "pausing.py").write_text(PAUSING)
        process = start("pausing", *arguments, at, cwd=folder.root, **options)
        eventually(lambda: psutil.Process(process.pid).status() in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE))
        assert process.poll() is None, process.stderr.read()
        return process

    return paused


@pytest.fixture(scope="session")
def first_run(start, tmp_path_factory):
    """What `make run` does, in a process of its own and with the default settings."""
    (outer := tmp_path_factory.mktemp("first") / "50%25 sure? #1").mkdir()  # signs that mean something in an address
    process = start("hearsay", "run", "--sample", "--json", cwd=outer)
    printed, progress = process.communicate()
    assert process.returncode == 0, progress
    return SimpleNamespace(
        outer=outer, folder=Folder(outer / "runs" / "sample"), result=json.loads(printed), progress=progress
    )


@pytest.fixture
def promoted(first_run, folder):
    """A folder whose champion is the first run's model, whatever the rule made of it."""
    bundle = shutil.copytree(
        first_run.folder.runs / "artifacts" / first_run.result["run"] / "artifacts" / "model", folder.root / "bundle"
    )
    installing.install(bundle, manifest := read_manifest(bundle), folder.models)
    installing.tidy(folder.models, manifest)
    shutil.copytree(first_run.folder.cache / "embeddings", folder.cache / "embeddings", dirs_exist_ok=True)
    return folder


@pytest.fixture(scope="session")
def prefect_url(tmp_path_factory):
    with prefect_api(Folder(tmp_path_factory.mktemp("prefect"))) as url:
        yield url


@pytest.fixture(scope="session")
def hearsay(prefect_url):
    """Runs a command in this process, which keeps its libraries loaded. An error is raised, not printed."""

    def hearsay(folder, *arguments, env=None):
        words = ["-C", str(folder.root), *map(str, arguments)]
        done = CliRunner().invoke(
            app, words, env={"PREFECT_API_URL": prefect_url, **(env or {})}, catch_exceptions=False
        )
        assert done.exit_code == 0, done.output
        result = json.loads(done.stdout) if "--json" in words else None
        return SimpleNamespace(result=result, printed=done.stdout, progress=done.stderr)

    return hearsay


@pytest.fixture(scope="session")
def posts():
    """Three events of the sample, without the links that mark it as synthetic."""
    whole = sample.posts()
    return whole.filter(pl.col("event") != whole["event"].max()).with_columns(url=pl.lit(None, pl.String))


@pytest.fixture(scope="session")
def dataset(posts):
    return datasets.embed(build_threads(posts), Encoder(params.load().encoder))


@pytest.fixture(scope="session")
def new_folder(posts, tmp_path_factory):
    """Makes a working folder with quick settings, posts.jsonl, and a copy of an empty MLflow store.

    All share their vectors and their results of validation, which are named by their content.
    """
    template = Folder(tmp_path_factory.mktemp("template"))
    (template.root / "params.yaml").write_text(QUICK_PARAMS)
    write_posts(posts, template.root / "posts.jsonl")
    tracking.check_store(template)
    template.cache.mkdir()
    for path in (template.cache / "embeddings", template.runs / "validation"):
        path.symlink_to(tmp_path_factory.mktemp(path.name))
    copy = partial(shutil.copytree, template.root, symlinks=True, dirs_exist_ok=True)
    return lambda: Folder(copy(tmp_path_factory.mktemp("work")))


@pytest.fixture
def folder(new_folder):
    return new_folder()


@pytest.fixture(scope="session")
def free_port():
    def free_port():
        with socket.create_server(("127.0.0.1", 0)) as taken:
            return taken.getsockname()[1]

    return free_port


@pytest.fixture
def closed_port():
    """Held, so that no other server can take it, and not listened on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(scope="session")
def eventually():
    def eventually(condition, seconds=180):
        deadline = time.monotonic() + seconds
        while not (found := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)
        return found

    return eventually
