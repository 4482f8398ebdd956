import time

import pytest

from hearsay.sources.collectors import bluesky
from tests.collectors.local_servers import NEW, OLD, REPOST, START, Jetstream, Profiles


@pytest.fixture(params=[OLD, NEW], ids=["old", "new"])
def stream(request, server):
    return server(Jetstream, request.param)


def test_words_tags_and_languages_choose_the_posts(stream, store):
    stream.post("ann", "1", "The DAM has burst!")
    stream.post("ann", "2", "The dam is lovely")
    stream.post("ann", "3", "Varrow is lovely, #varrowfest")
    stream.post("ann", "4", "Roads shut #Varrow")
    stream.post("ann", "5", "Roads open", tags=["varrow"])
    stream.post("ann", "6", "Straßen zu #varrow", langs=["de"])
    stream.post("ann", "7", "Calles cerradas #varrow", langs=["es-MX"])
    stream.post("ann", "8", "#varrow", langs=[])
    store.start(f"bluesky:dam burst, #varrow; lang=en,es; server={stream.address}").until_text("#varrow")
    assert [post[-1] for post in store.column("id")] == list("14578")
    assert store.rejected == 0  # a post on another topic is no fault of the source
    assert (store.health.state, store.health.name) == ("live", "bluesky:dam burst, #varrow; lang=en,es")


def test_reactions_edits_and_deletions_are_followed_after_a_restart(stream, store):
    name = f"bluesky:dam; lang=en; server={stream.address}"
    claim, other = stream.post("ann", "1", "The dam has burst"), stream.post("bob", "2", "Nice day")
    second = stream.post("eve", "3", "The dam holds")
    store.start(name).until_text("The dam holds").stop()
    reply = stream.post("cat", "4", "Das stimmt nicht", parent=claim, langs=["de"])
    stream.post("dan", "5", "Source?", parent=reply)
    stream.post("dan", "6", "It is", parent=other)
    stream.post("dan", "7", "Look", embed={"$type": "app.bsky.embed.record", "record": {"uri": claim}})
    stream.commit("create", "dan", "8", REPOST, subject={"uri": claim})
    stream.commit("create", "dan", "9", REPOST, subject={"uri": other})
    stream.commit("update", "ann", "1", text="I was wrong")
    stream.commit("delete", "bob", "2")
    stream.commit("delete", "eve", "3")
    store.start(name).until(lambda: store.deleted)
    assert sorted(post[-1] for post in store.column("id")) == list("1134578")
    assert "I was wrong" in store.texts
    for who in ("bob", "ann"):
        stream.add("account", who, {"did": f"did:plc:{who}", "active": False, "status": "deleted", "seq": 1})
    store.until(lambda: len(store.deleted) > 1)
    assert store.deleted == [second, "did:plc:ann"]


def test_refusals_and_hang_ups_lose_and_double_nothing(stream, store):
    for number in range(30):
        stream.post("ann", str(number), f"dam {number}", later=number % 3 == 0)  # three share each time
    stream.faults = [(503, {}), 5, (429, {"Retry-After": "1"}), 17]
    store.start(f"bluesky:dam; server={stream.address}").until_text("dam 29")
    assert sorted(store.texts) == sorted(f"dam {number}" for number in range(30))
    assert stream.requests[3]["time"] - stream.requests[2]["time"] >= 1
    for cause in ("answered 503", "closed the connection", "answered 429", "answers again"):
        assert any(cause in message for message in store.said)


def test_a_stalled_connection_is_given_up(stream, store, monkeypatch):
    monkeypatch.setattr(bluesky, "SILENCE_SECONDS", 0.3)
    stream.post("ann", "1", "dam")
    stream.faults = ["stall"]
    assert "sent nothing" in store.start(f"bluesky:dam; server={stream.address}").until_text("dam").said[0]


def test_events_that_the_server_has_dropped_are_named(stream, store):
    name = f"bluesky:dam; server={stream.address}"
    stream.post("ann", "1", "dam 1")
    store.start(name).until_text("dam 1").stop()
    stream.post("ann", "2", "dam 2")
    stream.post("ann", "3", "dam 3", later=3600)
    stream.oldest = 2
    store.start(name).until_text("dam 3")
    assert "from 2026-09-01T09:59:58Z to 2026-09-01T11:00:02Z" in store.health.message


def test_back_starts_in_the_past(server, store):
    stream = server(Jetstream)
    stream.post("ann", "1", "dam, long ago")
    stream.post("ann", "2", "dam, lately", later=time.time() - START - 600)
    stream.live_from = 2
    assert store.start(f"bluesky:dam; back=1h; server={stream.address}").until_text("dam, lately").texts == [
        "dam, lately"
    ]


def test_authors_have_checked_handles_and_posts_do_not_wait_for_them(server, store, monkeypatch):
    monkeypatch.setattr(bluesky, "PROFILES_PAUSE", 0)
    stream, profiles = server(Jetstream), server(Profiles)
    profiles.handles["did:plc:u1"] = "handle.invalid"
    stream.post("bob", "1", "Nice day")
    for number in range(30):
        stream.post(f"u{number}", "1", f"dam {number}")
    store.start(f"bluesky:dam; server={stream.address}; profiles={profiles.address}").until_text("dam 29")
    assert store.column("author")[:3] == ["u0.example", "did:plc:u1", "u2.example"]
    assert store.rows[0]["author_id"] == "did:plc:u0"
    assert sum(len(request["query"]["actors"]) for request in profiles.requests) == 30

    profiles.handles["did:plc:u0"] = "moved.example"
    stream.add("identity", "u0", {"did": "did:plc:u0", "handle": "police.example", "seq": 1})
    stream.post("u0", "2", "dam again")
    assert store.until_text("dam again").rows[-1]["author"] == "moved.example"

    profiles.faults = [(500, {})]
    stream.post("new", "1", "dam, nameless")
    assert store.until_text("dam, nameless").rows[-1]["author"] == "did:plc:new"
    assert "shown by their DIDs" in store.health.message
    stream.post("new", "2", "dam, named")
    assert store.until_text("dam, named").rows[-1]["author"] == "new.example"
    assert store.health.message == ""


def test_a_malformed_record_does_not_stop_the_stream(stream, store):
    stream.post("ann", "1", {"dam": 1})
    stream.post("ann", "2", "dam \ud83d", tags=7)
    stream.post("ann", "3", "dam", createdAt="never", reply=[])
    stream.post("ann", "4", "dam, last")
    assert store.start(f"bluesky:dam; server={stream.address}").until_text("dam, last").said == []


def test_a_wrong_path_fails_for_good(server, store):
    store.start(f"bluesky:dam; server={server(Jetstream, OLD).address}/wrong").until(lambda: store.collection.ended)
    assert store.health.state == "failed"
    assert "answered 404" in store.health.message
