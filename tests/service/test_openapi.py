import shutil
import subprocess
import sys

import jsonschema_rs
import pytest
from playwright.sync_api import expect, sync_playwright

from hearsay import params
from hearsay.service import openapi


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
            if path != "/verify":
                assert "bridge has collapsed" in result["moments"][0]["summary"][0]["text"]
            if path != "/moments":
                assert "bridge has collapsed" in result["stories"][0]["headline"]
                assert "chatter" not in str(result["stories"][0])


def test_every_endpoint_and_field_is_described():
    document = openapi.document(params.load().service)
    schemas = document["components"]["schemas"]
    described = {path: operation for path, methods in document["paths"].items() for operation in methods.values()}
    for name, schema in (schemas | {"Post": schemas["Post"]["anyOf"][0]}).items():
        described |= {f"{name}.{field}": about for field, about in schema["properties"].items()}
    assert [name for name, about in described.items() if not about.get("description")] == []


@pytest.mark.parametrize(
    ("body", "remedy"),
    [
        ({"posts": [{"time": "03/04/2026 10:00", "text": "a"}]}, '"day_first": true or false'),
        ({"posts": [{"text": "a"}]}, '"columns": {"time": "HEADER"}'),
        ({"posts": [{"time": "2026-03-02 10:00", "text": "a"}]}, '"timezone" changes that'),
        ({"posts": [], "timezone": "Mars"}, '"timezone" Mars is not a time zone'),
        ({"posts": [{"time": 1, "text": "a"}], "since": "soon"}, '"since"'),
        ({"posts": [{"time": 1, "text": "a"}], "columns": {"text": "body"}}, '"columns"'),
    ],
)
def test_errors_and_notes_name_fields_and_no_flags(client, body, remedy):
    reply = client.post("/moments", json=body).json()
    said = reply.get("error") or " ".join(reply["input"]["notes"])
    assert remedy in said and "--" not in said


def test_schemathesis_finds_no_server_error_and_no_undocumented_reply(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = ["--url", server.url, "--checks", checks, "--seed", "1", "--max-examples", "25"]
    options += ["--request-timeout", "120"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/docs.json", *options]
    ended = subprocess.run([*command, "--suppress-health-check", "all"], cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert "Tested: 8" in ended.stdout


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_page_can_try_a_request_and_loads_nothing_from_another_host(server):
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page()
        page.set_default_timeout(90_000)
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(server.url)
        for step in ("What to check first", "Try it out", "Execute"):
            page.get_by_text(step, exact=True).click()
        expect(page.locator(".live-responses-table")).to_contain_text("Mill Lane", timeout=90_000)
    assert [url for url in asked if not url.startswith((server.url, "data:"))] == []
