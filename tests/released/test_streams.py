import json
import shutil

import pytest

from hearsay.folder import Folder
from hearsay.live.state_file import StateFile
from hearsay.live.stream import advance
from hearsay.live.watcher import Watcher
from hearsay.params import load
from hearsay.scoring.champion import load_champion
from hearsay.sources import ReadOptions, read, read_objects

PARAMS = load(None, {"moments.top": 3})
READ_BEFORE = 40  # lines of posts.jsonl


@pytest.fixture
def folder(released, tmp_path):
    return shutil.copytree(released / "stream", tmp_path / "stream")


def stored(path):
    return json.loads(path.read_bytes())


def gist(moment):
    return moment["start"], moment["count"], moment["reason"], [line["id"] for line in moment["summary"]]


def resume(folder, state, champion=None):
    printed, said = [], []

    def emit(line):
        printed.append(line)
        watcher.stop()

    watcher = Watcher(PARAMS, ReadOptions(), emit, said.append, StateFile(folder / state), champion)
    watcher.watch(folder / "posts.jsonl")
    assert said == ["Read 19: 19 kept, 0 duplicates, 0 late, 0 rejected."]
    assert gist(printed[0]) == gist(stored(folder / "resumed.jsonl"))
    return printed


@pytest.mark.parametrize("rotated", [False, True])
def test_watch_goes_on_as_the_first_release_did(folder, rotated):
    if rotated:
        (folder / "posts.jsonl").rename(folder / "posts.jsonl.1")
    resume(folder, "watch.json")
    assert stored(folder / "watch.json")["format"] == 2


def test_every_held_post_and_story_id_survives(folder):
    before = stored(folder / "watch-verify.json")["history"]
    state = StateFile(folder / "watch-verify.json")
    printed = resume(folder, "watch-verify.json", load_champion(Folder(folder), PARAMS))
    after = state.load().history
    assert {tuple(post[1:4]) for post in before["posts"]} <= {
        tuple(post[after.columns.index(name)] for name in ("id", "time", "text")) for post in after.posts
    }
    known = {name for line in printed for story in line["stories"] for name in (story["id"], *story.get("merged", ()))}
    assert {story for *_, story in before["stories"]} <= known
    assert not any("removed" in line for line in printed)


def test_the_service_takes_a_state_of_the_first_release(folder):
    later = read(folder / "posts.jsonl").posts.slice(READ_BEFORE)
    _, moments, late = advance(stored(folder / "watch.json")["stream"], later, PARAMS)
    assert (list(map(gist, moments)), late) == ([gist(stored(folder / "resumed.jsonl"))], 0)


def test_a_stream_that_wrong_dates_had_stopped_goes_on(folder):
    posts = read_objects([{"time": 1_700_000_100 + offset, "text": "rain"} for offset in (0, 1, 2, 360)]).posts
    params = load(None, {"moments.detector": "every"})
    state, moments, late = advance(stored(folder / "watch-stuck.json")["stream"], posts, params)
    assert ([moment["count"] for moment in moments], late, len(state["open"])) == ([3], 0, 4)
