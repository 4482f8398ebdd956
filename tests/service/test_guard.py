import subprocess

import pytest
from starlette.datastructures import Headers

from benchmarks.servers import SERVE
from hearsay.errors import InputError
from hearsay.service.guard import Guard
from hearsay.service.refusals import Refusal


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Origin": "https://news.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "news.example", "Origin": "http://news.example"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "multipart/form-data"}, 415),
        ({"Content-Type": "application/vnd.bentoml+pickle"}, 415),
        ({"Host": "localhost:3000", "Origin": "http://localhost:3000"}, 200),
        ({"Host": "[::1]:3000", "Content-Type": "Application/JSON; charset=utf-8"}, 200),
    ],
)
def test_only_programs_and_the_service_s_own_page_can_call(client, headers, code):
    reply = client.post("/verify", json={"posts": []}, headers=headers)
    assert reply.status_code == code
    assert "access-control-allow-origin" not in reply.headers


def test_an_unknown_path_adds_no_metric(client):
    assert client.get("/no-such-path").status_code == 404
    assert "no-such-path" not in client.get("/metrics").text


def test_a_call_that_came_in_beyond_loopback_needs_a_guard_whatever_its_headers_say():
    headers = Headers({"host": "localhost"})
    with pytest.raises(Refusal, match="HEARSAY_TOKEN"):
        Guard("", elsewhere=False).check_caller(headers, address="192.0.2.1")
    Guard("", elsewhere=True).check_caller(headers, address="192.0.2.1")


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1"])
def test_listening_beyond_loopback_needs_a_token_or_the_setting(host):
    with pytest.raises(InputError, match="HEARSAY_TOKEN"):
        Guard("", elsewhere=False).check_address(host)
    Guard("secret", elsewhere=False).check_address(host)
    Guard("", elsewhere=True).check_address(host)


def test_the_command_says_why_it_cannot_listen(server, tmp_path):
    reasons = {("--host", "0.0.0.0"): "HEARSAY_TOKEN", ("--host", "x"): "IP address", (): "in use"}
    for options, reason in reasons.items():
        command = [*SERVE, "--port", str(server.port), *options]
        ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert ended.returncode == 2
        assert reason in ended.stderr
        assert "Traceback" not in ended.stderr
