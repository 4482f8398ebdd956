import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

JSON = {"Content-Type": "application/json"}
POST = {"id": "1", "time": "2026-03-02T04:11:09Z", "text": "The bridge is shut"}


def start_upload(server, size):
    """A request whose body never comes."""
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    head = f"POST /verify HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {size}"
    connection.sendall(f"{head}\r\n\r\n".encode())
    return connection


def status(connection):
    return int(connection.recv(4096).split()[1])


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
def test_a_bad_request_is_told_what_to_change(client, body, code, named):
    reply = client.post("/moments", json=body)
    assert reply.status_code == code
    assert named in reply.json()["error"]


@pytest.mark.parametrize("body", [b"", b"{", b"\xff\xfe", b"[" * 40_000, rb'{"posts": [], "window": "\ud83d"}'])
def test_a_body_that_is_not_usable_json_is_refused(client, body):
    assert client.post("/moments", content=body, headers=JSON).status_code == 422


def test_a_long_body_is_refused_before_it_is_sent_or_as_it_comes(client, server):
    with start_upload(server, 2_000_001) as upload:
        assert status(upload) == 413
    assert client.post("/verify", content=iter([b" " * 700_000] * 3), headers=JSON).status_code == 413


def test_a_full_queue_refuses_at_once_spares_the_other_and_recovers(client, server):
    small = {"posts": [POST]}
    with ExitStack() as stack:
        uploads = [stack.enter_context(start_upload(server, 1_000_000)) for _ in range(2)]
        assert client.post("/verify", json=small).status_code == 200
        refused = stack.enter_context(start_upload(server, 1_000_000)).recv(4096).lower()
        assert b" 429 " in refused
        assert b"retry-after: 1" in refused
        assert [status(upload) for upload in uploads] == [408, 408]
    padded = b'{"posts": []}' + b" " * 1_000_000
    assert client.post("/verify", content=padded, headers=JSON).status_code == 200


@pytest.mark.parametrize(
    ("spread", "stream", "code"),
    [("nothing", False, 200), ("time", False, 429), ("event", False, 429), ("event", True, 429)],
)
def test_a_short_body_of_many_windows_is_a_large_request(client, server, spread, stream, code):
    """With the large queue full, only a small request gets an answer."""
    others = {"nothing": str, "event": str, "time": lambda n: 1_772_424_000 + 300 * n}
    body = {"posts": [{**POST, "id": str(n), spread: others[spread](n)} for n in range(250)], "window": "5m"}
    if stream:  # the windows are then in the state, and the request has no posts
        state = client.post("/moments", json=body | {"state": None}).json()["state"]
        body = {"posts": [], "state": state, "now": "2026-03-03T00:00:00Z"}
    with ExitStack() as stack:
        uploads = [stack.enter_context(start_upload(server, 1_000_000)) for _ in range(2)]
        assert client.get("/livez").is_success  # by now the uploads have their places
        assert client.post("/moments", json=body).status_code == code
        for upload in uploads:
            upload.sendall(b" " * 1_000_000)
        assert [status(upload) for upload in uploads] == [422, 422]
    assert client.post("/moments", json=body).status_code == 200


def test_a_burst_gets_answers_or_429_and_nothing_else(client, fresh_posts):
    bodies = [{"posts": fresh_posts(f"Burst{n}", 15)} for n in range(40)]
    with ThreadPoolExecutor(len(bodies)) as callers:
        codes = set(callers.map(lambda body: client.post("/verify", json=body).status_code, bodies))
    assert codes == {200, 429}
    assert client.post("/verify", json=bodies[0]).status_code == 200


def test_small_requests_finish_while_large_ones_run(client, fresh_posts):
    with ThreadPoolExecutor(2) as callers:
        large = [callers.submit(client.post, "/verify", json={"posts": fresh_posts(name, 700)}) for name in "AB"]
        time.sleep(0.3)
        for n in range(3):
            assert client.post("/verify", json={"posts": fresh_posts(f"Small{n}", 5)}).status_code == 200
        assert not all(request.done() for request in large)
        assert [request.result().status_code for request in large] == [200, 200]
