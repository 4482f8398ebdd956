import os
import shutil
import socket
import subprocess

import httpx
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from hearsay.errors import InputError
from hearsay.training import tracking


@pytest.fixture(scope="module")
def pages(first_run, start, free_port, eventually):
    ports = ["--mlflow-port", free_port(), "--prefect-port", free_port()]
    env = os.environ | {"PREFECT_RUNNER_POLL_FREQUENCY": "1"}
    process = start("hearsay", "deploy", "-C", first_run.folder.root, *ports, env=env)
    addresses = dict(process.stderr.readline().strip().split(": ") for _ in range(2))
    api = addresses["Prefect"].replace("/runs", "/api")
    eventually(lambda: httpx.get(f"{api}/deployments/name/train/hearsay", timeout=90).is_success)
    servers = psutil.Process(process.pid).children(recursive=True)
    command = next(line for line in process.stderr if "Start a run" in line).partition("with: ")[2].strip()
    yield addresses | {"servers": servers, "command": command}
    process.terminate()
    assert process.wait(60) == 0
    assert all(left.status() == psutil.STATUS_ZOMBIE for left in psutil.wait_procs(servers, 5)[1])


def test_the_pages_listen_on_loopback_only(pages):
    sockets = [each for server in pages["servers"] for each in server.net_connections() if each.status == "LISTEN"]
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("headers", "status"), [({}, 200), ({"Origin": "https://example.org"}, 403), ({"Host": "example.org"}, 403)]
)
def test_another_site_cannot_call_the_servers(pages, headers, status):
    for address in (pages["Prefect"].replace("/runs", "/api/health"), pages["MLflow"]):
        assert httpx.get(address, headers=headers, timeout=90).status_code == status


def test_a_link_to_mlflow_leads_to_the_port_that_is_served(pages, first_run):
    prefect = pages["Prefect"].removesuffix("/runs")
    links = httpx.post(f"{prefect}/api/artifacts/filter", json={}, timeout=90).json()
    link = next(each["data"] for each in links if first_run.result["run"] in str(each["data"]))
    answer = httpx.get(prefect + link.rpartition("(")[2].rstrip(")"), timeout=90)
    assert answer.headers["location"] + "figures" == pages["MLflow"]


def test_the_command_that_deploy_prints_trains_on_the_sample(pages, first_run):
    command = f"{pages['command']} -p 'settings=experiment.model: majority' --watch --watch-interval 1"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert tracking.find_run(first_run.folder, "majority seed 0").data.tags["synthetic"] == "true"


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_browser_shows_the_runs_and_a_box_for_settings(pages):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(90_000)
        page.set_viewport_size({"width": 2000, "height": 1000})
        page.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
        page.goto(pages["MLflow"])
        expect(page.get_by_text("(synthetic").first).to_be_visible(timeout=90_000)
        page.reload()
        expect(page.get_by_text("detection_macro_f1").first).to_be_visible(timeout=90_000)
        page.goto(pages["Prefect"])
        expect(page.get_by_role("link", name="run", exact=True).first).to_be_visible(timeout=90_000)
        prefect = pages["Prefect"].removesuffix("/runs")
        deployment = httpx.get(f"{prefect}/api/deployments/name/train/hearsay", timeout=90).json()["id"]
        page.goto(f"{prefect}/v2/deployments/deployment/{deployment}/run")
        expect(page.locator("textarea:visible")).to_have_count(3, timeout=90_000)  # folder, reading and settings


def test_a_port_in_use_is_named_with_its_option(folder, hearsay, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--mlflow-port"):
        hearsay(folder, "ui", "--mlflow-port", taken.getsockname()[1])
