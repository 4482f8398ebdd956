"""`watch --verify`, run in this process until its file has nothing new."""

import json
from datetime import UTC, datetime

import pytest

from hearsay.live.state_file import StateFile
from hearsay.live.watcher import Watcher
from hearsay.params import load
from hearsay.sources import ReadOptions

START = 1_700_000_100


def post(name, offset, text, **more):
    return {"id": name, "time": START + offset, "text": text, **more}


def deletion(name):
    return {"delete": {"status": {"id_str": name}}}


@pytest.fixture
def watch(tmp_path, toy, monkeypatch):
    def run(*pieces, verify=True, history=100):
        """Each piece is written once the watcher has gone idle. Returns what it printed."""
        printed, waiting = [], list(pieces)

        def write_next(idle):
            if idle and waiting:
                with (tmp_path / "posts").open("a") as file:
                    file.writelines(json.dumps(row) + "\n" for row in waiting.pop(0))
            elif idle:
                watcher.stop()

        monkeypatch.setattr("hearsay.live.watcher.time.sleep", write_next)
        (tmp_path / "posts").touch()
        params = load(None, {"moments.detector": "every", "moments.ranker": "textrank", "live.history": history})
        state = StateFile(tmp_path / "state")
        watcher = Watcher(params, ReadOptions(), printed.append, print, state, toy if verify else None)
        watcher.watch(tmp_path / "posts")
        return printed

    return run


FIRST = [post("1", 0, "zebulon absconded"), post("2", 10, "dam has burst"), post("3", 20, "levee has burst")]
CLOSING = post("4", 360, "oh", parent_id="2")


def reaches(line):
    return {story["id"]: story["reach"] for story in line["stories"]}


def test_a_moment_has_its_stories_as_they_stood_at_its_end_and_a_line_follows_with_what_changed_since(watch):
    moment, changes = watch([*FIRST, post("5", 30, "dam has burst", repost_of="2"), CLOSING])
    assert {line["id"]: line["story"] for line in moment["summary"]} == {"1": "1", "2": "2", "3": "3", "5": "2"}
    assert (reaches(moment), reaches(changes)) == ({"1": 1, "2": 2, "3": 1}, {"2": 3})


def test_a_merge_and_a_split_are_told_and_ids_last_through_a_restart(watch, toy):
    watch([*FIRST, CLOSING])
    toy.same["levee"] = "dam"
    merged = watch([post("5", 370, "levee has burst now"), post("6", 660, "oh", parent_id="2")])[0]["stories"][0]
    assert (merged["id"], merged["threads"], merged["merged"]) == ("2", ["2", "3", "5"], ["3"])
    toy.same.clear()
    moment = watch([post("7", 670, "dam has burst now"), post("8", 960, "oh", parent_id="2")])[0]
    assert {story["id"]: story.get("split_from") for story in moment["stories"]} == {"1": None, "2": None, "3": "2"}


def test_a_removed_story_is_told_at_once_and_its_text_never_returns(watch, tmp_path):
    repost = post("5", 400, "RT @ann: zebulon absconded", repost_of="1")
    printed = watch([*FIRST, CLOSING], [deletion("1")])
    assert printed[-1] == {"event": None, "stories": [], "removed": ["1"]}
    assert "zebulon" not in json.dumps(watch([repost, post("6", 660, "rain")])) + (tmp_path / "state").read_text()


def test_a_deletion_read_without_verify_holds_with_it(watch, tmp_path):
    watch([*FIRST, CLOSING])
    watch([deletion("1")], verify=False)
    assert "zebulon" not in (tmp_path / "state").read_text()
    printed = watch([post("6", 660, "rain")])
    assert (printed[0]["removed"], "zebulon" in json.dumps(printed)) == (["1"], False)


def test_the_history_is_bounded_and_forgetting_is_no_removal(watch, tmp_path):
    pieces = [[post(f"{n}-{m}", 300 * n + 60 + m, f"topic{n}x{m}") for m in range(4)] for n in range(8)]
    assert not any("removed" in line for line in watch(*pieces, history=10))
    assert len(StateFile(tmp_path / "state").load().history.posts) <= 12


def test_a_story_is_printed_again_when_its_text_is_edited(watch):
    printed = watch([*FIRST, CLOSING], [post("1", 0, "zebulon found", updated=START + 400), post("6", 660, "rain")])
    assert "zebulon found" in [story["headline"] for story in printed[-2]["stories"]]


def test_a_closed_bluesky_account_leaves_the_stories_and_the_state(watch, tmp_path):
    def event(name, offset, **body):
        return {"did": f"did:plc:{name}", "time_us": (START + offset) * 10**6, **body}

    def posted(account, offset, text):
        created = datetime.fromtimestamp(START + offset, UTC).isoformat()
        record = {"$type": "app.bsky.feed.post", "text": text, "createdAt": created}
        commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": str(offset), "record": record}
        return event(account, offset, kind="commit", commit=commit)

    closed = event("ann", 400, kind="account", account={"active": False, "did": "did:plc:ann", "status": "deleted"})
    posts = [posted("ann", 0, "zebulon absconded"), posted("bob", 1, "rain"), posted("bob", 2, "rain")]
    printed = watch([*posts, posted("ann", 360, "zebulon again")], [closed])
    assert printed[-1]["removed"] == ["at://did:plc:ann/app.bsky.feed.post/0"]
    assert "zebulon" not in (tmp_path / "state").read_text()
