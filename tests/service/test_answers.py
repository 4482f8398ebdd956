import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

import hearsay
from hearsay.folder import shipped

LATER = "2099-01-01T00:00:00Z"


def metric(client, name):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return sum(sample.value for family in families for sample in family.samples if sample.name == name)


@pytest.mark.parametrize(
    ("call", "options"),
    [("moments", {}), ("moments", {"window": "1h", "detector": "every", "top": 2}), ("verify", {}), ("analyse", {})],
)
def test_an_endpoint_gives_what_the_library_gives(client, event, call, options):
    posts = event[:300]
    reply = client.post(f"/{call}", json={"posts": posts[::-1], **options})
    assert reply.json() == getattr(hearsay, call)(posts, **options)


def test_callers_at_the_same_time_get_what_each_gets_alone(client, fresh_posts):
    bodies = [{"posts": fresh_posts(town, 4 + n)} for n, town in enumerate(["Aldwick", "Brayle", "Corran", "Dunmow"])]
    with ThreadPoolExecutor(len(bodies)) as callers:
        together = list(callers.map(lambda body: client.post("/verify", json=body).json(), bodies))
    assert together == [hearsay.verify(body["posts"]) for body in bodies]


def test_a_stream_in_pieces_finds_the_moments_of_the_whole(client, event):
    state, found = None, []
    for piece in [{"posts": event[n : n + 97]} for n in range(0, len(event), 97)] + [{"posts": [], "now": LATER}]:
        reply = client.post("/moments", json={**piece, "window": "5m", "state": state}).json()
        state, found = reply["state"], found + reply["moments"]
    assert found
    assert found == hearsay.moments(event, window="5m")["moments"]


def test_the_documented_client_follows_an_event(client, event):
    page = (Path(__file__).parents[2] / "docs/service.md").read_text()
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    pieces = [list(posts) for _, posts in groupby(event, lambda post: post["time"][:15])]
    batches = [(posts, posts[-1]["time"]) for posts in pieces] + [([], LATER)]
    yielded = list(names["follow"](client, batches))

    assert [what for kind, what in yielded if kind == "moment"] == hearsay.moments(event, window="5m")["moments"]
    reaches = {}
    for story in (what for kind, what in yielded if kind == "story"):
        reaches.setdefault(story["id"], []).append(story["reach"])
    assert any(reach[-1] > reach[0] for reach in reaches.values())


def test_only_new_texts_are_embedded_and_every_verdict_is_counted(client, fresh_posts):
    posts = fresh_posts("Eskdale", 7)
    embedded, verdicts = metric(client, "hearsay_embedded_texts_total"), metric(client, "hearsay_verdicts_total")
    client.post("/verify", json={"posts": posts[:5]})
    client.post("/verify", json={"posts": posts})
    assert metric(client, "hearsay_embedded_texts_total") - embedded == 7
    assert metric(client, "hearsay_verdicts_total") - verdicts == 2


def test_the_model_is_described_under_the_name_that_results_carry(client, fresh_posts):
    manifest = json.loads((shipped("models") / "manifest.json").read_text())
    model = client.get("/model").json()
    assert model["model"] == client.post("/verify", json={"posts": fresh_posts("Fenby", 1)}).json()["model"]
    assert all(model[key] == manifest[key] for key in ("version", "trained_on", "metrics"))


def test_a_platform_s_object_is_read_as_it_is_even_cut_inside_an_emoji(client):
    tweet = {"id_str": "552783238415265793", "created_at": "Wed Jan 07 11:06:08 +0000 2015", "user": {"id_str": "1"}}
    body = json.dumps({"posts": [{**tweet, "text": "Roads &amp; rails are shut \ud83d"}]})
    (story,) = client.post("/verify", content=body, headers={"Content-Type": "application/json"}).json()["stories"]
    assert (story["id"], story["headline"]) == ("552783238415265793", "Roads & rails are shut \ufffd")


@pytest.mark.parametrize("path", ["/moments", "/verify", "/analyse"])
def test_no_posts_is_an_empty_result(client, path):
    result = client.post(path, json={"posts": []}).json()
    assert (result["input"]["read"], result.get("moments", []), result.get("threads", [])) == (0, [], [])


def test_posts_reach_neither_the_log_nor_the_disk(client, server):
    post = {"id": "1", "time": "2026-03-02T04:11:09Z", "text": "Quillfeather saw the dam crack"}
    for body in [{"posts": [post]}, {"posts": [{**post, "time": "Quillfeather"}]}, {"posts": "Quillfeather"}]:
        for path in ("/moments", "/verify", "/analyse"):
            client.post(path, json=body)
    assert "path=/analyse" in server.log.read_text()
    assert not [path for path in server.log.parent.rglob("*") if path.is_file() and b"Quillf" in path.read_bytes()]
