import json
import socket
from contextlib import ExitStack

import httpx
import pytest

from benchmarks.servers import SERVE, serving
from hearsay import sample
from hearsay.sources import write_posts

LIMITS = """
service: {max_bytes: 2000000, max_posts: 1500, max_characters: 2000, small_queue: 8, large_queue: 2,
  upload_seconds: 300}
"""


@pytest.fixture(scope="session")
def event(tmp_path_factory):
    """One event of the sample, as rows of JSON in order of time."""
    path = tmp_path_factory.mktemp("event") / "posts.jsonl"
    posts = sample.posts()
    write_posts(posts.filter(event=posts["event"][0]), path)
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    (folder / "params.yaml").write_text(LIMITS)
    (folder / "tmp").mkdir()
    with serving(SERVE, folder, {"TMPDIR": str(folder / "tmp")}) as running:
        yield running


@pytest.fixture
def client(server):
    with httpx.Client(
        base_url=server.url, timeout=120, trust_env=False, limits=httpx.Limits(keepalive_expiry=1)
    ) as connected:
        yield connected


@pytest.fixture
def start_upload():
    """Sends the head of a request, and gives its connection and its first reply's head.

    That has the status 100 once the request holds a slot in its queue and the service waits for the body.
    """
    with ExitStack() as connections:

        def start_upload(server, size, token=""):
            connection = connections.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=120))
            lines = ["POST /verify HTTP/1.1", "Host: localhost", "Content-Type: application/json"]
            lines += [f"Content-Length: {size}", f"Authorization: Bearer {token or 'none'}", "Expect: 100-continue"]
            connection.sendall("\r\n".join([*lines, "", ""]).encode())
            return connection, connection.recv(4096).lower()

        yield start_upload


@pytest.fixture
def fresh_posts():
    """A thread of texts that no server has seen."""

    def thread(name, count):
        text = "Witnesses in {} say that house {} is under water, and that nobody has come to help them yet"
        return [
            {"id": f"{name}-{n}", "time": "2026-03-02T04:11:09Z", "text": text.format(name, n), "thread": f"{name}-0"}
            for n in range(count)
        ]

    return thread
