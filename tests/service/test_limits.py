import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest

from hearsay import params
from hearsay.evidence.checker import Checker
from hearsay.folder import Folder
from hearsay.scoring.champion import load_champion
from hearsay.service import memory
from hearsay.service.routes import Routes

JSON = {"Content-Type": "application/json"}
POST = {"id": "1", "time": "2026-03-02T04:11:09Z", "text": "The bridge is shut"}
LARGE, SMALL = 1_000_000, 100


@pytest.fixture
def full_queue(server, start_upload):
    """Within it, uploads whose bodies have not come hold all the slots for requests of this size."""

    @contextmanager
    def full_queue(size):
        uploads = [start_upload(server, size) for _ in range({LARGE: 2, SMALL: 8}[size])]
        try:
            assert all(b" 100 " in head for _, head in uploads)
            yield
        finally:
            for connection, _ in uploads:
                connection.sendall(b" " * size)
                assert b" 422 " in connection.recv(4096)

    return full_queue


@pytest.fixture
def in_process(tmp_path):
    """A client of the routes in this process, where a test decides when their work goes on."""
    folder, settings = Folder(tmp_path), params.load(None, {"service.upload_seconds": 0.01})
    champion = load_champion(folder, settings)
    routes = Routes(champion, Checker.open(folder, settings, champion.encoder), settings)
    return httpx.AsyncClient(transport=httpx.ASGITransport(routes.app), base_url="http://localhost")


@pytest.mark.parametrize(
    ("body", "code", "named"),
    [
        ({}, 422, "posts"),
        ({"posts": "params.yaml"}, 422, "array"),
        ({"posts": ["params.yaml"]}, 422, "object"),
        ({"posts": [POST], "windw": "5m"}, 422, "windw"),
        ({"posts": [POST], "window": "soon"}, 422, "soon"),
        ({"posts": [POST], "detector": "best"}, 422, "adaptive"),
        ({"posts": [POST], "timezone": "../params.yaml"}, 422, "zone"),
        ({"posts": [POST], "state": {"format": 1}}, 422, "state"),
        ({"posts": [POST], "now": "noon"}, 422, "now"),
        ({"posts": [{**POST, "text": "a" * 2001}]}, 422, "2,000"),
        ({"posts": [{"data": [{}] * 60_000}]}, 413, "objects"),
        ({"posts": [POST] * 1501}, 413, "1,500"),
        ({"posts": [{"posts": [POST] * 1501}]}, 413, "1,500"),
    ],
)
def test_a_bad_request_learns_what_to_change(client, body, code, named):
    reply = client.post("/moments", json=body)
    assert reply.status_code == code
    assert named in reply.json()["error"]


def test_a_text_to_look_up_has_the_limit_of_a_post(client):
    reply = client.post("/lookup", json={"text": "a" * 2001})
    assert reply.status_code == 422 and "2,000" in reply.json()["error"]


@pytest.mark.parametrize("body", [b"", b"{", b"\xff\xfe", b"[" * 40_000, rb'{"posts": [], "window": "\ud83d"}'])
def test_a_body_that_is_not_usable_json_is_refused(client, body):
    assert client.post("/moments", content=body, headers=JSON).status_code == 422


def test_a_long_body_is_refused_before_it_is_sent_or_as_it_comes(client, server, start_upload):
    assert b" 413 " in start_upload(server, 2_000_001)[1]
    assert client.post("/verify", content=iter([b" " * 700_000] * 3), headers=JSON).status_code == 413


def test_a_body_that_does_not_come_is_given_up(in_process):
    async def stalled():
        yield b'{"posts": '
        await asyncio.Event().wait()

    assert asyncio.run(in_process.post("/verify", content=stalled(), headers=JSON)).status_code == 408


@pytest.mark.parametrize(("size", "other"), [(LARGE, SMALL), (SMALL, LARGE)])
def test_a_full_queue_refuses_at_once_spares_the_other_and_recovers(
    client, server, start_upload, full_queue, size, other
):
    with full_queue(size):
        _, refused = start_upload(server, size)
        assert b" 429 " in refused and b"retry-after: 1" in refused
        assert client.post("/verify", content=b'{"posts": []}'.ljust(other), headers=JSON).status_code == 200
    assert client.post("/verify", content=b'{"posts": []}'.ljust(size), headers=JSON).status_code == 200


@pytest.mark.parametrize(
    ("spread", "stream", "code"),
    [("nothing", False, 200), ("time", False, 429), ("event", False, 429), ("event", True, 429)],
)
def test_a_short_body_of_many_windows_is_a_large_request(client, full_queue, spread, stream, code):
    """With the large queue full, only a small request gets an answer."""
    others = {"nothing": str, "event": str, "time": lambda n: 1_772_424_000 + 300 * n}
    body = {"posts": [{**POST, "id": str(n), spread: others[spread](n)} for n in range(250)], "window": "5m"}
    if stream:  # the windows are then in the state, and the request has no posts
        state = client.post("/moments", json=body | {"state": None}).json()["state"]
        body = {"posts": [], "state": state, "now": "2026-03-03T00:00:00Z"}
    with full_queue(LARGE):
        assert client.post("/moments", json=body).status_code == code
    assert client.post("/moments", json=body).status_code == 200


def test_a_burst_gets_answers_or_429_and_nothing_else(server, fresh_posts):
    def send(body):
        with httpx.Client(timeout=120, trust_env=False, verify=False) as own:  # no TLS, so no certificates to load
            return own.post(f"{server.url}/verify", json=body).status_code

    bodies = [{"posts": fresh_posts(f"Burst{n}", 15)} for n in range(40)]
    with ThreadPoolExecutor(len(bodies)) as callers:
        assert set(callers.map(send, bodies)) - {429} == {200}
    assert send(bodies[0]) == 200


def test_small_requests_finish_while_a_large_one_runs(in_process, monkeypatch):
    running, released = threading.Event(), threading.Event()
    monkeypatch.setattr(memory, "trim", lambda: (running.set(), released.wait(120)))  # only large work calls it

    async def small_during_large():
        large = asyncio.create_task(in_process.post("/verify", content=b'{"posts": []}'.ljust(LARGE), headers=JSON))
        assert await asyncio.to_thread(running.wait, 120)
        small = await in_process.post("/verify", json={"posts": [POST]})
        was_running = not large.done()
        released.set()
        return small.status_code, was_running, (await large).status_code

    assert asyncio.run(small_during_large()) == (200, True, 200)
