import msgspec
import polars as pl

from hearsay.posts.revisions import Revisions
from hearsay.sources import read, read_objects, without_duplicates, write_posts


def table(*rows):
    return read_objects([{"time": 100, **row} for row in rows]).posts


def at(second):
    return f"1970-01-01T00:00:{second:02}.000001Z"


def test_the_latest_version_wins_across_batches_and_reposts_take_its_words():
    rumour = table(
        {"id": "1", "text": "The dam has burst, leave now", "links": "https://a.example/hoax", "author": "ann"},
        {"id": "2", "text": "The dam has burst, leave now", "repost_of": "1"},
    )
    edit = table({"id": "1", "time": 160, "text": "It holds", "updated": at(9)})
    for batches in ([rumour, edit], [edit, rumour]):
        posts = without_duplicates(pl.concat(batches)).sort("id")
        assert posts.select("text", "links", "author").rows() == [("It holds", None, "ann"), ("It holds", None, None)]
        assert posts["time"].dt.epoch("s").to_list() == [100, 100]


def test_a_deletion_takes_reposts_and_earlier_versions_but_not_a_post_written_again():
    revisions = Revisions()
    revisions.record("posts", "1", 5_000_000)
    posts = [table(row) for row in ({"id": "1", "updated": at(4)}, {"id": "1"}, {"id": "2", "repost_of": "1"})]
    posts += [table({"id": "1", "updated": at(5)}), table({"id": "3", "parent_id": "1"})]
    assert revisions.removes(pl.concat(posts)).to_list() == [True, True, True, False, False]


def test_an_accounts_latest_state_stands_in_any_order():
    posts = table({"id": "1", "author_id": "a"}, {"id": "2", "repost_of": "1"}, {"id": "3", "author_id": "b"})
    revisions = Revisions()
    for account, time, gone in (("a", 9, True), ("a", 1, False), ("b", 9, False), ("b", 1, True)):
        revisions.record("accounts", account, time, gone)
    assert revisions.apply(posts)["id"].to_list() == ["3"]


def test_an_edits_id_stands_for_its_post_in_later_batches():
    memory = Revisions()
    memory.update(Revisions(first_ids={"1b": "1"}))
    memory = msgspec.json.decode(msgspec.json.encode(memory), type=Revisions)
    assert memory.apply(table({"id": "2", "parent_id": "1b"}))["parent_id"].to_list() == ["1"]
    memory.update(Revisions(posts={"1b": (5, True)}))
    assert memory.apply(table({"id": "1"})).is_empty()


def test_withdrawn_coordinates_go_and_their_post_stays():
    posts = table({"id": "1", "lat": 1.5, "lon": -2}, {"id": "2", "lat": 3, "lon": 4})
    assert Revisions(places={"1": (0, True)}).apply(posts).select("lat", "lon").rows() == [(None, None), (3, 4)]


def test_a_bounded_memory_keeps_the_newest():
    memory = Revisions()
    for post in "abc":
        memory.update(Revisions(posts={post: (1, True)}), most=2)
    assert list(memory.posts) == ["b", "c"]


def test_every_column_is_written_and_read_back(tmp_path):
    links = "https://a.example/1 https://a.example/2.jpg"
    posts = table({"id": "1", "links": links, "lat": -51.5, "lon": 0.25, "updated": at(3), "author_is_name": True})
    assert posts.select("links", "lat", "lon", "author_is_name").row(0) == (links, -51.5, 0.25, True)
    assert posts["updated"].dt.epoch("us").to_list() == [3_000_001]
    for name in ("posts.csv", "posts.jsonl", "posts.parquet"):
        write_posts(posts, tmp_path / name)
        assert read(tmp_path / name).posts.equals(posts)
