import re
import time

import pytest

from tests.collectors.local_servers import START, Mastodon, iso

HOME = "https://varrow.example/statuses"


@pytest.fixture
def site(server):
    return server(Mastodon)


def tagged(site):
    return f"mastodon:{site.address}/tags/flood"


def test_a_gap_of_several_pages_is_filled_through_faults(site, store):
    site.post("0", "#flood 0")
    site.post("cats", "Cats")
    store.start(tagged(site)).until_text("#flood 0").stop()
    for number in range(1, 100):
        site.post(number, f"#flood {number}")
    site.faults = [None, "hang up", (503, {}), None, (404, {})]
    store.start(tagged(site)).until_text("#flood 99")
    assert store.texts == [f"#flood {number}" for number in range(100)]


def test_a_status_that_shows_after_a_later_one_is_not_missed(site, store):
    late = site.post("late", "#flood late", visibility="private")
    site.post("prompt", "#flood prompt")
    store.start(tagged(site)).until_text("#flood prompt")
    site.statuses[late]["visibility"] = "public"
    assert store.until_text("#flood late").texts == ["#flood prompt", "#flood late"]


@pytest.mark.parametrize("before_4_3", [False, True])
def test_replies_edits_and_deletions_are_followed_after_a_restart(site, store, before_4_3):
    site.before_4_3 = before_4_3
    claim, deleted, hidden = (site.post(name, f"#flood {name}") for name in ("claim", "deleted", "hidden"))
    store.start(tagged(site)).until_text("#flood hidden").stop()
    reply = site.post("reply", "Not true", parent=claim)
    site.post("deeper", "Source?", parent=reply)
    site.post("secret", "For your eyes", parent=claim, visibility="direct")
    site.statuses[claim] |= {"content": "<p>I was wrong</p>", "edited_at": iso(START + 60)}
    site.statuses[hidden]["visibility"] = "private"
    del site.statuses[deleted]
    store.start(tagged(site)).until(lambda: len(store.deleted) == 2).until_text("Source?").until_text("I was wrong")
    assert sorted(store.deleted) == [f"{HOME}/deleted", f"{HOME}/hidden"]
    assert sorted((row["id"], row["parent_id"], row["text"]) for row in store.rows[3:]) == [
        (f"{HOME}/claim", None, "I was wrong"),
        (f"{HOME}/deeper", f"{HOME}/reply", "Source?"),
        (f"{HOME}/reply", f"{HOME}/claim", "Not true"),
    ]


def test_two_servers_do_not_count_one_status_twice(site, server, store):
    other = server(Mastodon, "elsewhere.example", START + 100)
    site.post("claim", "#flood claim")
    site.post("last", "#flood here")
    copy = other.post("claim", "#flood claim", home="varrow.example")
    other.post("reply", "#flood there", parent=copy)
    other.post("aside", "#flood aside", parent=other.post("untagged", "Rain"))
    store.start(tagged(site), tagged(other)).until_text("#flood here").until_text("#flood aside")
    assert sorted((row["text"], row["author"], row["parent_id"]) for row in store.rows) == [
        ("#flood aside", "ann@elsewhere.example", "https://elsewhere.example/statuses/untagged"),
        ("#flood claim", "ann@varrow.example", None),
        ("#flood here", "ann@varrow.example", None),
        ("#flood there", "ann@elsewhere.example", f"{HOME}/claim"),
    ]


def test_the_public_timeline_is_filtered_and_can_start_in_the_past(server, store):
    site = server(Mastodon, "varrow.example", int(time.time()) - 7200)
    site.post("old", "Dam, long ago")
    site.second += 6000
    site.post("first", "Dam, lately")
    site.post("german", "Dam, auf Deutsch", language="de")
    for number in range(50):
        site.post(number, "Cats")
    site.post("last", "Dam, now")
    store.start(f"mastodon:{site.address}/public/local; match=dam; lang=en; back=1h").until_text("Dam, now")
    assert store.texts == ["Dam, lately", "Dam, now"]
    assert site.requests[0]["query"]["local"] == ["true"]


def test_rate_limits_are_obeyed_before_and_after_a_refusal(site, store):
    site.post("1", "#flood 1")
    reset = time.time() + 1
    site.faults = [(429, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": iso(reset)})]
    site.limits = [{"x-ratelimit-remaining": 0, "x-ratelimit-reset": iso(reset + 1)}]
    store.start(tagged(site)).until(lambda: len(site.requests) > 2)
    assert site.requests[1]["time"] >= reset - 0.05
    assert site.requests[2]["time"] >= reset + 0.95


def test_a_token_is_asked_for_by_name_and_goes_to_its_own_server_alone(site, server, store, monkeypatch):
    site.token, other = "s3cret", server(Mastodon, "elsewhere.example")
    site.post("1", "#flood here")
    other.post("1", "#flood there")
    store.start(tagged(site)).until(lambda: store.collection.ended)
    assert store.health.state == "failed"
    monkeypatch.setenv(re.search(r"HEARSAY_TOKEN_\w+", store.health.message)[0], "s3cret")
    store.start(tagged(site), tagged(other)).until_text("#flood here").until_text("#flood there")
    assert not any(request["headers"]["Authorization"] for request in other.requests)
    assert "s3cret" not in str([store.cursors, store.said])


def test_a_status_that_cannot_be_read_does_not_hold_up_the_timeline(site, store):
    site.post("odd", "#flood odd", account=None)
    site.post("fine", "#flood fine")
    assert store.start(tagged(site)).until_text("#flood fine").texts == ["#flood fine"]


def test_a_burst_on_a_tag_that_was_empty_is_collected_whole(site, store):
    store.start(tagged(site)).until(lambda: store.cursors).stop()
    assert "timeline is empty" in store.health.message
    for number in range(50):
        site.post(number, f"#flood {number}")
    assert len(store.start(tagged(site)).until_text("#flood 49").texts) == 50
