"""Learning from a shift: a real desk takes one event, and its team decides some stories."""

import json

import httpx
import polars as pl
import pytest

from hearsay import sample
from hearsay.errors import InputError
from hearsay.folder import shipped
from hearsay.scoring.champion import load_predictor, read_manifest
from hearsay.training import tracking
from hearsay.training.release.bundles import stored_fingerprints


def test_monitor_train_and_run_read_a_running_desk(folder, start, hearsay, free_port, eventually):
    event = sample.posts().filter(event=sample.posts()["event"].max()).head(400)
    posts = json.loads(event.select("id", "time", "text", "parent_id", "event").write_json())
    desk = start("hearsay", "desk", "--port", port := free_port(), cwd=folder.root)
    assert any("The desk is at" in line for line in desk.stderr)
    with httpx.Client(
        base_url=f"http://127.0.0.1:{port}", timeout=120, transport=httpx.HTTPTransport(retries=9)
    ) as api:
        api.post("/api/posts", json={"posts": posts}).raise_for_status()
        stories = eventually(lambda: api.get("/api/stories").json()["stories"])
        for story, status in zip(stories, ["false", "true", "unverified", "not_rumour", "checking"], strict=False):
            api.patch(f"/api/stories/{story['id']}", json={"status": status}).raise_for_status()

    result = hearsay(folder, "monitor", "--json").result
    assert tracking.find_run(folder, result["run"]).data.metrics == result["metrics"]
    assert [result["metrics"][name] for name in ("decided", "top_decided", "top_false_or_unverified")] == [4, 4, 0.5]
    assert 0 < result["metrics"]["drift_rumour"] < 1

    trained = hearsay(folder, "train", folder.root / "posts.jsonl", "--model", "majority", "--json").result
    assert f"veracity_f1_unverified/{event['event'][0]}" in trained["metrics"]

    # With no files, the four decisions are all that there is to learn from.
    shifted = hearsay(folder, "run", "--model", "stories", "--json")
    bundle = folder.runs / "artifacts" / shifted.result["run"] / "artifacts" / "model"
    new, old = read_manifest(bundle), read_manifest(shipped("models"))
    assert (new.trained_on["started_from"], new.trained_on["protocol"]) == (old.title, "later")
    assert set(new.trained_on["events"]) == {event["event"][0], *old.trained_on["events"]}
    assert set(stored_fingerprints(bundle)) > set(stored_fingerprints(shipped("models") / old.folder))
    assert load_predictor(bundle).settings.heads == ("stance", "worth", "detection", "veracity")
    assert shifted.result["promotion"]["champion"] == old.title
    desk.terminate()


def test_posts_on_another_subject_have_drifted_and_the_training_posts_have_not(first_run, promoted, hearsay, tmp_path):
    same = hearsay(promoted, "monitor", first_run.folder.root / "sample.jsonl", "--json").result["metrics"]
    recipes = [f"Whisk {number} eggs with sugar, then bake the sponge until golden" for number in range(40)]
    pl.DataFrame({"id": range(40), "time": "2026-01-01T10:00Z", "text": recipes}).write_csv(tmp_path / "cakes.csv")
    other = hearsay(promoted, "monitor", tmp_path / "cakes.csv", "--json").result["metrics"]
    assert same["drift_topic"] < 0.01 < same["drift_topic_in_training"] < other["drift_topic"]
    assert other["share_replies"] == 0 < other["share_replies_in_training"] == same["share_replies"]


def test_monitor_needs_a_desk_or_files(folder, hearsay):
    with pytest.raises(InputError, match="no desk"):
        hearsay(folder, "monitor")
