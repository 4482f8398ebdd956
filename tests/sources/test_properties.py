import json
import random
import tempfile
from pathlib import Path
from unittest import mock

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import payloads as made
from hearsay.errors import InputError
from hearsay.sources import ordered, read, read_in_order, read_lines, read_objects, streams, write_posts

texts = st.text() | st.sampled_from(["=1+1", "'=1", "@a hi", "&amp;amp;", "a\r\nb", "\r", "NA", "<p>a</p>", " ", '"'])
names = st.sampled_from(["1", "2", "007", "-3", made.tweet_id(1), "1.18594E+18", "at://a/b"])
rows = st.fixed_dictionaries(
    {"time": st.integers(1_772_424_600, 1_772_424_603)},
    optional={
        "id": names,
        "text": texts,
        "event": st.sampled_from(["flood", "+fire", None]),
        "parent_id": names,
        "author": texts,
        "author_followers": st.integers(0, 10**10),
        "rumour": st.sampled_from(["Yes", 0, None]),
    },
)
numbers = st.integers(1, 4)
posts = (
    rows
    | st.builds(made.tweet_v1, numbers, texts, retweeted_status=st.none() | st.builds(made.tweet_v1, numbers, texts))
    | st.builds(made.jetstream, numbers, st.builds(made.bluesky_record, numbers, texts))
    | st.builds(made.mastodon, numbers, texts)
)
others = st.sampled_from(
    [
        {"limit": {}},
        {"time": "soon"},
        {},
        7,
        made.jetstream(1, None),
        {"delete": {"status": {"id_str": made.tweet_id(2)}}},
    ]
)


def as_lines(objects):
    return "".join(json.dumps(value) + "\n" for value in objects).encode()


@given(st.lists(posts | others, max_size=12))
def test_every_line_is_kept_or_a_duplicate_or_rejected(objects):
    reading = read_lines(as_lines(objects))
    tally = reading.tally
    assert tally["read"] == len(objects) == tally["kept"] + tally["duplicates"] + tally["rejected"]
    assert tally["kept"] == len(reading.posts.filter(~pl.col("context")))
    assert reading.posts.select("event", "id").n_unique() == len(reading.posts)


@given(st.lists(posts, max_size=12), st.randoms(use_true_random=False))
def test_the_order_of_the_input_does_not_matter(objects, chance):
    assert read_objects(chance.sample(objects, len(objects))).posts.equals(read_objects(objects).posts)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
@settings(max_examples=20)
@given(st.lists(posts, min_size=1, max_size=8))
def test_converting_twice_changes_nothing(suffix, objects):
    with tempfile.TemporaryDirectory() as folder:
        once, twice, first = Path(folder, "once" + suffix), Path(folder, "twice" + suffix), read(objects).posts
        write_posts(first, once)
        write_posts(read(once).posts, twice)
        assert read(once).posts.equals(first)
        assert twice.read_bytes() == once.read_bytes()


@settings(max_examples=10)
@given(st.lists(posts, min_size=5, max_size=15), st.lists(others, max_size=3))
def test_pieces_from_disk_are_the_posts_read_in_memory(objects, notices):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "posts")
        path.write_bytes(as_lines([{"time": 0}, *objects, *notices]))
        whole = read(path)
        with (
            mock.patch.object(streams, "BLOCK_BYTES", 150),
            mock.patch.multiple(ordered, MEMORY_BYTES=0, PIECE_ROWS=2),
            read_in_order(path) as found,
        ):
            assert pl.concat(found.pieces).equals(whole.posts)
    assert found.times.equals(whole.posts.filter(~pl.col("context")).select("event", "time"))
    assert {**found.tally, "problems": None} == {**whole.tally, "problems": None}


def test_a_field_of_any_type_gives_a_tally_or_a_refusal():
    chance = random.Random(0)
    view = made.bluesky_view(1, made.bluesky_record(1))
    shapes = [
        made.tweet_v1(1, retweeted_status=made.tweet_v1(2)),
        {"data": [made.tweet_v2(1)], "includes": {"users": [made.user_v2(1)]}},
        made.jetstream(1, made.bluesky_record(1)),
        {"post": view, "reply": {"root": view}, "replies": [{"post": view}]},
        {"event": "update", "payload": made.mastodon(1)},
        {"kind": "t1", "data": made.reddit_comment("a", 1)},
        {"id": "1", "time": 5, "text": "a", "context": False, "author_followers": 1, "verified": True, "title": "b"},
    ]
    values = [None, True, -1, 10**30, 1e300, "", "x", "\ud83c", [], [None], {}, {"id": {}}]

    def spoilt(value):
        if isinstance(value, dict | list) and value and chance.random() < 0.9:
            value, key = value.copy(), chance.choice([*value] if isinstance(value, dict) else range(len(value)))
            value[key] = spoilt(value[key])
            return value
        return chance.choice(values)

    for _ in range(60):
        objects = [spoilt(spoilt(shape)) for shape in shapes]
        try:
            tally = read_objects([*objects, *[{"time": 1}] * 20]).tally
        except InputError as error:
            assert "not a label" in str(error)
        else:
            assert tally["kept"] >= 20
