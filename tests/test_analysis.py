"""Which threads `analyse` scores."""

import polars as pl
import pytest

import hearsay
from hearsay import params
from hearsay.analysis import _choose
from hearsay.posts.threads import build_threads

START = 1_772_400_000
NONE_SHOWN = pl.DataFrame(schema={"event": pl.String, "thread": pl.String})


def chosen(rows, **budget):
    settings = params.load(None, {f"analysis.{name}": value for name, value in budget.items()})
    threaded, left = _choose(build_threads(hearsay.read(rows)), NONE_SHOWN, settings.analysis)
    return threaded.filter(depth=0), left


def lone_posts(count, **more):
    return [{"id": f"{n:05}", "time": START + n, "text": f"post {n}", **more} for n in range(count)]


def test_everything_is_scored_unless_a_budget_is_set():
    threads, left = chosen(lone_posts(6_000))
    assert (len(threads), left) == (6_000, 0)


@pytest.mark.parametrize("replies", [0, 1])
def test_a_budget_takes_new_threads_as_often_as_old_ones_that_had_time_for_replies(replies):
    answers = [{"id": f"r{n}", "time": START + 2_000, "text": "oh", "parent_id": f"{n:05}"} for n in range(500)]
    threads, left = chosen(lone_posts(1_000) + answers * replies, threads=100)
    assert (len(threads), left) == (100, 900)
    assert (threads["id"] >= "00500").sum() == 50
    assert "00999" in threads["id"]


def test_a_budget_of_posts_is_shared_between_events():
    threads, left = chosen(lone_posts(500, event="flood") + lone_posts(4, event="fire"), posts=10)
    assert (threads["event"].to_list(), left) == (["fire"] * 4 + ["flood"] * 6, 494)
