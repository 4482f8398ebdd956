import gzip
import time

import pytest

from hearsay.errors import InputError
from hearsay.sources import fetching
from hearsay.sources.fetching import FetchError, fetch


def test_a_second_request_is_conditional(site):
    site.answers = [(200, {"ETag": '"1"', "Last-Modified": "Mon, 02 Mar 2026 06:00:00 GMT"}, b"news"), (304, {}, b"")]
    first = fetch(site.address)
    assert first.content == b"news"
    assert fetch(site.address, first.validators)[:2] == (None, first.validators)
    assert site.requests[1].headers["If-None-Match"] == '"1"'
    assert site.requests[1].headers["If-Modified-Since"] == "Mon, 02 Mar 2026 06:00:00 GMT"


def test_a_busy_server_and_a_cut_answer_are_tried_again(site, monkeypatch):
    slept = []
    monkeypatch.setattr(fetching.time, "sleep", slept.append)
    site.answers = [(429, {"Retry-After": 7}, b""), (200, {"Content-Length": 99}, b"ne"), (200, {}, b"news")]
    assert fetch(site.address).content == b"news"
    assert slept == [7, 0]


@pytest.mark.parametrize(("status", "headers", "tries"), [(404, {}, 1), (503, {}, 3), (429, {"Retry-After": 3600}, 1)])
def test_a_refusal_is_named_without_the_query(site, status, headers, tries):
    site.answers = [(status, headers, b"")]
    with pytest.raises(FetchError, match=rf"/feed answered {status}\.$"):
        fetch(site.address + "/feed?token=private")
    assert len(site.requests) == tries


def test_the_limit_of_size_holds_for_what_is_decompressed(site):
    site.answers = [(200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 3_000_000))]
    with pytest.raises(FetchError, match="limit of 1 MB"):
        fetch(site.address, megabytes=1)


def test_the_limit_of_time_holds_for_an_answer_that_trickles(site):
    def trickle(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while True:
            request.wfile.write(b" ")
            time.sleep(0.02)

    site.answers = [trickle]
    with pytest.raises(FetchError, match=r"within 0\.1 seconds"):
        fetch(site.address, seconds=0.1)


def test_a_secret_follows_no_redirect(site):
    site.answers = [(302, {"Location": site.address + "/elsewhere"}, b""), (200, {}, b"news")]
    with pytest.raises(FetchError, match="302"):
        fetch(site.address, secrets={"X-Key": "private"})
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    "address", ["file:///feed.xml", "ftp://127.0.0.1/feed", "http://", "http://me:word@127.0.0.1/"]
)
def test_only_a_plain_web_address_is_taken(address):
    with pytest.raises(InputError):
        fetching.check_address(address)
