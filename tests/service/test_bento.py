"""The Bento as a container would hold it: exported, unpacked, and run by a Python with only its requirements."""

import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions
from pathlib import Path

import httpx
import psutil
import pytest

import hearsay
from benchmarks.servers import serving

CHECKOUT = Path(__file__).parents[2]
TOKEN = {"Authorization": "Bearer a-long-secret"}
NO_IDLE_CONNECTIONS = httpx.Limits(max_keepalive_connections=0)


@pytest.fixture(scope="module")
def bento(tmp_path_factory):
    """The command that serves it, its folder and its environment."""
    folder = tmp_path_factory.mktemp("bento")
    building = {**os.environ, "BENTOML_HOME": str(folder / "builder")}
    for step in (["build"], ["export", "hearsay:latest", str(folder / "bento.tar")]):
        subprocess.run([sys.executable, "-m", "bentoml", *step], cwd=CHECKOUT, env=building, check=True)
    with tarfile.open(folder / "bento.tar") as archive:
        archive.extractall(folder / "bento", filter="data")

    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "clean"], check=True)
    python, requirements = folder / "clean/bin/python", folder / "bento/env/python/requirements.txt"
    uv = (
        shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv") or pytest.skip("uv is not installed")
    )
    (folder / "versions.txt").write_text("".join(f"{one.name}=={one.version}\n" for one in distributions()))
    install = [uv, "pip", "install", "--quiet", "--python", python, "--constraints", "versions.txt"]
    subprocess.run([*install, "-r", requirements], cwd=folder, check=True)
    offline = {"BENTOML_HOME": str(folder / "home"), "HF_HOME": str(folder / "no-cache"), "HF_HUB_OFFLINE": "1"}
    return [str(folder / "clean/bin/bentoml"), "serve", str(folder / "bento")], folder, offline


@pytest.fixture(scope="module")
def served(bento):
    command, folder, offline = bento
    with (
        serving(command, folder, {**offline, "HEARSAY_TOKEN": "a-long-secret"}) as server,
        httpx.Client(base_url=server.url, timeout=120, trust_env=False, limits=NO_IDLE_CONNECTIONS) as client,
    ):
        yield server, client


def test_it_answers_as_the_library_does_without_the_training_stack(bento, served, event):
    (_, folder, _), (server, client) = bento, served
    in_english = server.megabytes()
    installed = {path.name for path in folder.glob("clean/lib/*/site-packages/*")}
    assert "onnxruntime" in installed
    assert not installed & {"hearsay", "tensorflow", "keras", "mlflow", "prefect", "dvc"}
    assert client.post("/analyse", json={"posts": event[:150]}, headers=TOKEN).json() == hearsay.analyse(event[:150])
    italian = {"id": "1", "time": event[0]["time"], "text": "Il ponte sul fiume è crollato questa notte"}
    assert client.post("/verify", json={"posts": [italian]}, headers=TOKEN).json()["threads"][0]["rumour"] is not None
    assert server.megabytes() - in_english < 200  # the multilingual model's cost, which the manual states
    assert "requirements.txt" in (folder / "bento/env/docker/Dockerfile").read_text()


@pytest.fixture
def served_in_english(bento, tmp_path):
    command, _, offline = bento
    (tmp_path / "params.yaml").write_text("{hearsay: 2, encoder: {languages: english}}")
    with (
        serving(command, tmp_path, {**offline, "HEARSAY_FOLDER": str(tmp_path)}) as server,
        httpx.Client(base_url=server.url, trust_env=False) as client,
    ):
        yield server, client


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from /proc")
def test_the_largest_requests_at_once_keep_an_english_worker_in_500_mb(served_in_english, event):
    server, client = served_in_english
    texts, chance = [post["text"] for post in event if post.get("text")], random.Random(0)
    most = [f"{' '.join(chance.choice(texts).split()[:3])} {n}" for n in range(10_000)]
    longest = [" ".join(chance.choices(texts, k=800))[:39_000] for _ in range(195)]

    def send(path, texts):
        posts = [{"id": str(n), "time": event[0]["time"], "text": text} for n, text in enumerate(texts)]
        return client.post(path, json={"posts": posts}, headers=TOKEN, timeout=300).status_code

    with ThreadPoolExecutor(4) as callers:
        codes = callers.map(send, ["/verify", "/verify", "/analyse", "/moments"], [most, longest, longest, longest])
        assert list(codes) == [200] * 4
    status = Path(f"/proc/{server.workers()[0].pid}/status").read_text()
    assert int(re.search(r"VmHWM:\s+(\d+) kB", status)[1]) < 500 * 1024


def test_it_listens_on_loopback_and_refuses_to_go_beyond_it_unguarded(bento, served):
    (command, folder, offline), (server, _) = bento, served
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}
    beyond = [*command, "--host", "0.0.0.0", "--port", str(server.port)]
    ended = subprocess.run(beyond, cwd=folder, env=os.environ | offline, capture_output=True, text=True, timeout=120)
    assert ended.returncode != 0
    assert "HEARSAY_TOKEN" in ended.stderr
    assert "Traceback" not in ended.stderr


def test_the_token_is_needed_for_all_but_the_probes(served):
    _, client = served
    for headers in ({}, {"Authorization": "Bearer a-long"}, {"Authorization": b"Bearer \xe9"}):
        assert client.post("/verify", json={"posts": []}, headers=headers).status_code == 401
    assert [client.get(path).status_code for path in ("/model", "/metrics", "/livez")] == [401, 401, 200]
    assert client.get("/model", headers={**TOKEN, "Host": "hearsay.example"}).status_code == 200


def test_a_killed_worker_comes_back_and_sigterm_lets_a_request_finish(served, fresh_posts, start_upload):
    server, _ = served
    (worker,) = server.workers()
    worker.kill()
    server.wait_until_ready()
    assert [one.pid for one in server.workers()] != [worker.pid]

    body = json.dumps({"posts": fresh_posts("Garth", 20)}).encode()
    with socket.create_connection(("127.0.0.1", server.port), timeout=120) as idle:
        request, head = start_upload(server, len(body), "a-long-secret")
        assert b" 100 " in head
        server.process.terminate()
        assert idle.recv(1) == b""  # the worker has begun to stop
    request.sendall(body)
    reply = request.makefile("rb").read()
    assert json.loads(reply.partition(b"\r\n\r\n")[2])["input"]["kept"] == 20
    assert server.process.wait(60) == 0
