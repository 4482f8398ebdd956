import time
from datetime import UTC, datetime

import pytest

from hearsay.sources import collectors
from tests.collectors.local_servers import Feed


@pytest.fixture
def feed(server):
    return server(Feed)


def item(guid, title, more="<pubDate>Tue, 01 Sep 2026 06:00:00 EDT</pubDate>"):
    return f'<item><guid isPermaLink="false">{guid}</guid><title>{title}</title>{more}</item>'


def test_new_and_edited_items_are_given_once_and_an_unchanged_feed_is_not_sent_again(feed, store):
    feed.show(item(1, "Bridge shut"), item(2, "Two hurt"))
    store.start(feed.address).until(lambda: len(store.rows) == 2 and len(feed.requests) > 2)
    assert feed.requests[1]["headers"]["If-None-Match"]
    assert store.rows[0]["time"] == datetime(2026, 9, 1, 10, tzinfo=UTC)
    feed.show(item(3, "School open", "<description>&lt;p&gt;From nine.&lt;/p&gt;</description>"), item(2, "None hurt"))
    store.start(feed.address).until_text("None hurt")
    assert store.texts == ["Bridge shut", "Two hurt", "None hurt", "School open\n\nFrom nine."]
    assert (store.rows[2]["id"], store.deleted) == (store.rows[1]["id"], [])  # leaving the feed is no deletion
    assert store.rows[2]["updated"]
    feed.show(item(1, "Bridge shut"), item(4, "All clear"))
    assert store.until_text("All clear").texts[4:] == ["All clear"]


def atom(*entries):
    spaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0"'
    return f'<feed {spaces} xml:base="/news/">{"".join(entries)}</feed>'


def entry(title, hour):
    return (
        f'<entry><id>tag:varrow,1</id><title>{title}</title><link href="1"/>'
        "<author><name>police.example</name></author>"
        f"<published>2026-09-01T09:00:00Z</published><updated>2026-09-01T{hour}:00:00Z</updated></entry>"
    )


def test_of_an_atom_entrys_versions_and_its_tombstone_the_latest_counts(feed, store):
    feed.content = atom(entry("Dam leaks", 10), entry("Dam burst", 11))
    [row] = store.start(feed.address).until(lambda: store.rows).rows
    assert (row["text"], row["time"].hour) == ("Dam burst", 9)
    assert (row["author"], row["url"]) == ("127.0.0.1", f"{feed.address}/news/1")
    tombstone = '<at:deleted-entry ref="tag:varrow,1" when="2026-09-01T14:00:00+02:00"/>'
    feed.content = atom(tombstone, entry("Dam burst", 11))
    assert store.until(lambda: store.deleted).deleted == [row["id"]]
    feed.content = atom(tombstone, entry("Dam holds", 13))
    assert store.until_text("Dam holds").texts == ["Dam burst", "Dam holds"]


def test_items_with_no_guid_may_share_a_link_and_the_server_may_name_the_encoding(feed, store):
    feed.charset = "windows-1251"
    feed.show(*(f"<item><title>{title}</title><link>/alerts</link></item>" for title in ("Мост закрыт", "Вода")))
    assert sorted(store.start(feed.address).until(lambda: store.rows).texts) == ["Вода", "Мост закрыт"]


def test_two_feeds_may_use_the_same_ids_and_a_query_stays_secret(feed, store):
    feed.show(item(1, "Bridge shut"), item(2, "Cats"))
    names = [f"{feed.address}/{path}?key=s3cret; match=bridge" for path in ("a", "b")]
    feed.faults = [(500, {})]
    store.start(*names).until(lambda: len(store.rows) == 2)
    assert store.texts == ["Bridge shut"] * 2
    assert "s3cret" not in str([store.rows, store.cursors, store.said, store.collection.health()])


def test_pauses_double_until_the_server_answers(feed, store, monkeypatch):
    monkeypatch.setattr(collectors, "FIRST_PAUSE", 0.1)
    feed.show(item(1, "Bridge shut"))
    feed.faults = [(500, {}), "hang up", (503, {})]
    store.start(feed.address).until_text("Bridge shut")
    times = [request["time"] for request in feed.requests]
    assert all(times[turn + 1] - times[turn] >= 0.1 * 2**turn for turn in range(3))
    assert (store.health.state, store.health.message) == ("live", "")


def test_a_page_that_is_no_feed_fails_unless_it_was_one_before(feed, store):
    page = feed.content = "<html><body>Down for repairs</body></html>"
    store.start(feed.address).until(lambda: store.collection.ended)
    assert (store.health.state, "not an RSS or Atom feed" in store.health.message) == ("failed", True)
    feed.show(item(1, "Bridge shut"))
    store.start(feed.address).until_text("Bridge shut")
    feed.content = page
    store.until(lambda: store.health.state == "waiting")
    feed.show(item(2, "Bridge open"))
    assert store.until_text("Bridge open").texts == ["Bridge shut", "Bridge open"]


def test_a_stalled_server_holds_up_neither_another_source_nor_stopping(feed, server, store):
    stalled = server(Feed)
    stalled.faults = ["stall"]
    feed.show(item(1, "Bridge shut"))
    store.start(stalled.address, feed.address).until_text("Bridge shut")
    began = time.monotonic()
    store.stop()
    assert time.monotonic() - began < 20  # the request itself would wait for 30
