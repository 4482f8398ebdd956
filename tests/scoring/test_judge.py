"""`judge` and `as_results`, with a predictor whose answers the test sets."""

import numpy as np
import polars as pl
import pytest

from hearsay.posts.language import NO_WORDS, UNKNOWN_LANGUAGE, route
from hearsay.posts.threads import build_threads, source_posts
from hearsay.scoring.judge import judge
from hearsay.scoring.results import as_results
from hearsay.scoring.scores import Scores


class ByKeyword:
    def predict(self, threaded, embeddings, *context):
        text = pl.col("text").fill_null("")
        rumour = pl.when(text.str.contains("dam")).then(0.9).otherwise(0.1)
        threads = source_posts(threaded).select("event", "thread", rumour=rumour, true=0.2, false=0.5, unverified=0.3)
        stance = text.str.extract("^(deny|query|support)").fill_null("comment")
        return Scores(threads.reverse(), threaded.select("event", "id", stance=stance))


@pytest.fixture
def described(params, posts_of):
    def run(*posts):
        threaded = build_threads(posts_of(*posts).with_columns(pl.col("lang").fill_null("en")))
        return as_results(
            threaded,
            judge(
                threaded.with_columns(route(threaded)), np.zeros((len(threaded), 384), np.float32), ByKeyword(), params
            ),
        )

    return run


def test_a_model_with_no_checked_thresholds_ranks_and_gives_no_verdict(described):
    stories, threads = described("Schools are closed", "The dam has burst")
    assert [(story["id"], story["priority"]) for story in stories] == [("1", 0.72), ("0", 0.08)]
    assert {thread["verdict"] for thread in threads} == {"undecided"}


def test_a_story_has_its_earliest_id_and_counts_replies_and_reposts(described):
    [story], _ = described(
        "The dam has burst", "The dam has burst now", {"text": "oh", "parent_id": "1"}, {"text": "", "repost_of": "1"}
    )
    assert (story["id"], story["threads"], story["reach"]) == ("0", ["0", "1"], 4)
    assert (story["first_seen"], story["headline"]) == ("2026-03-02T04:00:00Z", "The dam has burst now")


def test_evidence_shows_denials_first_and_each_wording_once(described):
    replies = ("support: I saw it", "query: who says?", "deny: it stands", "DENY? no", "deny: It stands!", "nice day")
    [story], [thread] = described("The dam has burst", *({"text": text, "parent_id": "0"} for text in replies))
    assert [(post["id"], post["stance"]) for post in story["evidence"]] == [
        ("3", "deny"),
        ("2", "query"),
        ("1", "support"),
    ]
    assert len(thread["stance"]) == 7


@pytest.mark.parametrize(
    ("post", "why"),
    [
        ({"text": "Gumuho ang dam", "lang": "tl"}, UNKNOWN_LANGUAGE.format("Tagalog")),
        ({"text": "😱"}, NO_WORDS),
        ({}, NO_WORDS),
    ],
)
def test_text_that_cannot_be_read_gets_no_scores_and_says_why(described, post, why):
    [story], [thread] = described(post, {"text": "deny: it stands", "parent_id": "0"})
    assert (thread["rumour"], thread["veracity"], thread["stance"]) == (None, None, {"0": None, "1": None})
    assert (thread["verdict"], story["evidence"]) == ("undecided", [])
    assert thread["reason"].startswith(why)


def test_stories_that_cannot_be_read_are_ranked_by_reach_and_then_growth(described, posts_of):
    late = posts_of("")["time"].dt.offset_by("9h")[0]
    stories, _ = described(
        *(
            {"text": text, "lang": "tl"}
            for text in ("scuole chiuse", "ponte crollato", "acqua inquinata", "treni fermi")
        ),
        {"text": "davvero", "parent_id": "1", "time": late},
        {"text": "davvero", "parent_id": "2"},
        *[{"repost_of": "3"}] * 9,
    )
    assert [story["id"] for story in stories] == ["3", "2", "1", "0"]


def test_no_posts_give_no_stories(params, posts_of):
    threaded = build_threads(posts_of("gone").clear())
    assert as_results(threaded, judge(threaded, np.zeros((0, 384), np.float32), ByKeyword(), params)) == ([], [])
