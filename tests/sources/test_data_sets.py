"""PHEME, RumourEval and CrisisLex: invented files in their layouts, and then the real ones."""

import hashlib
import io
import json
import re
import shutil
import tarfile
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import polars as pl
import pytest

from benchmarks.payloads import tweet_id, tweet_v1
from hearsay.errors import InputError
from hearsay.folder import Folder
from hearsay.posts.threads import build_threads
from hearsay.sources import read
from hearsay.sources.datasets import downloads, fetch


def thread(place, number, source="source-tweets", replies="reactions"):
    reply = tweet_v1(number + 1, in_reply_to_status_id_str=tweet_id(number))
    return {
        f"{place}/{tweet_id(number)}/{source}/{tweet_id(number)}.json": tweet_v1(number, in_reply_to_status_id_str="9"),
        f"{place}/{tweet_id(number)}/{replies}/{tweet_id(number + 1)}.json": reply,
    }


ARCHIVE = "PHEME_veracity.tar.bz2"
FLOOD = "all-rnr-annotated-threads/flood-all-rnr-threads"
ANNOTATIONS = {
    10: {"misinformation": "1", "true": 1, "category": "Bridge"},
    20: {"misinformation": 0, "true": "1", "category": "School"},
    30: {"misinformation": "0", "category": "Mill"},
}
PHEME = {
    **{name: post for number in ANNOTATIONS for name, post in thread(f"{FLOOD}/rumours", number).items()},
    **{f"{FLOOD}/rumours/{tweet_id(number)}/annotation.json": labels for number, labels in ANNOTATIONS.items()},
    **thread(f"{FLOOD}/non-rumours", 40),
    f"{FLOOD}/rumours/{tweet_id(10)}/reactions/{tweet_id(10)}.json": tweet_v1(10),
    f"{FLOOD}/rumours/{tweet_id(10)}/reactions/._{tweet_id(10)}.json": "not a tweet",
}
TRAINING = {
    **thread("dataset/rumoureval-data/flood", 10, "source-tweet", "replies"),
    "dataset/traindev/rumoureval-subtaskA-dev.json": {tweet_id(10): "support", tweet_id(11): "deny"},
    "dataset/traindev/rumoureval-subtaskB-dev.json": {tweet_id(10): "false"},
}


def packed(files, compression="gz"):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=f"w:{compression}") as archive:
        for name, value in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(text := json.dumps(value).encode()), 1_772_424_000
            archive.addfile(member, io.BytesIO(text))
    return content.getvalue()


def test_pheme_reads_the_same_packed_or_unpacked(tmp_path, read_text):
    reading = read_text(packed(PHEME))
    assert (reading.tally["read"], reading.tally["duplicates"], reading.tally["problems"]) == (9, 1, [])
    assert reading.posts.filter(pl.col("parent_id").is_null()).select(
        "event", "rumour", "veracity", "story"
    ).rows() == [
        ("flood", True, "false", "Bridge"),
        ("flood", True, "true", "School"),
        ("flood", True, "unverified", "Mill"),
        ("flood", False, None, None),
    ]
    shutil.unpack_archive(tmp_path / "export", tmp_path / "pheme", "gztar", filter="data")
    zipped = shutil.make_archive(tmp_path / "zipped", "zip", tmp_path / "pheme")
    for source in (tmp_path / "pheme", tmp_path / "pheme" / FLOOD, zipped):
        assert read(source).posts.equals(reading.posts)


def test_crisislex_takes_its_time_from_the_id_and_its_event_from_the_name(tmp_path):
    path = tmp_path / "2019_Varrow_flood-tweets_labeled.csv"
    path.write_text(
        "Tweet ID, Tweet Text, Information Source, Information Type, Informativeness\n"
        f'"{(1_571_582_000_000 - 1_288_834_974_657) << 22}","A &amp; B",'
        "Media,Caution and advice,Related and informative\n"
    )
    assert read(path).posts.select("time", "text", "event", "kind", "informativeness").rows() == [
        (datetime.fromtimestamp(1_571_582_000, UTC), "A & B", "2019_Varrow_flood", "advice", "informative")
    ]


@pytest.fixture
def published(monkeypatch):
    """Small stand-ins for the publishers' files."""
    holds = {"pheme": {"threads": 4}, "rumoureval": {"threads": 2}}
    monkeypatch.setattr(fetch, "DATA_SETS", {n: fetch.DATA_SETS[n] | {"holds": counts} for n, counts in holds.items()})
    contents = [
        packed(PHEME),
        packed(TRAINING, "bz2"),
        packed(thread("semeval2017-task8-test-data", 20, "source-tweet", "replies"), "bz2"),
        json.dumps({tweet_id(21): "query"}).encode(),
        json.dumps({tweet_id(20): "true"}).encode(),
    ]
    return dict(zip((ARCHIVE, *fetch.DATA_SETS["rumoureval"]["files"]), contents, strict=True))


@pytest.fixture
def server(published, monkeypatch):
    """Serves them on loopback. The list that it gives holds the failures to come before it does so properly."""
    failures = []

    class Publisher(BaseHTTPRequestHandler):
        def do_GET(self):
            failure, content = failures.pop(0) if failures else None, published[self.path[1:]]
            self.send_response(failure if isinstance(failure, int) else 200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write({"cut": content[:50], "page": b"<html>".ljust(len(content))}.get(failure, content))

    with HTTPServer(("127.0.0.1", 0), Publisher) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for data_set in fetch.DATA_SETS.values():
            data_set["files"] = dict.fromkeys(data_set["files"], f"http://127.0.0.1:{running.server_port}/{{file}}")
        monkeypatch.setattr(downloads, "PAUSES", (0, 0))
        yield failures
        running.shutdown()


def test_fetch_retries_and_gives_pheme_no_label_from_the_test_set(tmp_path, server):
    server += [503, "cut"]
    shown = []
    assert not fetch.fetch(Folder(tmp_path), progress=lambda *state: shown.append(state)).failed
    assert any(doing == f"Downloading {ARCHIVE}" and done == total for doing, done, total in shown)
    pheme, rumoureval = (read(tmp_path / "data" / f"{name}.jsonl").posts for name in ("pheme", "rumoureval"))
    assert pheme["stance"].to_list() == ["support", "deny"] + [None] * 6
    assert rumoureval.select("split", "stance", "veracity").rows() == [
        ("dev", "support", "false"),
        ("dev", "deny", None),
        ("test", None, "true"),
        ("test", "query", None),
    ]


@pytest.mark.parametrize(("failure", "message"), [(404, "404.*--from"), ("page", "PHEME_veracity")])
def test_a_failed_download_costs_only_its_data_set_and_is_tried_afresh(tmp_path, server, failure, message):
    server.append(failure)
    fetched = fetch.fetch(Folder(tmp_path))
    assert list(fetched.written) == ["rumoureval"]
    assert re.search(message, fetched.failed["pheme"])
    assert list(fetch.fetch(Folder(tmp_path)).written) == ["pheme", "rumoureval"]


def test_fetch_checks_what_a_file_holds_and_leaves_the_users_files_alone(tmp_path, published):
    published[ARCHIVE] = packed(thread(f"{FLOOD}/rumours", 10))
    del published["subtaskb.json"]
    for name, content in published.items():
        (tmp_path / name).write_bytes(content)
    fetched = fetch.fetch(Folder(tmp_path), tmp_path)
    assert "hold 1 threads, not 4" in fetched.failed["pheme"]
    assert "has no subtaskb.json" in fetched.absent["rumoureval"]
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(published)


def test_fetch_does_not_overwrite_another_projects_data(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "pheme.jsonl").write_text('{"claim": "theirs"}\n')
    with pytest.raises(InputError, match="not written by hearsay"):
        fetch.fetch(Folder(tmp_path), tmp_path)


def test_the_real_data_sets_have_the_published_counts_and_the_same_bytes(fetched_data):
    sources = build_threads(read(fetched_data / "pheme.jsonl").posts).filter(depth=0)
    assert dict(sources.group_by("veracity").len().rows()) == {
        None: 4023,
        "true": 1067,
        "false": 638,
        "unverified": 697,
    }
    splits = read(fetched_data / "rumoureval.jsonl").posts.group_by("split").agg(pl.col("veracity").count(), pl.len())
    assert sorted(splits.rows()) == [("dev", 25, 281), ("test", 28, 1049), ("train", 272, 4238)]
    assert hashlib.md5((fetched_data / "pheme.jsonl").read_bytes()).hexdigest() == "8dd66522f095a6adbd0464cf8a9ca944"


@pytest.mark.parametrize(
    ("name", "posts"),
    [
        ("bluesky/bluesky-firehose-posts.json", 9),
        ("bluesky/jetstream.jsonl", 9),
        ("bluesky/bluesky-posts.json", 123),
        ("bluesky/getPostThread.json", 1),
        ("bluesky/thread_view_post_with_embed_media.json", 1),
        ("mastodon/context.json", 59),
        ("mastodon/status.json", 1),
        ("reddit/pushshift_api_comments.json", 100),
        ("reddit/pushshift_comments.ndjson", 20),
        ("tags/sample-data.csv", 10),
        ("twitter_v1/tweets.jsonl", 12),
        ("twitter_v2/flat_first10.jsonl", 10),
        ("twitter_v2/noflat.jsonl", 100),
        ("twitter_v2/geo_tweets.jsonl", 2),
    ],
)
def test_real_exports_give_plain_posts(real_data, name, posts):
    reading = read(real_data / "formats" / name)
    assert reading.tally["read"] == posts
    assert reading.tally["rejected"] == (name == "bluesky/bluesky-posts.json")  # one of those is dated in the year 0
    assert not reading.posts["text"].str.contains(" &amp; |&gt;|</p>|</a>").any()
    assert reading.posts.filter(pl.col("repost_of").is_null())["url"].str.starts_with("http").all(ignore_nulls=False)


def test_a_real_mastodon_context_is_one_thread(real_data):
    posts = read([real_data / "formats/mastodon" / name for name in ("context.json", "context_root_status.json")]).posts
    assert build_threads(posts)["thread"].n_unique() == 1
