import re

import polars as pl
import pytest

from hearsay import sample
from hearsay.posts.table import SCHEMA, STANCES, VERACITIES


@pytest.fixture(scope="module")
def posts():
    return sample.posts()


def test_a_seed_always_gives_the_same_table(posts):
    assert posts.schema == SCHEMA
    assert posts.equals(sample.posts())
    assert not posts.equals(sample.posts(seed=1))


def test_it_holds_a_few_thousand_distinct_posts(posts):
    assert 2000 < posts["id"].n_unique() == len(posts) < 5000


def test_every_event_has_every_label_and_kind_of_post(posts):
    assert posts["event"].n_unique() == 4
    for event in posts.partition_by("event"):
        assert set(event["veracity"].drop_nulls()) == set(VERACITIES)
        assert set(event["stance"].drop_nulls()) == set(STANCES)
        assert set(event["rumour"].drop_nulls()) == {True, False}
        assert event["lang"].n_unique() > 2
        assert all(event[link].count() > 5 for link in ("parent_id", "quote_of", "repost_of"))


@pytest.mark.parametrize("link", ["parent_id", "thread", "quote_of", "repost_of"])
def test_a_post_refers_only_to_an_earlier_post_of_its_event(posts, link):
    linked = posts.drop_nulls(link).join(posts, left_on=["event", link], right_on=["event", "id"], how="left")
    assert (linked["time_right"] < linked["time"]).fill_null(False).all()


def test_each_event_starts_quietly_and_then_bursts(posts):
    for event in posts.partition_by("event"):
        counts = event.group_by(pl.col("time").dt.truncate("5m")).len().sort("time")["len"]
        assert counts.head(10).max() < 6
        assert counts.max() > 25


def test_accounts_and_links_are_plainly_fictional(posts):
    assert posts["author"].str.starts_with("demo_").all()
    assert all(re.match(r"https://[\w.]+\.example/", url) for url in posts["url"])
    assert not posts["text"].str.contains(r"https?:|[{}|$]").any()
