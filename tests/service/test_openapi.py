import shutil
import subprocess
import sys

import jsonschema_rs
import pytest
from playwright.sync_api import expect, sync_playwright


def test_the_examples_are_valid_and_get_replies_of_the_documented_type(client):
    document = client.get("/docs.json").json()
    for path in ("/moments", "/verify", "/analyse"):
        operation = document["paths"][path]["post"]
        request, reply = (
            part["content"]["application/json"] for part in (operation["requestBody"], operation["responses"]["200"])
        )
        assert request["examples"]
        for example in request["examples"].values():
            jsonschema_rs.validate({**document, **request["schema"]}, example["value"])
            result = client.post(path, json=example["value"]).raise_for_status().json()
            jsonschema_rs.validate({**document, **reply["schema"]}, result)


def test_schemathesis_finds_no_server_error_and_no_undocumented_reply(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = ["--url", server.url, "--checks", checks, "--seed", "1", "--max-examples", "25"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/docs.json", *options]
    ended = subprocess.run([*command, "--suppress-health-check", "all"], cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert "Tested: 7" in ended.stdout


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_page_can_try_a_request_and_loads_nothing_from_another_host(server):
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page()
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(server.url)
        for step in ("Every thread and story", "Try it out", "Execute"):
            page.get_by_text(step, exact=True).click()
        expect(page.locator(".live-responses-table")).to_contain_text("Mill Lane", timeout=60_000)
    assert [url for url in asked if not url.startswith((server.url, "data:"))] == []
