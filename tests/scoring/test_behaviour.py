"""What must, and must not, change the shipped model's answers."""

from datetime import timedelta

import numpy as np
import polars as pl
import pytest

import hearsay
from hearsay import sample
from hearsay.analysis import verify_posts
from hearsay.encoders.encoder import Encoder
from hearsay.params import load
from hearsay.posts.table import conform, without_authors
from hearsay.posts.threads import build_threads, source_posts

DENIALS = ("That did not happen.", "This is false, it has already been denied", "Wrong. I am there and it isn't so")
CLAIM = "BREAKING: police say the Orlen dam has burst and 12 people are missing"


@pytest.fixture(scope="module")
def answers(shipped, params):
    def by_id(posts):
        return {thread["id"]: thread for thread in verify_posts(posts, shipped, params)["threads"]}

    return by_id


@pytest.fixture(scope="module")
def flood():
    return sample.posts().filter(event="varrowmere-flood")


def numbers(thread):
    return [thread["rumour"], thread["priority"], *(thread["veracity"] or {}).values()]


def assert_same(before, after, rename=str):
    assert len(before) == len(after)
    for name, thread in before.items():
        other = after[rename(name)]
        assert numbers(other) == pytest.approx(numbers(thread), abs=2e-4)
        assert (other["verdict"], other["story"]) == (thread["verdict"], rename(thread["story"]))
        assert other["stance"] == {rename(post): stance for post, stance in thread["stance"].items()}


def test_shuffling_the_rows_changes_nothing(answers, flood):
    assert answers(flood.sample(fraction=1, shuffle=True, seed=1)) == answers(flood)


def test_shifting_all_times_changes_nothing(answers, flood):
    assert answers(flood.with_columns(pl.col("time") - timedelta(days=4000, minutes=437))) == answers(flood)


def test_changing_ids_changes_nothing(answers, flood):
    renamed = flood.with_columns(pl.col("id", "parent_id", "thread", "quote_of", "repost_of").str.reverse())
    assert_same(answers(flood), answers(renamed), lambda name: name[::-1])


def test_other_events_change_nothing(answers, flood):
    alone, together = answers(flood), answers(sample.posts())
    assert_same(alone, {name: together[name] for name in alone})


def test_a_thousand_copies_of_a_denial_count_as_one(shipped, params, posts_of):
    copies = [{"text": f"@user{n} This is FAKE{'!' * (n % 2)}", "parent_id": "0"} for n in range(1000)]
    [story] = verify_posts(posts_of(CLAIM, *copies), shipped, params)["stories"]
    assert story["signals"][0] == "1 post calls this false."


def test_copies_of_a_claim_spread_it_but_do_not_corroborate_it(answers, posts_of):
    many, one = answers(posts_of(*[CLAIM] * 50))["7"], answers(posts_of(CLAIM))["0"]
    assert many["veracity"] == pytest.approx(one["veracity"], abs=0.02)
    assert many["priority"] > one["priority"]


def test_denials_raise_the_priority_of_real_claims(answers, real_data):
    threaded = build_threads(hearsay.read(real_data / "rumoureval2017-test.tar.bz2"))
    threads = [conform(posts) for posts in threaded.partition_by("thread")]
    raised = []
    for posts in threads + [without_authors(posts.head(1)) for posts in threads]:
        [source] = posts.head(1).to_dicts()
        reply = {"event": source["event"], "parent_id": source["id"], "time": source["time"] + timedelta(minutes=5)}
        denials = conform(pl.DataFrame([reply | {"id": f"no{n}", "text": text} for n, text in enumerate(DENIALS)]))
        before, after = (answers(each)[source["id"]] for each in (posts, pl.concat([posts, denials])))
        raised.append(after["priority"] > before["priority"])
    assert len(raised) == 56
    assert np.mean(raised) >= 0.95


def test_a_lone_claim_ranks_above_sympathy_appeals_and_chatter(answers, posts_of):
    noise = ("Praying for everyone tonight, so sad", "Please donate to our relief fund", "lol my cat just sneezed")
    claim, *others = (answers(posts_of(text))["0"] for text in (CLAIM, *noise))
    assert all(claim["priority"] > other["priority"] and claim["rumour"] > other["rumour"] for other in others)


def test_the_shipped_model_clears_nothing(answers, flood):
    assert {thread["verdict"] for thread in answers(flood).values()} == {"undecided"}


def test_a_quote_reacts_as_a_reply_does(answers, posts_of):
    quoted, answered = (answers(posts_of(CLAIM, {"text": DENIALS[1], link: "0"})) for link in ("quote_of", "parent_id"))
    assert quoted == answered
    assert quoted["0"]["stance"]["1"] == "deny"


def test_a_long_comment_is_judged_by_its_opening(answers, posts_of):
    opening = "Thanks for posting. " + "I drove through the valley last spring and the views were lovely. " * 20
    comments = [{"text": opening + ending, "parent_id": "0"} for ending in ("", "Fake news? Not true, liar! " * 500)]
    short, long = (answers(posts_of(CLAIM, comment))["0"] for comment in comments)
    assert numbers(long) == pytest.approx(numbers(short), abs=1e-3)
    assert long["stance"]["1"] == "comment"


def test_a_long_comment_that_opens_with_a_denial_denies(answers, posts_of):
    aside = " My uncle worked on the spillway for years, and we used to picnic by the reservoir every summer." * 6
    assert answers(posts_of(CLAIM, {"text": DENIALS[1] + aside, "parent_id": "0"}))["0"]["stance"]["1"] == "deny"


def test_a_post_that_calls_a_story_fake_is_its_evidence_and_not_its_headline(shipped, params, posts_of):
    told = ("The Orlen dam has burst", "Orlen dam has burst, they say", "Fake: the Orlen dam has not burst")
    [story] = verify_posts(posts_of(*told, {"repost_of": "2"}), shipped, params)["stories"]
    assert story["headline"] in told[:2]
    assert [post["id"] for post in story["evidence"] if post["stance"] == "deny"] == ["2"]


def test_a_report_that_negates_a_claim_denies_it(shipped, params, posts_of):
    told = ("Police have arrested the dam's engineer", "Dam engineer arrested by police tonight")
    [story] = verify_posts(posts_of(*told, "Police: the dam's engineer was not arrested"), shipped, params)["stories"]
    assert story["headline"] in told
    assert [post["id"] for post in story["evidence"] if post["stance"] == "deny"] == ["2"]
    assert not story["only_denied"]


def test_a_story_says_how_many_dispute_it_and_that_it_has_doubled(shipped, params, posts_of):
    start = posts_of("")["time"][0]
    told = [f"The Orlen dam has burst, says {name}" for name in ("Ana", "Ben", "Cy", "Di", "Ed")]
    later = [{"text": text, "time": start + timedelta(hours=3)} for text in told[1:]]
    denials = [
        {"text": text, "parent_id": "1", "time": start + timedelta(hours=3)}
        for text in ("That is a hoax, it is not true", DENIALS[1])
    ]
    [story] = verify_posts(posts_of(told[0], *later, *denials), shipped, params)["stories"]
    assert story["signals"][:2] == ["2 posts call this false.", "It doubled in the last hour."]


def test_the_samples_hoaxes_come_before_its_chatter(shipped, params, flood):
    rumours = set(source_posts(build_threads(flood)).filter("rumour")["id"])
    stories = verify_posts(flood, shipped, params)["stories"]
    assert all(rumours & set(story["threads"]) for story in stories[:3])
    assert "this false" in stories[0]["signals"][0]


def test_the_denials_that_a_story_shows_are_those_that_it_counts(shipped, params, flood):
    stories = verify_posts(flood, shipped, params)["stories"]
    shown = [sum(post["stance"] == "deny" for post in story["evidence"]) for story in stories]
    counted = [sum(int(said.split()[0]) for said in story["signals"] if "this false" in said) for story in stories]
    assert any(shown)
    assert all(one <= other for one, other in zip(shown, counted, strict=True))


@pytest.mark.parametrize(
    ("text", "is_denial"),
    [
        ("El piloto del ferri hundido en Orlen se niega a declarar ante el juez", False),
        ("Tribunal nega pedido de fiança ao dono da fábrica de Orlen", False),
        ("El alcalde niega que la presa de Orlen se haya roto", True),
        ("الداخلية تنفي انهيار السد", True),
    ],
)
def test_a_refusal_is_no_denial(shipped, posts_of, text, is_denial):
    everywhere = load(None, {"encoder.languages": "all"})
    champion = shipped._replace(encoder=Encoder(everywhere.encoder))
    [thread] = verify_posts(posts_of(text), champion, everywhere)["threads"]
    assert (thread["stance"]["0"] == "deny") == is_denial
