"""Edits, deletions and private posts, as each platform sends them."""

import json
from pathlib import Path

import polars as pl
import pytest

from benchmarks import payloads as made
from hearsay.sources import read, read_lines, read_objects
from hearsay.sources.formats import objects

CASES = Path(__file__).parent / "cases" / "platforms"
CORRECTED = ["Correction: the dam is intact"]
TWO = ["The Varrow dam has burst", "Bridge closed"]


def lines(name):
    return (CASES / name).read_bytes().splitlines(keepends=True)


@pytest.mark.parametrize("pruned", [False, True])
@pytest.mark.parametrize(
    ("names", "column", "values"),
    [
        ("mastodon_edit.jsonl", "text", CORRECTED),
        ("x_edit.jsonl", "text", CORRECTED),
        ("mastodon_direct.jsonl", "text", ["Dam burst"]),
        ("mastodon_sse.txt", "text", ["Dam burst"] * 3),
        ("jetstream_v2.jsonl", "text", TWO),
        ("jetstream_v2_payloads.jsonl", "text", TWO),
        ("jetstream_account.jsonl", "text", ["School open"]),
        ("jetstream_recreate.jsonl", "text", ["Bridge closed", "Dam has burst"]),
        ("x_posts.jsonl x_compliance_batch.jsonl", "text", ["Dam news 2", "Dam news 3"]),
        ("x_compliance_stream.jsonl x_posts.jsonl", "text", ["Dam news 3"]),
        ("x_posts.jsonl x_users.jsonl", "text", ["Dam news 1", "Dam news 2", "Dam news 3"]),
        ("x_username.jsonl 4cat_x_v2.ndjson", "author", ["ann", "ann"]),
        ("4cat_bluesky.ndjson", "text", ["The dam has burst", "Bridge closed"]),
        ("bsky_trusted_verifier.jsonl", "author_verified", [True]),
        ("reddit_submissions.csv reddit_comments.csv", "author", ["ann", None]),
        ("reddit_submissions.csv", "url", ["https://www.reddit.com/r/varrow/comments/1abc2de/dam/"]),
        ("reddit_submissions.csv", "links", ["https://hoax.example.test/dam"]),
    ],
)
def test_each_platforms_newer_shapes(names, column, values, pruned, monkeypatch):
    if pruned:
        monkeypatch.setattr(objects, "_WORTH_PRUNING", 0)
    assert read([CASES / name for name in names.split()]).posts[column].to_list() == values


@pytest.mark.parametrize("name", ["mastodon_edit.jsonl", "x_edit.jsonl"])
def test_a_correction_wins_in_any_order(name):
    assert read_objects(map(json.loads, reversed(lines(name)))).posts.equals(read(CASES / name).posts)


def test_a_reply_to_an_edited_tweet_and_its_deletion_find_the_post():
    edit = "2090000000000000003"
    reply = made.tweet_v2(1, referenced_tweets=[{"type": "replied_to", "id": edit}])
    posts = [*map(json.loads, lines("x_edit.jsonl")), reply]
    assert read_objects(posts).posts["parent_id"].to_list() == ["2090000000000000002", None]
    assert read_objects([{"data": {"delete": {"tweet": {"id": edit}}}}, *posts]).posts["id"].to_list() == [reply["id"]]


def test_blueskys_shortened_links_are_whole():
    app, full = (read(CASES / f"bsky_links_{name}.jsonl").posts for name in ("app", "full"))
    assert app.equals(full)
    assert app["links"][0] == "https://varrow-evening-herald.example.test/local/latest-news/0-story"


def test_a_post_written_again_outlives_its_deletion_in_a_stream():
    first, again = (read_lines(b"".join(lines("jetstream_recreate.jsonl")[cut])) for cut in (slice(3), slice(3, 4)))
    later = again.posts.with_columns(pl.col("updated") + pl.duration(microseconds=1))
    assert first.revisions.apply(later)["text"].to_list() == ["Dam has burst"]
    assert first.revisions.apply(read_lines(lines("jetstream_recreate.jsonl")[1]).posts).is_empty()


@pytest.mark.parametrize(
    ("events", "kept"),
    [(["user_delete"], 0), (["user_protect"], 0), (["user_suspend"], 0), (["user_protect", "user_unprotect"], 3)],
)
def test_an_x_accounts_posts_follow_its_latest_state(events, kept):
    said = [
        {"data": {e: {"user": {"id": "7"}, "event_at": f"2026-09-0{n + 2}T00:00:00Z"}}} for n, e in enumerate(events)
    ]
    assert len(read_objects([*reversed(said), *map(json.loads, lines("x_posts.jsonl"))]).posts) == kept


def test_a_post_that_turns_private_goes_with_its_boosts_and_is_counted():
    public, private = made.mastodon(1), made.mastodon(1, visibility="private")
    protected = made.tweet_v1(3, user={"screen_name": "a", "protected": True})
    row = {"time": 5, "content": "For you", "visibility": "direct"}
    batch = read_objects([public, made.mastodon(2, "", reblog=public), private, protected, row])
    assert batch.posts.is_empty()
    assert [p["reason"] for p in batch.tally["problems"]] == ["private posts: 3", "deleted posts and reposts: 2"]


def test_a_deletion_in_mastodons_event_stream_is_followed():
    piece = (CASES / "mastodon_sse.txt").read_bytes() + b"event: delete\ndata: 115000000000000002\n"
    assert [post[-1] for post in read_lines(piece).posts["id"]] == ["1", "3"]


def test_links_images_and_coordinates_are_kept_until_they_are_withdrawn(read_json):
    link, image, point = "https://a.example/story", "https://a.example/1.jpg", {"coordinates": [-0.25, 51.5]}
    entities = {"urls": [{"expanded_url": link}], "media": [{"media_url_https": image}]}
    tweet = made.tweet_v2(2, entities=entities, attachments={"media_keys": ["k"]}, geo={"coordinates": point})
    posts = [
        made.tweet_v1(1, entities=entities, extended_entities=entities, coordinates=point),
        {"data": [tweet], "includes": {"media": [{"media_key": "k", "url": image}]}},
        made.mastodon(3, f'<p><a href="{link}">{link}</a></p>', media_attachments=[{"url": image}], card={"url": link}),
        {"created_at": made.time(4).isoformat(), "urls": f"{link},{image}", "latitude": "51,5", "lng": -0.25},
    ]
    found = read_json(*posts).posts
    assert found["links"].to_list() == [f"{link} {image}"] * 4
    assert found.select("lat", "lon").rows() == [(51.5, -0.25), (51.5, -0.25), (None, None), (51.5, -0.25)]
    scrubbed = read_json(*posts, {"data": {"scrub_geo": {"user": {"id": "2"}}}}).posts
    assert scrubbed["lat"].to_list() == [51.5, None, None, 51.5]
