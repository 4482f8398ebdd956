"""The bookkeeping of `watch --verify`, around a verifier that groups threads by their source's first word."""

import msgspec
import pytest

from hearsay.live import stories as module
from hearsay.live.state import History
from hearsay.live.stories import Stories
from hearsay.params import load
from hearsay.sources import read_objects

START = 1_700_000_100


@pytest.fixture
def topics(monkeypatch):
    """Words that the verifier takes for another."""
    same = {}

    def verify(threaded, champion, params):
        stories = {}
        for source in threaded.filter(depth=0).sort("time").iter_rows(named=True):
            word = source["text"].split()[0]
            blank = {"id": source["id"], "event": None, "first_seen": source["time"], "threads": [], "reach": 0}
            story = stories.setdefault(same.get(word, word), blank | {"verdict": "undecided", "priority": 0.5})
            story["threads"].append(source["id"])
            story["reach"] += len(threaded.filter(thread=source["id"]))
        return {"stories": list(stories.values())}

    monkeypatch.setattr(module, "verify_threads", verify)
    return same


def add(stories, *rows):
    posts = [
        {"id": name, "time": START + offset, "text": text, "parent_id": parent} for name, offset, text, parent in rows
    ]
    stories.add(read_objects(posts).posts, [])
    return [story for update in stories.updates() for story in update["stories"]]


def test_later_replies_update_an_earlier_story_and_others_are_not_repeated(topics):
    stories = Stories(None, load(), History())
    assert len(add(stories, ("a", 0, "dam burst", None), ("b", 5, "school shut", None))) == 2
    assert [(story["id"], story["reach"]) for story in add(stories, ("c", 4000, "really?", "a"))] == [("a", 2)]


def test_an_id_survives_an_earlier_thread_a_restart_and_a_merge(topics):
    stories = Stories(None, load(), History())
    add(stories, ("a", 100, "dam burst", None), ("b", 200, "levee burst", None))
    stories = Stories(None, load(), msgspec.json.decode(msgspec.json.encode(stories.history()), type=History))
    assert [story["threads"] for story in add(stories, ("z", 50, "dam gone", None)) if story["id"] == "a"] == [
        ["z", "a"]
    ]
    topics["levee"] = "dam"
    assert [(story["id"], story["merged"]) for story in add(stories, ("c", 300, "no", "b"))] == [("a", ["b"])]


def test_the_history_is_bounded_and_keeps_the_threads_that_are_alive(topics):
    stories = Stories(None, load(None, {"live.history": 10}), History())
    add(stories, ("first", 0, "dam burst", None), ("alive", 1, "dam gone", None))
    for step in range(1, 20):
        news = add(stories, (f"s{step}", 10 * step, f"topic{step}", None), (f"r{step}", 10 * step + 1, "oh", "alive"))
        assert len(stories.history().posts) <= 14
    assert [story["threads"] for story in news if story["id"] == "first"] == [["alive"]]


def test_a_moment_names_the_stories_of_its_lines_as_they_stood_at_its_end(topics):
    stories = Stories(None, load(), History())
    posts = [{"id": "a", "time": START, "text": "dam burst"}, {"id": "b", "time": START + 1, "repost_of": "a"}]
    stories.add(read_objects([*posts, {"id": "c", "time": START + 900, "text": "no", "parent_id": "a"}]).posts, [])
    told = stories.tell({"event": None, "end": "2023-11-14T22:20:00Z", "summary": [{"id": "b"}]})
    assert told["summary"] == [{"id": "b", "story": "a"}]
    assert [(story["id"], story["reach"]) for story in told["stories"]] == [("a", 1)]
