import shutil
import socket

import httpx
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from hearsay.errors import InputError


@pytest.fixture(scope="module")
def pages(first_run, start, free_port):
    ports = ["--mlflow-port", free_port(), "--prefect-port", free_port()]
    process = start("hearsay", "ui", "-C", first_run.folder.root, *ports)
    addresses = dict(process.stderr.readline().strip().split(": ") for _ in range(2))
    servers = psutil.Process(process.pid).children(recursive=True)
    yield addresses | {"servers": servers}
    process.terminate()
    assert process.wait(60) == 0
    assert all(left.status() == psutil.STATUS_ZOMBIE for left in psutil.wait_procs(servers, 5)[1])


def test_the_pages_listen_on_loopback_only(pages):
    sockets = [each for server in pages["servers"] for each in server.net_connections() if each.status == "LISTEN"]
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("headers", "status"), [({}, 200), ({"Origin": "https://example.org"}, 403), ({"Host": "example.org"}, 403)]
)
def test_another_site_cannot_call_prefect(pages, headers, status):
    assert httpx.get(pages["Prefect"].replace("/runs", "/api/health"), headers=headers).status_code == status


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_browser_shows_the_runs(pages):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 2000, "height": 1000})
        page.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
        page.goto(pages["MLflow"])
        for text in ("veracity_macro_f1_low", "(synthetic"):
            expect(page.get_by_text(text).first).to_be_visible(timeout=90_000)
        page.goto(pages["Prefect"])
        expect(page.get_by_role("link", name="run", exact=True).first).to_be_visible(timeout=90_000)


def test_a_port_in_use_is_named_with_its_option(folder, hearsay, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--mlflow-port"):
        hearsay(folder, "ui", "--mlflow-port", taken.getsockname()[1])
