import polars as pl
import pytest

from hearsay import params
from hearsay.posts.threads import build_threads
from hearsay.training.expectations import validate


def broken(posts, rejected=0):
    problems = [{"file": "posts.csv", "line": 88, "reason": "time 'n/a' is not a date"}][:rejected]
    tally = {
        "read": len(posts) + rejected,
        "kept": len(posts),
        "duplicates": 0,
        "rejected": rejected,
        "problems": problems,
    }
    checks = validate(posts, build_threads(posts), tally, params.load())
    return {check["rule"]: check["examples"] for check in checks if not check["passed"]}


def changed(posts, row, **values):
    is_row = (pl.col("event") == row["event"]) & (pl.col("id") == row["id"])
    return posts.with_columns(**{name: pl.when(is_row).then(value).otherwise(name) for name, value in values.items()})


def test_sound_posts_pass_with_a_few_rejected_rows(posts):
    assert broken(posts, rejected=3) == {}


@pytest.mark.parametrize(
    ("victim", "change", "rule"),
    [
        (pl.col("parent_id").is_not_null(), {"stance": pl.lit("agree")}, "stance is blank or one of"),
        (pl.col("repost_of").is_not_null(), {"time": pl.col("time").dt.offset_by("-56y")}, "every time is between"),
        (pl.col("parent_id").is_not_null(), {"time": pl.col("time").dt.offset_by("-3d")}, "no reply is a day older"),
        (pl.col("stance") == "deny", {"rumour": False}, "those of a thread's first post"),
        (pl.col("veracity").is_not_null(), {"rumour": False}, "not labelled as no rumour"),
    ],
)
def test_a_bad_row_is_named_with_its_rule(posts, victim, change, rule):
    row = posts.filter(victim).row(0, named=True)
    [(failed, examples)] = broken(changed(posts, row, **change)).items()
    assert rule in failed
    assert examples == [f"event {row['event']}, id {row['id']}"]


def test_a_thread_in_two_events_is_refused(posts):
    copy = posts.drop_nulls("veracity").head(1).with_columns(event=pl.lit("elsewhere"))
    [(rule, examples)] = broken(pl.concat([posts, copy])).items()
    assert "one event only" in rule
    assert f"event elsewhere, id {copy['id'][0]}" in examples


def test_a_story_with_two_veracities_is_refused(posts):
    row = posts.filter(pl.len().over("event", "story") > 1, veracity="true").row(0, named=True)
    assert broken(changed(posts, row, veracity=pl.lit("false"))) == {
        "the threads of a story share one veracity": [f"event {row['event']}, story {row['story']}"]
    }


def test_too_few_events_and_classes_are_both_reported(posts):
    few = posts.filter(event=posts["event"][0]).with_columns(pl.col("veracity").replace("false", None))
    assert list(broken(few).values()) == [["veracity false, threads 0"], ["events 1"]]


def test_posts_with_no_label_fail_rather_than_pass_on_empty_tables(posts):
    blank = posts.with_columns(pl.col("stance", "rumour", "veracity", "story").first().filter(False).first())
    assert list(broken(blank).values())[-1] == ["events 0"]


def test_many_rejected_rows_are_refused_with_their_lines(posts):
    [[example]] = broken(posts, rejected=500).values()
    assert "posts.csv line 88" in example
